"""Times `simt as` on functions of 20,000 and 200,000 instructions, in several shapes.

With --count it counts the host's instructions under Valgrind, which caches and load do not change.
"""
import os
import re
import resource
import subprocess
import sys
import tempfile
from typing import Iterator


def straight(size: int) -> Iterator[str]:
    """A new name for each instruction, with 20 live."""
    yield from (f"mov %v{i}, {i}" for i in range(20))
    yield from (f"add %v{i}, %v{i - 1}, %v{i - 20}" for i in range(20, size))


def spilling(size: int) -> Iterator[str]:
    """The same with 400 live."""
    yield from (f"mov %v{i}, {i}" for i in range(400))
    yield from (f"add %v{i}, %v{i - 1}, %v{i - 400}" for i in range(400, size))


def branching(size: int) -> Iterator[str]:
    """Small loops and ifs, with copies, and with names that are written only under a guard."""
    yield "mov %s0, 1"
    for i in range(size // 8):
        yield from (f"loop{i}: set.lt %p{i}, %s{i}, 9", f"@%p{i} mov %g{i}, 2",
                    f"@!%p{i} branch skip{i}", f"add %s{i}, %s{i}, %g{i}",
                    f"skip{i}: mul.wide %w{i}, %s{i}, 3", f"@%w{i}[1] branch loop{i}",
                    f"mov %s{i + 1}, %s{i}", f"store [out], %w{i}[0]")


def crowded(size: int) -> Iterator[str]:
    """A third of the instructions set names, which stay live through as many blocks."""
    yield from (f"mov %v{i}, {i}" for i in range(size // 3))
    for i in range(size // 3):
        yield from (f"@laneIdx branch skip{i}", f"store [out], %v{i}", f"skip{i}:")


def seconds(simt: str, path: str) -> float:
    """The least processor time of three runs."""
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([simt, "as", path, "-o", path + ".bin"], check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def billions(simt: str, path: str) -> float:
    """Of the host's instructions."""
    report = subprocess.run(["valgrind", "--tool=cachegrind", "--cache-sim=no",
                             f"--cachegrind-out-file={path}.out", simt, "as", path, "-o",
                             path + ".bin"], check=True, capture_output=True, text=True).stderr
    return int(re.findall(r"I +refs: +([\d,]+)", report)[0].replace(",", "")) / 1e9


measure, unit = (billions, "G") if "--count" in sys.argv else (seconds, "s")
with tempfile.TemporaryDirectory() as folder:
    print(f"{'shape':10} {'20,000':>8} {'200,000':>8} {'ratio':>6}")
    for shape in straight, spilling, branching, crowded:
        results = []
        for size in 20_000, 200_000:
            path = os.path.join(folder, "large.s")
            with open(path, "w") as file:
                file.write("\n".join([".global i32 out", *shape(size)]) + "\n")
            results.append(measure(sys.argv[1], path))
        small, large = results
        print(f"{shape.__name__:10} {small:7.3f}{unit} {large:7.3f}{unit} {large / small:6.1f}")
