# mma in each format gives the product of two matrices, summed in rising k, on both vector builds.
#
# RUN: %python %s %t | FileCheck %s
# CHECK:      mma.f16 is right
# CHECK-NEXT: mma.bf16 is right
# CHECK-NEXT: mma.e4m3 is right
# CHECK-NEXT: mma.e5m2 is right
# CHECK-NEXT: mma.e2m1 is right
"""Multiplies seeded matrices with mma, and again in exact fractions, rounding at each step."""
from fractions import Fraction
import os
import random
import struct
import subprocess
import sys

# The bits of exponent and of fraction.
FORMATS = {"f16": (5, 10), "bf16": (8, 7), "e4m3": (4, 3), "e5m2": (5, 2), "e2m1": (2, 1)}

KERNEL = """
.global u32 a[] = {%s}
.global u32 b[] = {%s}
.global f32 c[] = {%s}
.global f32 d[256]
.kernel tile()
    load.v4  r0, [a + laneIdx*16]
    load.v2  r4, [b + laneIdx*8]
    load.v4  r8, [c + laneIdx*16]
    mma.TYPE r12, r0, r4, r8
    mma.TYPE r8, r0, r4, r8
    store.v4 [d + laneIdx*16], r12
    store.v4 [d + 512 + laneIdx*16], r8
.launch tile<<<1, 32>>>()
"""


def random_element(exponent_bits, fraction_bits):
    """A finite float, as its bits and its value."""
    bias = 2 ** (exponent_bits - 1) - 1
    sign, fraction = random.getrandbits(1), random.getrandbits(fraction_bits)
    exponent = random.randint(max(0, bias - 15), bias + min(bias, 7) + (bias == 1))
    value = ((exponent > 0) + Fraction(fraction, 2 ** fraction_bits))
    value *= Fraction(2) ** (max(exponent, 1) - bias) * (-1) ** sign
    return (sign << exponent_bits | exponent) << fraction_bits | fraction, value


def round_to_f32(value):
    """For normal numbers. Python's round takes ties to even."""
    if value == 0:
        return value
    step = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - 24)
    while abs(value) >= step * 2 ** 24:
        step *= 2
    return round(value / step) * step


def check(name, scratch):
    bits = 1 + sum(FORMATS[name])
    e = 32 // bits
    a = [[random_element(*FORMATS[name]) for _ in range(8 * e)] for _ in range(16)]
    b = [[random_element(*FORMATS[name]) for _ in range(8 * e)] for _ in range(8)]  # By column.
    c = [[round_to_f32(Fraction(random.uniform(-9, 9))) for _ in range(8)] for _ in range(16)]

    def pack(line, start):
        return str(sum(line[start + i][0] << bits * i for i in range(e)))

    def dot(row, column):
        total = c[row][column]
        for (_, x), (_, y) in zip(a[row], b[column]):
            total = round_to_f32(total + x * y)
        return total

    lanes = [divmod(lane, 4) for lane in range(32)]
    places = [(g + 8 * (j // 2), 2 * t + j % 2) for g, t in lanes for j in range(4)]
    arrays = ([pack(a[g + 8 * (j % 2)], e * t + 4 * e * (j // 2))
               for g, t in lanes for j in range(4)],
              [pack(b[g], e * t + 4 * e * j) for g, t in lanes for j in range(2)],
              [float(c[row][column]).hex() for row, column in places])
    with open(scratch + ".s", "w") as file:
        file.write(KERNEL.replace("TYPE", name) % tuple(", ".join(array) for array in arrays))

    wanted = [dot(*place) for place in places] * 2
    for cpu in ["host", "avx2", "generic"]:
        subprocess.run(["simt", "run", scratch + ".s", "--save", f"d={scratch}.bin"],
                       env=dict(os.environ, SIMT_CPU=cpu), check=True)
        with open(scratch + ".bin", "rb") as file:
            got = list(struct.unpack("<256f", file.read()))
        assert got == wanted, (name, cpu, got[:4], [float(x) for x in wanted[:4]])
    print(f"mma.{name} is right")


random.seed(1)
for format_name in FORMATS:
    check(format_name, sys.argv[1])
