"""IEEE 754 formats in exact arithmetic. A value is a Fraction, or a float for 0, inf and NaN."""
import math
from fractions import Fraction

# Bits of exponent and of fraction.
FORMATS = {"f64": (11, 52), "f32": (8, 23), "f16": (5, 10), "bf16": (8, 7), "e5m2": (5, 2),
           "e4m3": (4, 3)}


def decode(name, bits):
    """The value as a Python float, which holds each of these formats exactly."""
    exponent_bits, fraction_bits = FORMATS[name]
    top = (1 << exponent_bits) - 1
    exponent, fraction = bits >> fraction_bits & top, bits & (1 << fraction_bits) - 1
    sign = -1.0 if bits >> exponent_bits + fraction_bits & 1 else 1.0
    if exponent == top and (name != "e4m3" or fraction == 7):
        return math.nan if fraction else sign * math.inf
    whole = fraction + (1 << fraction_bits if exponent else 0)
    return sign * math.ldexp(whole, max(exponent, 1) - top // 2 - fraction_bits)


def to_whole(value, mode):
    """Rounds a Fraction in one of PTX's modes."""
    return {"rn": round, "rz": math.trunc, "rm": math.floor, "rp": math.ceil}[mode](value)


def encode(name, value, mode="rn", saturate=False):
    exponent_bits, fraction_bits = FORMATS[name]
    sign_bit = 1 << exponent_bits + fraction_bits
    infinity = sign_bit - (1 << fraction_bits)
    largest = sign_bit - 2 if name == "e4m3" else infinity - 1
    if value != value:
        return sign_bit - 1
    sign = sign_bit if value < 0 or (value == 0 and math.copysign(1, value) < 0) else 0
    if value == 0:
        return sign
    if value in (math.inf, -math.inf):
        return sign | (largest if saturate else infinity)
    value = Fraction(value)
    size = abs(value)
    power = size.numerator.bit_length() - size.denominator.bit_length()
    power -= size < Fraction(2) ** power
    lowest = 2 - (1 << exponent_bits - 1)
    power = max(power, lowest)
    steps = abs(to_whole(value / Fraction(2) ** (power - fraction_bits), mode))
    bits = (power - lowest << fraction_bits) + steps
    if bits > largest:
        stops = saturate or mode in ("rz", "rp" if sign else "rm")
        bits = largest if stops else infinity
    return sign | bits


def fma(a, b, c, mode):
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    if exact:
        return exact
    signs = (math.copysign(1, a) * math.copysign(1, b) < 0, math.copysign(1, c) < 0)
    return -0.0 if (any if mode == "rm" else all)(signs) else 0.0


def multiply(a, b):
    return Fraction(a) * Fraction(b) if a and b and math.isfinite(a) and math.isfinite(b) else a * b


def divide(a, b):
    if b == 0:
        return a * math.copysign(math.inf, b)
    return Fraction(a) / Fraction(b) if a and math.isfinite(a) and math.isfinite(b) else a / b


def square_root(a):
    """Exact, or else near enough to round as the true root does."""
    if a < 0:
        return math.nan
    if a == 0 or not math.isfinite(a):
        return a
    scaled = int(Fraction(a) * 4 ** 700)
    root = math.isqrt(scaled)
    return Fraction(2 * root + (root * root != scaled), 2 ** 701)
