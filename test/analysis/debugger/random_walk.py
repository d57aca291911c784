# RUN: %python %s 1 100 %S/Inputs/busy.s
# RUN: %python %s 2 100 %S/Inputs/busy.s --fast
# RUN: %python %s 3 40 %S/Inputs/busy.s --machine v100 --shuffle 4
#
# With no room for a snapshot, everything is replayed from the start or from a change.
# RUN: %python %s 4 40 %S/Inputs/busy.s --history 1
"""walk.py SEED MOVES ARGUMENT...: takes a random walk through a run of `simt debug ARGUMENT...`.

After each move, the machine must be as a fresh debugger finds it, one that only ever goes forwards
and that makes the same changes on its way. A move backwards must also go backwards.
"""
import random
import re
import subprocess
import sys
from typing import NamedTuple

LOOK = ["info cycle", "info warps", "info paths", "info registers", "lanes r16", "lanes r4",
        "print cells", "print counter", "print board", "print sp[0]"]
MOVES = ["stepi {few}", "reverse-stepi {few}", "step", "reverse-step", "next {few}", "reverse-next",
         "continue {few}", "reverse-continue {few}", "origin cells[{cell}]", "origin r16",
         "origin counter", "origin board[{cell}]"]
TIMED_MOVES = ["goto {cycle}", "tick {few}", "tick {cell}0"]


class Debugger:
    def __init__(self):
        self.process = subprocess.Popen(["simt", "debug", "-q", *sys.argv[3:]], text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=subprocess.STDOUT)

    def do(self, *commands):
        self.process.stdin.write("".join(f"{line}\n" for line in [*commands, "echo <done>\\n"]))
        self.process.stdin.flush()
        lines = []
        while (line := self.process.stdout.readline()) != "<done>\n":
            assert line, f"the debugger died in {commands}"
            lines.append(line)
        return "".join(lines)

    def close(self):
        self.process.communicate()
        assert self.process.returncode == 0


def issued(debugger):
    return int(re.search(r"(\d+) warp instruction", debugger.do("info cycle"))[1])


class Point(NamedTuple):
    """A place in the run, and the commands that go forwards to it from any earlier one."""
    order: tuple
    commands: list


def main():
    rng = random.Random(int(sys.argv[1]))
    timed = "--fast" not in sys.argv
    walker = Debugger()
    walker.do("run")
    cycles = int(walker.do("print $cycle").split()[-1])
    walker.do("start", "break scatter if (r16 & 0xff0) == 0", "watch cells[3]")
    changes, backwards, compared = [], 0, 0
    for _ in range(int(sys.argv[2])):
        move = rng.choice(MOVES + TIMED_MOVES * timed).format(
            few=rng.randrange(1, 12), cell=rng.randrange(64), cycle=rng.randrange(cycles + 1))
        before = issued(walker)
        answer = walker.do(move)
        now = issued(walker)
        if move.startswith(("reverse", "origin")):
            assert now <= before, move
            backwards += now < before
        elif not move.startswith("goto"):
            assert now >= before, move
        focus = re.search(r"block (\d+), warp (\d+), lane (\d+)", walker.do("frame"))
        # A stop just after an instruction is no place that a fresh run can be sent to.
        is_after = "has exited]" in answer or ("Watchpoint" in answer and "reverse" not in move)
        if not focus or is_after or "error:" in answer:
            continue
        cycle = int(walker.do("print $cycle").split()[-1])
        is_cycle = move.startswith(("goto", "tick"))
        here = Point((now, cycle if is_cycle else sys.maxsize),
                     [f"goto {cycle}" if is_cycle else f"goto instruction {now}",
                      "focus block {} warp {} lane {}".format(*focus.groups())])
        if "no earlier" in answer and now == before:
            continue

        fresh = Debugger()
        for change in changes:
            if change.order <= here.order:
                fresh.do(*change.commands)
        fresh.do(*here.commands)
        expected, found = fresh.do(*LOOK), walker.do(*LOOK)
        fresh.close()
        assert found == expected, f"after {move!r}:\n{found}\nshould be\n{expected}"
        compared += 1

        if rng.random() < 0.15:
            change = rng.choice([f"set var r16 = {rng.randrange(1000)}", "set var counter = 0",
                                 f"set var cells[{rng.randrange(64)}] = {rng.randrange(1000)}"])
            walker.do(change)
            changes = [kept for kept in changes if kept.order <= here.order]
            changes.append(Point(here.order, here.commands + [change]))
    history = walker.do("info history")
    walker.close()
    assert backwards > 0 and compared > int(sys.argv[2]) // 3, (backwards, compared)
    print(history, end="")


main()
