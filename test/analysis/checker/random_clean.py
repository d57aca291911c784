# RUN: %python %s %t numbered 12 100 108 | FileCheck %s
# RUN: %python %s %t named 60 200 208 | FileCheck %s
# RUN: %python %s %t mixed 24 300 308 | FileCheck %s
# CHECK: {{^}}8 programs are clean
"""The random programs have no bugs, so the checker must find none and change no result.

usage: random_clean.py FOLDER named|numbered|mixed LIVE FIRST_SEED END_SEED
"""
import sys

from random_programs import generate, run
from thread_evaluator import evaluate

folder, registers, live, first, end = sys.argv[1:]
for seed in range(int(first), int(end)):
    program = generate(seed, int(live), registers)
    expected = evaluate(program)
    tight = [] if registers == "numbered" else ["--max-registers=16"]
    for options in ["--check"], ["--check-lanes", "--fast", *tight]:
        assert run(program, folder, *options) == expected, (seed, options)
print(f"{int(end) - int(first)} programs are clean")
