# RUN: %python %s %t.s
"""Checks the charges for busy units against a count made cycle by cycle from the trace.

No instruction of these programs needs another's result, so a warp is always ready.
"""
import collections
import random
import sys

from command import simt_json

# Each one's unit on toy, and the cycles for which it keeps that busy. The stores have a stride of
# 1, 2 and 4 words between lanes.
KINDS = {"mov r{}, 1": ("int", 1), "mov.i64 r{}, 1": ("int", 2), "sqrt.f32 r{}, 2.0": ("sfu", 4),
         "add.f64 r{}, 1.0, 2.0": ("f64", 4), "store [s + laneIdx*4], {}": ("memory", 1),
         "store [s + laneIdx*8], {}": ("memory", 2), "store [s + laneIdx*16], {}": ("memory", 4)}
FIRST_LINE = 3


def expected_waits(trace, kinds):
    issues, issued_by = [], collections.Counter()
    for row in trace.splitlines():
        cycle, _, warp = map(int, row.split()[:3])
        issues.append((cycle, warp, issued_by[warp]))
        issued_by[warp] += 1
    holder = {(KINDS[kinds[i]][0], held): i for cycle, _, i in issues
              for held in range(cycle + 1, cycle + KINDS[kinds[i]][1])}
    waits, ready_from = collections.Counter(), collections.Counter()
    for cycle, warp, i in issues:
        for waited in range(ready_from[warp], cycle):
            culprit = holder.get((KINDS[kinds[i]][0], waited))
            waits[("ready", i) if culprit is None else ("unit", culprit)] += 1
        ready_from[warp] = cycle + 1
    return waits


def check(seed, policy, path):
    kinds = random.Random(seed).choices(list(KINDS), k=100)
    with open(path, "w") as file:
        print(".shared i32 s[128]\n.kernel k", file=file)
        print(*(kind.format(2 * i) for i, kind in enumerate(kinds)), sep="\n", file=file)
        print(".launch k<<<1, 1024>>>()", file=file)
    done = simt_json("profile", path, "-q", "--trace", "--set", f"sm.policy={policy}",
                     "--set", "sm.registers=262144")
    waits = expected_waits(done.err, kinds)
    assert sum(cycles for (reason, _), cycles in waits.items() if reason == "unit") > 10000
    for line in done.json["launches"][0]["lines"]:
        i = line["line"] - FIRST_LINE
        found = line["stalls"], line["stall_reasons"]["unit"], line["ready_cycles"]
        assert found == (waits["unit", i], waits["unit", i], waits["ready", i]), (seed, line)


for seed in range(4):
    check(seed, ["greedy", "round-robin"][seed % 2], sys.argv[1])
