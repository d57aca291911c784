# On small random kernels, the checker and a comparison of all pairs agree on which bytes race.
#
# RUN: %python %s %t barriers 0 100 | FileCheck %s
# RUN: %python %s %t fences 0 100 | FileCheck %s
# RUN: %python %s %t lanes 0 100 | FileCheck %s
# CHECK: {{^}}100 kernels agree
"""Compares the bytes that the checker finds racing with those that trying every pair finds.

usage: brute_force.py FOLDER barriers|fences|lanes FIRST_SEED END_SEED

Here every access of every lane is kept, with the set of all that come before it.
"""
import os
import random
import subprocess
import sys
from collections import defaultdict, namedtuple

SHARED = 0xf8000000
AREA = 1024 - 256  # The accesses lie on both sides of the end of one of the checker's pages.
TYPES = {1: "u8", 2: "u16", 4: "u32", 8: "u64", 16: "v4.u32"}

Access = namedtuple("Access", "kind value bit before instruction")


def some_threads(rng, blocks, warps):
    """Sets r1 in a few threads, so that much of memory stays free of races."""
    lines = [f"set.lt r1, laneIdx, {rng.choice([1, 2, 5, 32])}"]
    for name, count in ("warpIdx", warps), ("blockIdx.x", blocks):
        if rng.random() < 0.7:
            lines += [f"set.eq r2, {name}, {rng.randrange(count)}", "and r1, r1, r2"]
    return lines


def access(rng, sizes):
    kind = rng.choice(["load", "load", "store", "store", "store", "atom.add"])
    size = 4 if kind == "atom.add" else rng.choice(sizes)
    lines = [f"shr r3, laneIdx, {rng.choice([0, 0, 0, 1, 5])}",
             f"mul r3, r3, {rng.choice([1, 1, 1, 2, -1])}",
             f"mad r3, warpIdx, {rng.choice([0, 0, 32])}, r3",
             f"add r3, r3, {rng.choice([0, 0, 1, 48])}",
             f"mul r3, r3, {size}", "and r3, r3, 511"]
    address = f"[{rng.choice(['g', 's'])} + r3 + {AREA}]"
    if kind == "load":
        return lines + [f"@r1 load.{TYPES[size]} r8, {address}"]
    if kind == "atom.add":
        return lines + [f"@r1 atom.add r8, {address}, 1"]
    # All the bytes of a value are the same, and few values are used, so that stores often agree.
    lines += [f"and r4, laneIdx, {rng.choice([0, 0, 4])}", f"add r4, r4, {rng.randrange(3)}",
              "mul r4, r4, 0x01010101", "mov r5, r4", "mov.u64 r6, r4"]
    return lines + [f"@r1 store.{TYPES[size]} {address}, r4"]


def kernel(rng, flavour):
    blocks, warps = rng.choice([(1, 1), (1, 2)] if flavour == "lanes" else [(1, 4), (2, 2), (3, 3)])
    sizes = rng.choice([[4], [4], [4, 8, 16], list(TYPES)])
    lines = [".global u8 g[2048]", ".shared u8 s[2048]", ".global i32 flags[2]", ".kernel k"]
    for _ in range(rng.randint(4, 16)):
        lines += some_threads(rng, blocks, warps) + access(rng, sizes)
        if rng.random() < 0.3:
            lines.append("barrier")
        if flavour == "lanes" and rng.random() < 0.5:
            lines.append("barrier.warp -1")
        while flavour == "fences" and rng.random() < 0.6:
            lines += some_threads(rng, blocks, warps) if rng.random() < 0.3 else ["mov r1, 1"]
            lines += ["@r1 fence"] * (rng.random() < 0.8)
            flag = rng.choice([0, 0, 4])
            lines += ["@laneIdx mov r1, 0", f"@r1 atom.add r8, [flags + {flag}], 1"]
    return "\n".join(lines + [f".launch k<<<{blocks}, {32 * warps}>>>()", ""]), warps


def byte_at(block, address):
    return (block if address >= SHARED else None, address)


class Search:
    """A thread is (block, warp, lane); its lane is always 0 unless lanes are told apart."""

    def __init__(self, warps, by_lane):
        self.warps, self.lanes = range(warps), range(32 if by_lane else 1)
        self.known, self.fenced, self.released = (defaultdict(int) for _ in range(3))
        self.accesses, self.bits = defaultdict(list), 0

    def meet(self, threads):
        for sets in self.known, self.fenced:
            union = 0
            for thread in threads:
                union |= sets[thread]
            sets.update((thread, union) for thread in threads)

    def touch(self, kind, block, warp, size, lanes):
        def thread(lane):
            return block, warp, lane % len(self.lanes)

        for lane, address, _ in lanes if kind == "atom.add" else []:
            self.known[thread(lane)] |= self.released[byte_at(block, address)]
        before, instruction = self.known.copy(), self.bits
        for lane, address, value in lanes:
            self.bits += 1
            bit = 1 << self.bits
            self.known[thread(lane)] |= bit
            for at in range(address, address + size):
                self.accesses[byte_at(block, at)].append(
                    Access(kind, value & 255, bit, before[thread(lane)], instruction))
                if kind == "store":
                    self.released.pop(byte_at(block, at & ~3), None)
            if kind == "atom.add" and self.fenced[thread(lane)]:
                self.released[byte_at(block, address)] |= self.fenced[thread(lane)] | bit

    def follow(self, kind, numbers):
        if kind == "barrier":
            self.meet([(numbers[0], warp, lane) for warp in self.warps for lane in self.lanes])
        elif kind == "barrier.warp":
            self.meet([(*numbers, lane) for lane in self.lanes])
        elif kind == "fence":
            self.fenced[(*numbers, 0)] = self.known[(*numbers, 0)] | 1
        else:
            self.touch(kind, *numbers[:3], list(zip(*[iter(numbers[3:])] * 3)))

    def racing_bytes(self):
        def race(first, second):
            if first.kind == second.kind and (first.kind != "store" or first.value == second.value):
                return False
            return not first.bit & second.before

        return {byte for byte, accesses in self.accesses.items()
                if any(race(first, second) for i, second in enumerate(accesses)
                       for first in accesses[:i])}


def compare(path, warps, by_lane, mode, shuffle):
    command = ["racing-bytes", path, mode, "lanes" if by_lane else "warps", str(shuffle)]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    search, found = Search(warps, by_lane), set()
    atomics = {"atom.add": defaultdict(list), "effect": defaultdict(list)}
    for line in log.splitlines():
        kind, *words = line.split()
        numbers = [int(word) for word in words]
        for address in numbers[4::3] if kind in atomics else []:
            atomics[kind][byte_at(numbers[0], address)].append(numbers[:2])
        if kind == "race":
            found.add(byte_at(*numbers))
        elif kind != "effect":
            search.follow(kind, numbers)
    assert atomics["atom.add"] == atomics["effect"], "atomics took effect out of order"
    racing = search.racing_bytes()
    if found != racing:
        sys.exit(f"{path}, {mode}, shuffle {shuffle}: missed {sorted(racing - found, key=str)}, "
                 f"invented {sorted(found - racing, key=str)}")
    return len(racing), len(search.accesses)


def main(folder, flavour, first, end):
    os.makedirs(folder, exist_ok=True)
    path = os.path.join(folder, "kernel.s")
    racing = touched = 0
    for seed in range(int(first), int(end)):
        rng = random.Random(seed)
        text, warps = kernel(rng, flavour)
        with open(path, "w") as file:
            file.write(f"; seed {seed}\n{text}")
        counts = compare(path, warps, flavour == "lanes", rng.choice(["timed", "fast"]),
                         rng.choice([0, seed]))
        racing, touched = racing + counts[0], touched + counts[1]
    assert touched / 50 < racing < touched * 0.8, f"{racing} of {touched} bytes race: too easy"
    print(f"{int(end) - int(first)} kernels agree")


main(*sys.argv[1:])
