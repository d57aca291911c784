# Reconvergence points of kernels with random jumps, against a brute-force reading of the rules.
#
# RUN: %python %s %t.s 1500 | FileCheck %s
# CHECK: 1500 kernels agree
"""Works out reconvergence points from docs/divergence.md by brute force, with sets of instructions,
and compares them with the toolchain's on seeded random kernels."""
import random
import subprocess
import sys

GONE = -1


def reached(edges, starts, avoided=()):
    seen = {node for node in starts if node not in avoided}
    waiting = list(seen)
    while waiting:
        for target in edges[waiting.pop()]:
            if target not in seen and target not in avoided:
                seen.add(target)
                waiting.append(target)
    return seen


class Kernel:
    def __init__(self, code):
        """`code` holds (mnemonic, guarded, labels)."""
        self.code = code
        self.end = len(code)
        self.edges = {self.end: [GONE], GONE: []}
        for node, (mnemonic, guarded, labels) in enumerate(code):
            targets = [node + 1] if guarded or mnemonic == "nop" else []
            targets += [GONE] if mnemonic == "exit" else labels
            self.edges[node] = list(dict.fromkeys(targets))
        self.live = reached(self.edges, [0])

    def leaves(self, node):
        return self.edges[node] == [GONE]

    def jumps(self, node):
        return 0 <= node < self.end and bool(self.code[node][2])

    def own_code(self, branch, arm):
        """What can be run only by taking this arm."""
        without = {**self.edges, branch: [t for t in self.edges[branch] if t != arm]}
        return self.live - reached(without, [0]) - {GONE}

    def escapes(self, branch, arm):
        own = self.own_code(branch, arm)
        pairs = [(n, t) for n in own for t in self.edges[n] if t not in own and t != GONE]
        return {"work" if not self.leaves(target) else "jump" if self.jumps(node) else "fall"
                for node, target in pairs or ([] if own else [(branch, arm)])}

    def early_arms(self, branch):
        arms = self.edges[branch]
        escapes = {arm: self.escapes(branch, arm) for arm in arms}
        size = {arm: len(self.own_code(branch, arm)) for arm in arms}
        straight = [arm for arm in arms if self.leaves(arm)]
        if any("work" in kinds for kinds in escapes.values()):
            private = [arm for arm in arms if escapes[arm] <= {"jump"}]
            rest = reached(self.edges, set(arms) - set(private), {branch, GONE})
            return straight + [arm for arm in private if size[arm] < len(rest)]
        if self.code[branch][0] == "switch":
            return []
        if straight:
            return straight if len(straight) == 1 else []
        return [] if any(escapes.values()) else [a for a in arms if size[a] < max(size.values())]

    def search_order(self):
        order = []

        def visit(node):
            if node not in order:
                order.append(node)
                for target in self.edges[node]:
                    visit(target)
        visit(0)
        return order

    def ways(self):
        """The edges that count as ways to the end, and the headers of endless loops."""
        ways = {node: list(targets) for node, targets in self.edges.items()}
        for node in self.live:
            if len(ways[node]) > 1:
                early = self.early_arms(node) if self.jumps(node) else [GONE]
                ways[node] = [target for target in ways[node] if target not in early]
        headers, done = [], {GONE}
        for header in self.search_order():
            loop = {n for n in reached(self.edges, [header]) if header in reached(self.edges, [n])}
            if header in done or reached(ways, loop) != loop:
                continue
            done |= loop
            exits = [(target > max(loop), node, target if target != GONE else self.end + 1)
                     for node in loop for target in self.edges[node] if target not in loop]
            if exits:
                _, node, target = max(exits)
                ways[node].append(target if target <= self.end else GONE)
            else:
                headers.append(header)
        ending = {node for node in self.live if GONE in reached(ways, [node])}
        for node in ending:
            ways[node] = [target for target in ways[node] if target in ending]
        return ways, headers

    def reconverges(self):
        ways, headers = self.ways()
        ends = set(headers) | {GONE}
        found = []
        for branch in filter(self.jumps, range(self.end)):
            # The points that no path to an end can avoid; the first has all the others after it.
            points = [point for point in range(self.end) if branch in self.live and
                      (point != branch or branch in headers) and
                      not reached(ways, ways[branch], {point}) & ends]
            first = [p for p in points if all(
                q == p or not reached(ways, [p], {q}) & ends for q in points)]
            found.append(f" {branch}>{first[0] if first else 'end'}")
        return "".join(found)

    def text(self):
        lines = []
        for node, (mnemonic, guarded, labels) in enumerate(self.code):
            operands = ["r1"] * (mnemonic == "switch") + [f"L{label}" for label in labels]
            lines.append(f"L{node}: {'@r0 ' * guarded}{mnemonic} {', '.join(operands)}\n")
        return "".join(lines) + f"L{self.end}:\n"


def random_kernel(rng):
    length = rng.randint(2, 16)
    forward = rng.choice([0.5, 0.9, 1])
    code = []
    for node in range(length):
        mnemonic = rng.choices(["nop", "branch", "switch", "exit"], [5, 6, 1, 2])[0]
        count = {"branch": 1, "switch": rng.randint(1, 4)}.get(mnemonic, 0)
        labels = [rng.randint(node + 1 if rng.random() < forward else 0, length)
                  for _ in range(count)]
        code.append((mnemonic, rng.random() < (0.75 if mnemonic == "branch" else 0.3), labels))
    return Kernel(code)


def main(path, count):
    rng = random.Random(1)
    kernels = [random_kernel(rng) for _ in range(count)]
    with open(path, "w") as source:
        source.writelines(f".kernel k{i}()\n{kernel.text()}" for i, kernel in enumerate(kernels))
        source.write(".launch k0<<<1, 1>>>()\n")
    lines = subprocess.check_output(["show-program", "reconverges", path], text=True).splitlines()
    for i, kernel in enumerate(kernels):
        wanted = f"k{i}:{kernel.reconverges()}"
        if lines[i] != wanted:
            sys.exit(f"{kernel.text()}wanted {wanted}\ngot    {lines[i]}")
    print(f"{len(lines)} kernels agree")


main(sys.argv[1], int(sys.argv[2]))
