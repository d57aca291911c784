# RUN: %python %s simt %t.s timed 0 50
# RUN: %python %s simt %t.s fast 0 50
"""Random kernels with bugs of every kind must get the same report on any number of threads.

usage: jobs.py SIMT FILE timed|fast FIRST_SEED END_SEED

Timed, the report to match is that of racing-bytes, which checks one instruction at a time in
(cycle, SM) order. Blocks dawdle for different times, so the first to show a bug may be on any SM.
Fast, it is that of one thread; but a race in global memory has only to be found.
"""
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

TYPES = {1: "u8", 2: "u16", 4: "u32", 8: "u64", 16: "v4.u32"}
KINDS = ["race", "uninitialized", "shuffle", "barrier", "convention"]
FUNCTIONS = [".func careless", "@r1 add r20, r20, 1", "ret"]


def some_threads(rng):
    lines = [f"set.lt r1, laneIdx, {rng.choice([1, 5, 16, 32, 32, 32])}"]
    for name in "warpIdx", "blockIdx.x":
        if rng.random() < 0.4:
            lines += [f"and r2, {name}, {rng.choice([1, 2, 3])}", "select r1, r2, r1, 0"]
    return lines


def access(rng, sizes, shares_globals):
    """Each block has a part of `own` to itself, and all read `table`."""
    array = rng.choice(["tile", "tile", "own", "own", "table"])
    kind = rng.choice(["load", "load", "store", "store", "atom.add"])
    if array == "table" and not shares_globals:
        kind = "load"
    size = 4 if kind == "atom.add" else rng.choice(sizes)
    lines = [f"shr r3, laneIdx, {rng.choice([0, 0, 0, 1, 4])}",
             f"mul r3, r3, {rng.choice([1, 1, 1, 2, -1])}",
             f"add r3, r3, {rng.choice([0, 0, 1, 16])}", f"mul r3, r3, {size}", "and r3, r3, 511"]
    if array == "own" and not shares_globals:  # Nothing in global memory may race.
        lines = [f"mul r3, laneIdx, {size}", "mad r3, warpIdx, 512, r3"]
    elif rng.random() < 0.5:
        lines.append("mad r3, warpIdx, 512, r3")
    if array == "own":
        lines.append("mad r3, blockIdx.x, 1536, r3")
    if kind == "load":
        return lines + [f"@r1 load.{TYPES[size]} r8, [{array} + r3]"]
    if kind == "atom.add":
        return lines + [f"@r1 atom.add r8, [{array} + r3], 1"]
    return lines + [f"and r4, threadIdx.x, {rng.choice([0, 0, 4, 32])}",
                    f"add r4, r4, {rng.randrange(2)}", "mov r5, r4", "mov.u64 r6, r4",
                    f"@r1 store.{TYPES[size]} [{array} + r3], r4"]


def other_step(rng, label):
    return rng.choice([
        ["barrier"], ["barrier"], ["barrier.warp -1"],
        [f"mul r2, blockIdx.x, {rng.randrange(1, 99)}", "and r2, r2, 31",
         f"{label}: sub r2, r2, 1", "set.gt r3, r2, 0", f"@r3 branch {label}"],
        ["@r1 set.eq r2, r8, 7", "@r2 nop"],
        ["@r1 shuffle.xor r2, laneIdx, 16", "@r2 nop"],
        ["call careless"],
        ["and r2, warpIdx, blockIdx.x", "@r2 barrier", "@!r2 barrier"]])


def program(rng):
    sizes = rng.choice([[4], [4], [4, 8, 16], list(TYPES)])
    lines = [".global u8 own[24 * 1536]", ".global u8 table[1536]", ".shared u8 tile[1536]",
             *FUNCTIONS]
    for kernel in range(2):
        shares_globals = rng.random() < 0.25
        lines.append(f".kernel k{kernel}")
        for step in range(rng.randint(4, 14)):
            lines += some_threads(rng)
            lines += (access(rng, sizes, shares_globals) if rng.random() < 0.55
                      else other_step(rng, f"wait{step}"))
        if rng.random() < 0.1:
            lines += ["set.eq r1, blockIdx.x, 5", '@r1 trap "late"']
    return "\n".join(lines + [
        f".launch k{rng.randrange(2)}<<<{rng.randint(2, 24)}, {rng.choice([32, 64, 96])}>>>()"
        for _ in range(rng.randint(1, 3))] + [""])


def has_global_race(report):
    return " of own[" in report or " of table[" in report


def compare_fast(simt, path, rng):
    command = [simt, "run", path, "-q", "--fast", rng.choice(["--check", "--check-lanes"])]
    expected, *others = (subprocess.run([*command, "--jobs", jobs], text=True,
                                        capture_output=True).stderr for jobs in "127")
    for report in others:
        assert has_global_race(report) if has_global_race(expected) else report == expected, \
            f"{command}\n{report}\nnot\n{expected}"
    return expected


def compare_timed(simt, path, rng):
    lanes, shuffle = rng.random() < 0.4, rng.choice([0, 0, 1])
    command = [simt, "run", path, "-q", "--check-lanes" if lanes else "--check"]
    command += ["--shuffle", "1"] * shuffle
    expected = subprocess.run(["racing-bytes", path, "timed", "lanes" if lanes else "warps",
                               str(shuffle)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                              text=True).stderr
    runs = [subprocess.run([*command, "--json", "-", "--jobs", jobs], text=True,
                           capture_output=True) for jobs in "127"]
    for run in runs:
        fault = run.stderr[len(expected):]
        assert run.stderr.startswith(expected), f"{run.args}\n{run.stderr}\nnot\n{expected}"
        assert fault.count("error:") == (run.returncode == 3), f"{run.args}\n{fault}"
        assert (run.stdout, run.stderr) == (runs[0].stdout, runs[0].stderr), run.args
    return expected


def main(simt, path, mode, first, end):
    seen = Counter()
    for seed in range(int(first), int(end)):
        rng = random.Random(seed)
        Path(path).write_text(f"; seed {seed}\n{program(rng)}")
        report = (compare_fast if mode == "fast" else compare_timed)(simt, path, rng)
        seen.update(kind for kind in KINDS if f"error: {kind}:" in report)
        seen.update(["global race"] if has_global_race(report) else [])
    assert set(seen) == {*KINDS, "global race"}, f"too easy: {seen}"


if __name__ == "__main__":
    main(*sys.argv[1:])
