# Right values do not show that lanes reconverge where they should, so this compares every mask.
# RUN: %python %s %t 0 40 | FileCheck %s
# CHECK: {{^}}40 traces agree
"""Checks the masks that `simt run --trace` shows for random structured programs.

The expected trace is worked out from the rules in docs/divergence.md, the slow and literal way:
post-dominators come from their definition, and a split warp is a recursive call.
"""
import json
import os
import random
import re
import subprocess
import sys
from collections import namedtuple
from itertools import count

# `when` is None, or the truth that r1 must have. `targets` are labels, or a function's name.
Op = namedtuple("Op", "mnemonic when targets number", defaults=(None, (), 0))
END = "end"
MULTIPLIER = 1664525


class Writer:
    """Each lane steps its own generator in r2, and takes its decisions from the top bits."""

    def __init__(self, rng, serial, leave, callees):
        self.rng, self.serial, self.leave, self.callees = rng, serial, leave, callees
        self.code, self.labels, self.loops = [], {}, []

    def new_label(self):
        return f"L{next(self.serial)}"

    def mark(self, label):
        self.labels[label] = len(self.code)

    def work(self):
        self.code.append(Op("mad", number=2 * self.rng.getrandbits(30) + 1))

    def draw(self, bits):
        self.work()
        self.code.append(Op("shr", number=32 - bits))

    def branch(self, label, when=None):
        self.code.append(Op("branch", when, (label,)))

    def branch_at_random(self, label):
        self.draw(self.rng.choice([1, 1, 2]))
        self.branch(label, self.rng.random() < 0.5)

    def if_else(self, depth):
        otherwise, end = self.new_label(), self.new_label()
        self.branch_at_random(otherwise)
        self.block(depth)
        has_else = self.rng.random() < 0.5
        if has_else:
            self.branch(end)
        self.mark(otherwise)
        if has_else:
            self.block(depth)
        self.mark(end)
        self.work()

    def loop(self, depth):
        top, again, end = (self.new_label() for _ in range(3))
        tests_first = self.rng.random() < 0.5
        self.mark(top)
        if tests_first:
            self.draw(2)
            self.branch(end, True)
        self.loops.append((again, end))
        self.block(depth)
        self.loops.pop()
        self.mark(again)
        self.draw(2)
        self.branch(top, None if tests_first else False)
        self.mark(end)
        self.work()

    def switch(self, depth):
        arms, end = [self.new_label() for _ in range(4)], self.new_label()
        self.draw(2)
        self.code.append(Op("switch", None, tuple(self.rng.sample(arms, 4))))
        for arm in arms:
            self.mark(arm)
            self.block(depth + 1)
            if self.rng.random() < 0.8:
                self.branch(end)
        self.mark(end)
        self.work()

    def jump_out(self):
        if self.loops:
            self.branch_at_random(self.rng.choice(self.loops[-1]))
        self.work()

    def leave_early(self):
        self.draw(3)
        form = self.rng.choice(["guard", "straight", "arm"])
        if form == "guard":
            self.code.append(Op(self.leave, False))
        elif form == "straight":
            self.branch("out", False)
        else:
            stay = self.new_label()
            self.branch(stay, True)
            self.work()
            self.code.append(Op(self.leave))
            self.mark(stay)
        self.work()

    def call(self):
        self.draw(1)
        if self.callees:
            when = self.rng.choice([None, True])
            self.code.append(Op("call", when, (self.rng.choice(self.callees),)))

    def block(self, depth):
        for _ in range(self.rng.randint(1, 3)):
            if depth < 3 and self.rng.random() < 0.5:
                self.rng.choice([self.if_else] * 3 + [self.loop] * 2 + [self.switch])(depth + 1)
            else:
                self.rng.choice([self.work, self.jump_out, self.leave_early, self.call])()

    def body(self, depth):
        self.block(depth)
        self.block(depth)
        for _ in range(self.rng.choice([2, 30])):  # The way out of a last loop may be the longer.
            self.work()
        self.mark("out")
        self.code.append(Op(self.leave))
        return self


def generate(seed):
    rng, serial, functions = random.Random(seed), count(), {}
    for name in "f", "g":
        functions[name] = Writer(rng, serial, "ret", list(functions)).body(2)
    functions["test"] = Writer(rng, serial, "exit", list(functions)).body(0)
    return functions


def spell(op):
    operands = {"mad": f"r2, r2, {MULTIPLIER}, {op.number}", "shr": f"r1, r2, {op.number}",
                "switch": ", ".join(("r1",) + op.targets)}.get(op.mnemonic, "".join(op.targets))
    guard = {None: "", True: "@r1 ", False: "@!r1 "}[op.when]
    return f"{guard}{op.mnemonic}{'.u32' * (op.mnemonic == 'shr')} {operands}"


def source(functions, threads):
    lines = [f".launch test<<<1, {threads}>>>()"]
    for name, function in functions.items():
        lines += [".kernel test()", "mul r2, laneIdx, 0x9e3779b9"] if name == "test" \
            else [f".func {name}"]
        for at, op in enumerate(function.code):
            lines += [f"{label}:" for label, place in function.labels.items() if place == at]
            lines.append("    " + spell(op))
    return "\n".join(lines) + "\n"


def reachable(edges, start, avoiding=None):
    seen, waiting = set(), [start]
    while waiting:
        node = waiting.pop()
        if node not in seen and node != avoiding:
            seen.add(node)
            waiting += edges.get(node, ())
    return seen


def leaves(op):
    return op.mnemonic in ("exit", "ret")


def flow_graph(function):
    edges = {}
    for at, op in enumerate(function.code):
        jumps = op.mnemonic in ("branch", "switch")
        edges[at] = [at + 1] if op.when is not None or not (jumps or leaves(op)) else []
        edges[at] += [function.labels[label] for label in op.targets] if jumps else []
        edges[at] += [END] if leaves(op) else []
    return edges


def is_private(function, edges, branch, arm):
    """Whether only the branch leads into the arm, and it shares at most a last jump's target."""
    inside = reachable(edges, arm) - {END}
    for node in list(inside):
        op, comers = function.code[node], [a for a in edges if node in edges[a]]
        if leaves(op) and op.when is None and any(a not in inside for a in comers) and \
                all(function.code[a].mnemonic == "branch" for a in comers if a in inside):
            inside.remove(node)
    ways_in = [(a, b) for a in edges if a not in inside for b in edges[a] if b in inside]
    return branch not in inside and ways_in == [(branch, arm)]


def early_ways_out(function, edges):
    """The edges that are not ways to the end."""
    early = []
    for at, op in enumerate(function.code):
        if op.when is not None and leaves(op):
            early.append((at, END))
        if op.when is None or op.mnemonic != "branch":
            continue
        if leaves(function.code[edges[at][1]]):
            early.append((at, edges[at][1]))
            continue
        for arm, other in edges[at], reversed(edges[at]):
            mine, theirs = (reachable(edges, start, avoiding=at) - {END} for start in (arm, other))
            if len(mine) < len(theirs) and is_private(function, edges, at, arm):
                early.append((at, arm))
    return early


def reconverging_points(function):
    edges = flow_graph(function)
    early = early_ways_out(function, edges)
    for start, target in early:
        edges[start].remove(target)
    # A loop that is left with no way out keeps the one at the highest address.
    while stuck := [node for node in edges if END not in reachable(edges, node)]:
        loop = min((reachable(edges, node) for node in stuck), key=len)
        start, target = max((edge for edge in early if edge[0] in loop),
                            key=lambda edge: (edge[1] != END and edge[1] > max(loop), edge[0]))
        edges[start].append(target)
    points = {}
    for at, op in enumerate(function.code):
        if op.mnemonic == "switch" or op.mnemonic == "branch" and op.when is not None:
            # Every way to the end meets the post-dominators in the same order, so take any way.
            points[at] = next(node for node in way_to_end(edges, at)[1:]
                              if END not in reachable(edges, at, avoiding=node))
    return points


def way_to_end(edges, start):
    ways, seen = [[start]], {start}
    for way in ways:
        if way[-1] == END:
            return way
        ways += [way + [node] for node in edges[way[-1]] if node not in seen]
        seen.update(edges[way[-1]])
    raise AssertionError("every loop has a way out")


class Warp:
    def __init__(self, functions, threads):
        self.functions = functions
        self.points = {name: reconverging_points(function) for name, function in functions.items()}
        self.r1, self.r2 = {}, {lane: lane * 0x9e3779b9 % 2**32 for lane in range(threads)}
        self.trace = [(2**threads - 1, "mul")]

    def run(self, name, at, lanes, until):
        """Runs lanes from `at`, and gives those that arrive at `until` without leaving."""
        function = self.functions[name]
        while lanes and at != until and at != END:
            op = function.code[at]
            self.trace.append((sum(1 << lane for lane in lanes), op.mnemonic))
            acting = {lane for lane in lanes if op.when is None or bool(self.r1[lane]) == op.when}
            if op.mnemonic in ("branch", "switch"):
                at, lanes = self.split(name, at, lanes, acting)
                continue
            if op.mnemonic == "mad":
                for lane in lanes:
                    self.r2[lane] = (self.r2[lane] * MULTIPLIER + op.number) % 2**32
            elif op.mnemonic == "shr":
                self.r1.update((lane, self.r2[lane] >> op.number) for lane in lanes)
            elif op.mnemonic == "call":
                self.run(op.targets[0], 0, acting, END)
            else:
                lanes = lanes - acting
            at += 1
        return lanes

    def split(self, name, at, lanes, acting):
        function = self.functions[name]
        op = function.code[at]
        paths = [(at + 1, lanes - acting)]
        for i, label in enumerate(op.targets):
            chosen = {lane for lane in acting if op.mnemonic == "branch" or self.r1[lane] == i}
            paths.append((function.labels[label], chosen))
        paths = [path for path in paths if path[1]]
        if len(paths) == 1:
            return paths[0]
        point = self.points[name][at]
        return point, set().union(*[self.run(name, *path, point) for path in paths])


def check(seed, folder):
    functions, threads = generate(seed), [32, 32, 11][seed % 3]
    warp = Warp(functions, threads)
    warp.run("test", 0, set(range(threads)), END)
    path, statistics = os.path.join(folder, "program.s"), os.path.join(folder, "statistics.json")
    with open(path, "w") as file:
        file.write(source(functions, threads))
    for mode in [], ["--fast"]:
        done = subprocess.run(["simt", "run", path, "--trace", "--json", statistics, *mode],
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        lines = re.findall(r"\b(?:0x)?([0-9a-f]{8}) +(?:@!?r1 +)?([a-z]+)", done.stdout)
        trace = [(int(mask, 16), mnemonic) for mask, mnemonic in lines]
        for step, (ours, theirs) in enumerate(zip(warp.trace + [None], trace + [None])):
            if ours != theirs:
                sys.exit(f"seed {seed}: step {step} of {path} {mode} is {theirs}, not {ours}")
        with open(statistics) as file:
            counts = json.load(file)
        assert counts["warp_instructions"] == len(warp.trace), seed
        assert counts["thread_instructions"] == sum(bin(m).count("1") for m, _ in warp.trace), seed


if __name__ == "__main__":
    folder, first, end = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    os.makedirs(folder, exist_ok=True)
    for seed in range(first, end):
        check(seed, folder)
    print(f"{end - first} traces agree")
