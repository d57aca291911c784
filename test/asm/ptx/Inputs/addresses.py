"""Checks random address arithmetic in PTX against the same arithmetic on Python's integers.

usage: addresses.py SCRATCH SEED COUNT

Each kernel builds an address from its arguments, with values around the edges of 32 bits, and loads
from it. A last argument is chosen so that the address is in the array, or differs from one that is
only in its high word. The first must give that element, and the second fault at that very address.
"""
import random
import re
import subprocess
import sys

scratch, seed, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
ARRAY, LENGTH = 0x20000000, 64
EDGES = [0, 1, 2, 3, -1, -2, 7, 2**30, 2**31 - 1, -2**31, 2**29 + 1, -2**30, 1000]


def wrap(value, bits, signed=False):
    value %= 2**bits
    return value - 2**bits if signed and value >> (bits - 1) else value


class Kernel:
    """Its values are (register, number) pairs."""

    def __init__(self, rng):
        self.rng, self.lines = rng, []
        self.arguments = [rng.choice(EDGES), rng.choice(EDGES),
                          rng.choice(EDGES) + rng.choice([0, 0, 2**32, -2**33])]

    def add(self, bits, opcode, operands, value):
        register = f"%{'r' if bits == 32 else 'rd'}{len(self.lines)}"
        self.lines.append(f"{opcode} {register}, {', '.join(str(each) for each in operands)};")
        return register, wrap(value, bits)

    def word(self, depth):
        rng = self.rng
        if depth == 0 or rng.random() < 0.3:
            n = rng.randrange(2)
            return self.add(32, "ld.param.u32", [f"[a{n}]"], self.arguments[n])
        a, x = self.word(depth - 1)
        k, n = rng.choice(EDGES), rng.randrange(1, 4)
        return self.add(32, *rng.choice([("add.s32", [a, k], x + k), ("shl.b32", [a, n], x << n),
                                         ("mul.lo.s32", [a, n + 1], x * (n + 1))]))

    def offset(self, depth):
        rng = self.rng
        kind = rng.randrange(4 if depth == 0 else 12)
        if kind == 0:
            return self.add(64, "ld.param.u64", ["[a2]"], self.arguments[2])
        if kind < 4:
            (a, x), sign = self.word(2), rng.choice("su")
            x = wrap(x, 32, sign == "s")
            if kind == 1:
                return self.add(64, f"cvt.{sign}64.{sign}32", [a], x)
            k = rng.choice([1, 2, 4, 4, 8, 12, -4])
            b, y = (k, k) if kind == 2 or rng.random() < 0.7 else self.word(0)
            return self.add(64, f"mul.wide.{sign}32", [a, b], x * wrap(y, 32, sign == "s"))
        a, x = self.offset(depth - 1)
        k, n = rng.choice(EDGES + [2**32, -2**40]), rng.choice([1, 2, 2, 3, 33])
        if kind < 8:
            return self.add(64, *rng.choice([
                ("add.s64", [a, k], x + k), ("shl.b64", [a, n], x << n), ("neg.s64", [a], -x),
                ("mul.lo.s64", [a, k], x * k), ("and.b64", [a, k], x & k)]))
        b, y = self.offset(depth - 1)
        return self.add(64, *rng.choice([
            ("add.s64", [a, b], x + y), ("add.s64", [a, b], x + y), ("sub.s64", [a, b], x - y),
            ("mad.lo.s64", [a, 4, b], x * 4 + y), ("xor.b64", [a, b], x ^ y),
            ("selp.b64", [a, b, "%first"], x if self.arguments[0] > 0 else y)]))

    def move(self, pointer):
        """Adds an offset once, or three times in a loop."""
        (p, x), (step, y) = pointer, self.offset(self.rng.randrange(3))
        if self.rng.random() < 0.8:
            return self.add(64, "add.s64", self.rng.sample([p, step], 2), x + y)
        p, _ = self.add(64, "mov.u64", [p], x)
        turns, _ = self.add(32, "mov.u32", [0], 0)
        self.lines.append(f"L{p[3:]}: add.s64 {p}, {p}, {step}; add.s32 {turns}, {turns}, 1; "
                          f"setp.lt.s32 %more, {turns}, 3; @%more bra L{p[3:]};")
        return p, wrap(x + 3 * y, 64)


def make(name, rng):
    """Gives the PTX, the launch, and the address that it reads."""
    kernel = Kernel(rng)
    pointer = kernel.add(64, "ld.param.u64", ["[p]"], 0)
    if rng.random() < 0.3:
        pointer = kernel.add(64, "cvta.to.global.u64", [pointer[0]], 0)
    for _ in range(rng.randrange(1, 3)):
        pointer = kernel.move(pointer)
    constant = rng.choice([0, 0, 4, -8, 2**26, -2**26])
    moved = wrap(pointer[1] + constant, 64)
    target = ARRAY + 4 * rng.randrange(LENGTH)
    # A small pointer is what a correct kernel has, so the fast paths see it too.
    start = wrap(target - moved, rng.choice([32, 64]))
    if rng.random() < 0.1:
        start = wrap(start + (0x7ffe << 32), 64)
    body = "\n".join(kernel.lines)
    ptx = f"""
.entry {name}(.param .u64 p, .param .u32 a0, .param .u32 a1, .param .u64 a2, .param .u64 out) {{
.reg .b32 %r<999>, %v; .reg .b64 %rd<999>, %out; .reg .pred %first, %more;
ld.param.u32 %v, [a0]; setp.gt.s32 %first, %v, 0;
{body}
ld{rng.choice([".global", ""])}.u32 %v, [{pointer[0]}+{constant}];
ld.param.u64 %out, [out]; st.global.u32 [%out], %v;
}}"""
    arguments = ", ".join(str(each) for each in [hex(start), *kernel.arguments])
    return ptx, f".launch {name}<<<1, 64>>>({arguments}, out)\n", wrap(start + moved, 64)


def run(cases, *options):
    with open(f"{scratch}.ptx", "w") as file:
        file.write(".version 7.0\n.target sm_70\n.address_size 64\n")
        file.writelines(ptx for ptx, _, _ in cases)
    with open(f"{scratch}.s", "w") as file:
        file.write(f".global i32 array[{LENGTH}] at {ARRAY} = iota\n.global i32 out\n")
        file.writelines(f"{launch}.print out\n" for _, launch, _ in cases)
    return subprocess.run(["simt", "run", "-q", *options, f"{scratch}.ptx", f"{scratch}.s"],
                          capture_output=True, text=True)


rng = random.Random(seed)
cases = [make(f"k{n}", rng) for n in range(count)]
inside = [case for case in cases if case[2] < 2**32]
assert count / 5 < len(inside) < count * 4 / 5

for options in [[], ["--fast"]]:
    result = run(inside, *options)
    assert result.returncode == 0, result.stderr
    values = [int(value) for value in re.findall(r"out = (\d+)", result.stdout)]
    assert len(values) == len(inside)
    for (ptx, launch, address), value in zip(inside, values):
        assert value == (address - ARRAY) // 4, f"{ptx}\n{launch}gave {value}"

for ptx, launch, address in cases:
    if address >= 2**32:
        result = run([(ptx, launch, address)], *rng.choice([[], ["--fast"]]))
        assert result.returncode == 3 and f"at address {address:#x}\n" in result.stderr, \
            f"{ptx}\n{launch}should fault at {address:#x}, but gave {result.stdout}{result.stderr}"
