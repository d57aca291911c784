# Lanes that merge at a barrier inside different calls each return to their own.
# RUN: %python %s %t.s 0 40 | FileCheck %s
# CHECK: {{^}}40 programs agree
"""Lanes reach one barrier through many calls, and each must still go back to its own.

A program is a tree of ifs whose every leaf calls the same chain of functions, or joins it part of
the way down. Each thread folds the places that it passes into a hash, which is worked out here too.
"""
import itertools
import random
import subprocess
import sys
from pathlib import Path

THREADS, LEVELS = 64, 3


class Writer:
    """Each method writes some code, and gives a function from (thread, hash) to the new hash."""

    def __init__(self, seed):
        self.rng, self.lines, self.labels = random.Random(seed), [], itertools.count()
        self.functions = []

    def mark(self):
        number = self.rng.randrange(1000)
        self.lines.append(f"mad r0, r0, 31, {number}")
        return lambda thread, value: (value * 31 + number) % 2**32

    def sequence(self, *parts):
        def run(thread, value):
            for part in parts:
                value = part(thread, value)
            return value
        return run

    def tree(self, depth, leaf):
        if depth == 0 or self.rng.random() < 0.25:
            return leaf()
        mask, label = self.rng.getrandbits(32), next(self.labels)
        self.lines += [f"shr.u32 r1, {mask}, laneIdx", "and r1, r1, 1", f"@r1 branch yes{label}"]
        no = self.sequence(self.mark(), self.tree(depth - 1, leaf), self.mark())
        self.lines += [f"branch end{label}", f"yes{label}:"]
        yes = self.sequence(self.mark(), self.tree(depth - 1, leaf), self.mark())
        self.lines.append(f"end{label}:")
        return lambda thread, value: (yes if mask >> thread % 32 & 1 else no)(thread, value)

    def call(self):
        level = self.rng.choice([len(self.functions) - 1] * 3 + list(range(len(self.functions))))
        self.lines.append(f"call f{level}")
        return self.functions[level]

    def barrier(self):
        """Lanes part inside the function, and meet at it again."""
        label = next(self.labels)
        self.lines += ["mov r2, 2", f"again{label}: barrier"]
        turn = self.tree(1, self.mark)
        self.lines += ["sub r2, r2, 1", f"@r2 branch again{label}"]
        return self.sequence(turn, turn)

    def function(self, middle):
        self.lines.append(f".func f{len(self.functions)}")
        body = self.sequence(self.tree(2, self.mark), middle(), self.tree(2, self.mark))
        mask = self.rng.getrandbits(32)
        self.lines += [f"shr.u32 r1, {mask}, laneIdx", "and r1, r1, 1", "@r1 ret"]
        rest = self.mark()
        self.lines.append("ret")
        return lambda thread, value: (
            body if mask >> thread % 32 & 1 else self.sequence(body, rest))(thread, value)

    def program(self):
        self.functions.append(self.function(self.barrier))
        for _ in range(LEVELS - 1):
            self.functions.append(self.function(lambda: self.tree(2, self.call)))
        self.lines.append(".kernel k")
        kernel = self.sequence(self.tree(3, self.call), self.tree(3, self.call))
        self.lines += ['print "%d %u\\n", threadIdx.x, r0', f".launch k<<<1, {THREADS}>>>()"]
        return "\n".join(self.lines), [kernel(thread, 0) for thread in range(THREADS)]


def main(scratch, first, end):
    for seed in range(int(first), int(end)):
        source, expected = Writer(seed).program()
        Path(scratch).write_text(source)
        for mode in [], ["--fast"]:
            done = subprocess.run(["simt", "run", scratch, "--quiet", *mode], text=True,
                                  capture_output=True)
            found = dict(map(int, line.split()) for line in done.stdout.splitlines())
            assert found == dict(enumerate(expected)), (seed, mode, done.stderr)
    print(f"{int(end) - int(first)} programs agree")


main(*sys.argv[1:])
