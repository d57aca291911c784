# RUN: %python %s %examples %S/Inputs/compiled %t.json
"""Checks that saxpy and matmul from CUDA take at most 1.15 times the hand-written ones' cycles.

usage: cycles.py EXAMPLES COMPILED STATISTICS.json
"""
import json
import sys

from arrays import run_and_save

examples, compiled, statistics = sys.argv[1:]


def run(result, *arguments):
    values, = run_and_save([*arguments, "--machine", "a100", "--json", statistics], [result])
    with open(statistics) as file:
        return values, json.load(file)["cycles"]


def compare(title, by_hand, from_cuda):
    assert by_hand[0] == from_cuda[0], f"{title}: the results differ"
    print(f"{title}: {from_cuda[1]} cycles, and {by_hand[1]} by hand")
    assert from_cuda[1] <= 1.15 * by_hand[1]


for n in [1000, 2 ** 20]:
    compare(f"saxpy {n}", run("y", f"{examples}/saxpy.s", f"-DN={n}"),
            run("y", f"{compiled}/saxpy.ptx", "--global", f"f32 x[{n}] = iota",
                "--global", f"f32 y[{n}] = 1.0",
                "--launch", f"saxpy<<<({n} + 255) / 256, 256>>>({n}, 2.0, x, y)"))
for n in [64, 256]:
    compare(f"matmul {n}", run("c", f"{examples}/matmul.s", f"-DN={n}"),
            run("c", f"{compiled}/matmul.ptx", f"{examples}/cuda/matmul.s", f"-DN={n}"))
