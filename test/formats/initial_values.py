# Fills, iota and random, against SplitMix64 written in Python.
# RUN: %python %s
"""Initial values, against the rules in docs/data-files.md."""
import math
import struct

from arrays import draws, expect_equal, f32, random_fractions, random_integers, run_and_save

COUNT = 300

# The first outputs from seed 0, which are widely published.
assert list(draws(0, 2)) == [0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4]


def wrapped(value, element):
    bits = int(element[1:])
    lowest = -2**(bits - 1) if element[0] == "i" else 0
    return (value - lowest) % 2**bits + lowest


def f16(value):
    return struct.unpack("e", struct.pack("e", value))[0]


def between(seed, low, high, nearest, least, greatest):
    return [nearest(min(max(low * (1 - u) + high * u, least), greatest))
            for u in random_fractions(seed, COUNT, 53)]


cases = {}
for element in "i8 u8 i16 u16 i32 u32 i64 u64".split():
    dropped = 64 - int(element[1:])
    cases[element, "random(42)"] = [wrapped(d >> dropped, element) for d in draws(42, COUNT)]
    cases[element, "random(1, 3, 100)"] = random_integers(1, COUNT, 3, 100)
    cases[element, "iota"] = [wrapped(i, element) for i in range(COUNT)]
    cases[element, "7"] = [7] * COUNT
for element, precision in dict(f64=53, f32=24, f16=11, bf16=8, e4m3=4, e5m2=3).items():
    cases[element, "random(9)"] = random_fractions(9, COUNT, precision)
    cases[element, "-1.5"] = [-1.5] * COUNT
cases["i32", "random(-1, -5, 5)"] = random_integers(2**64 - 1, COUNT, -5, 5)
cases["i64", "random(2, -(1 << 62), 1 << 62)"] = random_integers(2, COUNT, -2**62, 2**62)
cases["f32", "iota"] = list(range(COUNT))
# bf16 has 8 bits, so past 256 it holds only even numbers, and a tie goes to a multiple of 4.
cases["bf16", "iota"] = [i if i <= 256 else 2 * round(i / 2) for i in range(COUNT)]
cases["f32", "random(3, -1, 2)"] = between(3, -1, 2, f32, -1, 2 - 2**-23)
cases["f64", "random(3, -1e308, 1e308)"] = between(3, -1e308, 1e308, float, -1e308,
                                                   math.nextafter(1e308, 0))
# Here f16 holds only even numbers, so a quarter of the draws would round to the excluded bound.
cases["f16", "random(3, 2048, 2052)"] = between(3, 2048, 2052, f16, 2048, 2050)
cases["f16", "random(3, 2048.5, 2055)"] = between(3, 2048.5, 2055, f16, 2050, 2054)
cases["i32", "{1, -2}"] = [1, -2] + [0] * (COUNT - 2)

source = "".join(f".global {element} x{i}[{COUNT}] = {initial}\n"
                 for i, (element, initial) in enumerate(cases)) + "nop\n"
results = run_and_save(["-"], [f"x{i}" for i in range(len(cases))], source)
for case, got in zip(cases, results):
    expect_equal(case, got, cases[case])
