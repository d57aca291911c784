"""What instructions compute (docs/instructions.md).

Floating-point arithmetic gives None, a value that the model does not know. No count depends on
it unless it reaches a guard, an address or memory, and there None raises an exception.
"""
import operator
import struct

from .program import TYPE_BITS

COMPARISONS = {f"set.{name}": getattr(operator, name) for name in "eq ne lt le gt ge".split()}


def is_float(type_name):
    return type_name[0] not in "iu"


def number(bits, type_name):
    """The integer that the low bits of a register stand for."""
    width = TYPE_BITS[type_name]
    bits &= (1 << width) - 1
    return bits - (bits >> (width - 1) << width) if type_name[0] == "i" else bits


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


INTEGER = {
    "mov": lambda a: a, "add": operator.add, "sub": operator.sub, "mul": operator.mul,
    "mul.wide": operator.mul, "mad": lambda a, b, c: a * b + c, "div": quotient,
    "rem": lambda a, b: a - b * quotient(a, b), "min": min, "max": max, "neg": operator.neg,
    "abs": abs, "and": operator.and_, "or": operator.or_, "xor": operator.xor,
    "not": operator.invert, "exch": lambda old, a: a,
    "cas": lambda old, expected, new: new if old == expected else old, **COMPARISONS}


def compute(instruction, sources):
    """One lane's result, which the caller cuts to the width of the destination."""
    name, type_name = instruction.name, instruction.type
    width = TYPE_BITS[type_name]
    if None in sources or any(map(is_float, instruction.types)):
        return None
    if name == "select":
        return sources[1] if sources[0] else sources[2]
    if name == "cvt":
        return number(number(sources[0], instruction.types[1]), type_name)
    if name in ("shl", "shr"):
        a, count = number(sources[0], type_name), min(sources[1], width)
        return a << count if name == "shl" else a >> count
    if name == "popc":
        return bin(sources[0]).count("1")
    if name == "clz":
        return width - sources[0].bit_length()
    numbers = [number(source, type_name) for source in sources]
    if name == "mulhi":
        return numbers[0] * numbers[1] >> width
    return int(INTEGER[name](*numbers))


def add_floats(a, b, type_name):
    """A sum of two f32 that is rounded to f64 and then to f32 is still correctly rounded."""
    code, size = ("<f", 4) if type_name == "f32" else ("<d", 8)
    x, y = (struct.unpack(code, bits.to_bytes(size, "little"))[0] for bits in (a, b))
    if x + y != x + y:
        return (1 << 8 * size - 1) - 1
    try:
        return int.from_bytes(struct.pack(code, x + y), "little")
    except OverflowError:
        return 0x7f800000 if x > 0 else 0xff800000


def after_atomic(instruction, old, sources):
    if is_float(instruction.type):
        return add_floats(old, sources[0], instruction.type)
    operation = INTEGER[instruction.name.partition(".")[2]]
    return operation(*(number(value, instruction.type) for value in [old, *sources]))


def shuffled_lane(name, lane, b, width):
    """The lane that a shuffle reads, or None if that is outside the group."""
    group, b = lane - lane % width, number(b, "i32")
    source = {"shuffle.idx": group + b % width, "shuffle.up": lane - b,
              "shuffle.down": lane + b, "shuffle.xor": lane ^ b}[name]
    return source if group <= source < group + width else None


def splitmix64(seed, index=0):
    z = (seed + (index + 1) * 0x9e3779b97f4a7c15) % 2**64
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9 % 2**64
    z = (z ^ z >> 27) * 0x94d049bb133111eb % 2**64
    return z ^ z >> 31
