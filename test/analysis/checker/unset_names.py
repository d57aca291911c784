# RUN: %python %s %t.s 0 60
"""Random functions whose names get values on only some paths, against following each thread.

usage: unset_names.py FILE FIRST_SEED END_SEED

The checker must report just the prints of names that have no value, however registers are shared or
spilled.
"""
import random
import sys
from pathlib import Path

from findings import places, run

THREADS = 8


def statements(rng):
    """Each is (guard, mnemonic, operand...). A guard is a bit of laneIdx and the value it needs."""
    names = [f"%v{i}" for i in range(rng.choice([3, 6, 24]))]
    count = len(names) * 3 + 12
    for at in range(count):
        guard = (rng.randrange(3), rng.randrange(2))
        sometimes = guard if rng.random() < 0.3 else None
        one, two = rng.choice(names), rng.choice(names)
        yield rng.choice([(sometimes, "mov", one, "laneIdx")] * 4 + [
            (sometimes, "mov", one, two), (sometimes, "not", one, two), (sometimes, "call", one),
            (sometimes, "print", one), (None, "print", one), (None, "loop", rng.randint(0, at)),
            (guard, "branch", rng.randint(at + 1, min(at + 6, count)))])
    for name in names:
        yield None, "print", name


def spell(guard, mnemonic, *operands):
    text = {"print": 'print "%d", {}', "branch": "branch L{}", "call": "call {}, one()",
            "loop": "shr %turns, %turns, 1\n@%turns branch L{}"}.get(mnemonic, mnemonic + " {}, {}")
    return (f"@{'' if guard[1] else '!'}%bit{guard[0]} " if guard else "") + text.format(*operands)


def unset_prints(code, lane):
    written, at, turns = {"laneIdx"}, 0, 4
    while at < len(code):
        guard, mnemonic, *operands = code[at]
        at += 1
        if guard and lane >> guard[0] & 1 != guard[1]:
            continue
        if mnemonic == "print" and operands[0] not in written:
            yield at - 1
        elif mnemonic == "loop":
            turns >>= 1
            at = operands[0] if turns else at
        elif mnemonic == "branch":
            at = operands[0]
        elif mnemonic != "print":
            is_set = mnemonic == "call" or operands[1] in written
            (written.add if is_set else written.discard)(operands[0])


def main(path, first, end):
    for seed in range(int(first), int(end)):
        code = list(statements(random.Random(seed)))
        lines = [f".launch main<<<1, {THREADS}>>>()", "call test()", "call test()",
                 ".func one() -> i32", "ret 1", ".func test()", "mov %turns, 4"]
        lines += [f"and %bit{bit}, laneIdx, {1 << bit}" for bit in range(3)]
        line_of = []
        for at, statement in enumerate(code):
            line_of.append(len(lines) + 1)
            lines += f"L{at}: {spell(*statement)}".split("\n")
        Path(path).write_text("\n".join(lines + ["ret"]))
        expected = {(line_of[at], "uninitialized")
                    for lane in range(THREADS) for at in unset_prints(code, lane)}
        for limit in "16", "255":
            found = set(places(run(path, "--fast", "--check", "--max-registers", limit)[0]))
            assert found == expected, (seed, limit, found - expected, expected - found)


main(*sys.argv[1:])
