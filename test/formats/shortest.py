# The digits that floats print with, against a search in exact arithmetic.
# RUN: %python %s %t.bin
"""Floats print in the fewest digits that read back exactly, and the nearest such."""
import decimal
import math
import random
import struct
import subprocess
import sys

random.seed(1)
decimal.getcontext().prec = 800


def printed(element, data):
    with open(sys.argv[1], "wb") as file:
        file.write(data)
    source = f'.global {element} x[] = file("{sys.argv[1]}")\nnop\n.print x\n'
    done = subprocess.run(["simt", "run", "-"], input=source, text=True, check=True,
                          stdout=subprocess.PIPE)
    return done.stdout.strip()[len("x = ["):-1].split(", ")


def reads_back(digits, code, value):
    try:
        return struct.pack(code, float(digits)) == struct.pack(code, value)
    except OverflowError:
        return False


def shortest(code, value):
    if code == "d" or not math.isfinite(value) or (abs(value) < 2**24 and value.is_integer()):
        return value
    exact = decimal.Decimal(value)
    for count in range(1, 10):
        for rounding in decimal.ROUND_HALF_EVEN, decimal.ROUND_FLOOR, decimal.ROUND_CEILING:
            digits = decimal.Context(prec=count, rounding=rounding).plus(exact)
            if reads_back(digits, code, value):
                return float(digits)


for element, code, bits, fraction_bits in ("f64", "d", 64, 52), ("f32", "f", 32, 23), (
        "f16", "e", 16, 10):
    # The gaps between floats change at each power of two, so those and their neighbours are tried.
    powers = range(1 << fraction_bits, 1 << bits - 1, 1 << fraction_bits)
    patterns = [0, 1] + [power + step for power in powers for step in (-1, 0, 1)]
    patterns += [random.getrandbits(bits) for _ in range(3000)]
    data = b"".join(pattern.to_bytes(bits // 8, "little") for pattern in patterns)
    texts = printed(element, data)
    assert len(texts) == len(patterns)
    for (value,), text in zip(struct.iter_unpack("<" + code, data), texts):
        wanted = repr(shortest(code, value)).removesuffix(".0")
        assert text == wanted, (element, value, text, wanted)
