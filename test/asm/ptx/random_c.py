# Random C++ programs through clang's NVPTX back end, against the same programs on the host.
#
# RUN: %python %s %t 1 4 -O0 -g
# RUN: %python %s %t 5 10 -O2
"""Random C++ functions, compiled by clang both for the host and to PTX, must give the same values.

usage: random_c.py FOLDER FIRST_SEED COUNT [CLANG_OPTION...]

The programs have no undefined behaviour: both sides wrap, and divisors, shift counts, indexes and
floats that become integers are all brought into range.
"""
import os
import random
import subprocess
import sys

from arrays import expect_equal, run_and_save

THREADS = 40
INTEGERS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"]
TYPES = INTEGERS + ["float", "double"]
PRELUDE = """
typedef signed char i8; typedef unsigned char u8; typedef short i16; typedef unsigned short u16;
typedef int i32; typedef unsigned u32; typedef long long i64; typedef unsigned long long u64;
#ifdef __CUDA__
#define DEVICE __attribute__((device))
#else
#define DEVICE
#endif
struct Mixed { i8 a; i16 b; float c; i64 d; u8 e[3]; };
DEVICE static double tame(double x) { return x > -1e9 && x < 1e9 ? x : 0.25; }
DEVICE static i64 divisor(i64 x) { return (x & 0x7f) + 1; }
"""


class Function:
    def __init__(self, rng, callees):
        self.rng, self.callees = rng, callees
        self.variables = {f"v{i}": rng.choice(TYPES) for i in range(7)}
        self.array_type = rng.choice(INTEGERS)
        self.counters = 0

    def place(self):
        """Something that can be assigned, and its type."""
        index = f"(u32)({self.integer(1)})"
        return self.rng.choice(list(self.variables.items()) * 2 + [
            (f"array[{index} % 6]", self.array_type), (f"m.e[{index} % 3]", "u8"), ("m.a", "i8"),
            ("m.b", "i16"), ("m.c", "float"), ("m.d", "i64"), (f"cells[{index} % 4]", "u64")])

    def integer(self, depth):
        rng, kind = self.rng, self.rng.choice(INTEGERS)
        if depth <= 1:
            names = [name for name, held in self.variables.items() if held in INTEGERS]
            constant = rng.choice([0, 1, 3, 255, 65535, 2 ** 31, rng.getrandbits(64)])
            return rng.choice(names + ["x", "x", f"({kind}){constant}ull"])
        a, b = self.integer(depth - 1), self.integer(rng.randrange(depth))
        return f"({kind})(" + rng.choice([
            lambda: f"{a} {rng.choice('+-*&|^')} {b}", lambda: f"{a} {rng.choice('+-*&|^')} {b}",
            lambda: f"{a} {rng.choice('/%')} ({kind})(divisor({b}) / 2 + 1)",
            lambda: f"{a} {rng.choice('/%')} {rng.choice([3, 7, 16, 1000])}",
            lambda: f"{a} >> ({b} & 31)", lambda: f"(u64){a} << ({b} & 63)",
            lambda: f"(u32){a} << 7 | (u32){a} >> 25", lambda: f"{rng.choice('-~!')}{a}",
            lambda: f"{self.condition(depth - 1)} ? {a} : {b}",
            lambda: f"__builtin_{rng.choice(['popcountll', 'clzll', 'bswap32'])}((u64){a} | 1)",
            lambda: f"(i64)tame({self.real(depth - 1)})",
            lambda: f"(i64)tame({self.place()[0]}) + {a}"])() + ")"

    def real(self, depth):
        rng, kind = self.rng, self.rng.choice(["float", "double"])
        if depth <= 1:
            return f"({kind})" + rng.choice(list(self.variables) + ["m.c", "1.5", "0.1"])
        return f"({kind})({self.real(depth - 1)} {rng.choice('+-*/')} {self.real(depth - 1)})"

    def condition(self, depth):
        side = self.rng.choice([self.integer, self.integer, self.real])
        test = f"({side(depth)} {self.rng.choice(['<', '<=', '>', '==', '!='])} {side(1)})"
        if self.rng.random() < 0.3:
            return f"({test} {self.rng.choice(['&&', '||'])} !{self.condition(1)})"
        return test

    def assignment(self):
        place, kind = self.place()
        return f"{place} = {self.integer(3) if kind in INTEGERS else f'tame({self.real(3)})'};"

    def block(self, depth, in_loop):
        return "{ " + "\n".join(self.statement(depth, in_loop)
                                for _ in range(self.rng.randint(1, 4))) + " }"

    def statement(self, depth, in_loop):
        rng = self.rng
        choice = rng.random() if depth > 0 else rng.uniform(0.4, 1)
        if choice < 0.15:
            return (f"if {self.condition(2)} {self.block(depth - 1, in_loop)}"
                    + rng.choice(["", f" else {self.block(depth - 1, in_loop)}"]))
        if choice < 0.32:
            self.counters += 1
            i = f"n{self.counters}"
            return (f"for ({rng.choice(INTEGERS)} {i} = {self.integer(1)} & 7; {i} > 0; {i}--) "
                    f"{{ x += {i}; {self.block(depth - 1, True)} }}")
        if choice < 0.4:
            return f"switch ((u32){self.integer(2)} % 5) {{" + "".join(
                f"case {i}: {self.statement(depth - 1, in_loop)} {rng.choice(['', 'break;'])}"
                for i in range(4)) + "}"
        if choice < 0.48:
            action = rng.choice(["break", "continue"]) if in_loop else "x++"
            return f"if {self.condition(1)} {action};"
        if choice < 0.5:
            return f"if ({self.integer(2)} % 8 == 1) return m;"
        if choice < 0.56 and self.callees:
            return f"m = {rng.choice(self.callees)}(m, {self.integer(2)}, cells);"
        return self.assignment()

    def text(self, name, size):
        starts = "".join(f"{kind} {variable} = (i32)(x * {self.rng.getrandbits(40)}ull >> 9);"
                         for variable, kind in self.variables.items())
        body = "\n".join(self.statement(2, False) for _ in range(size))
        mixing = "".join(f"m.d = m.d * 31 + (i64){'' if kind in INTEGERS else 'tame'}({variable});"
                         for variable, kind in self.variables.items())
        return (f"DEVICE {self.rng.choice(['', '__attribute__((noinline))'])} "
                f"Mixed {name}(Mixed m, u64 x, u64 *cells) {{ {starts}\n"
                f"{self.array_type} array[6] = {{1, 2, ({self.array_type})x}};\n{body}\n"
                f"{mixing} m.d += array[x % 6]; return m; }}")


def program(seed):
    rng = random.Random(seed)
    return f"""
{Function(rng, []).text(f"leaf{seed}", 3)}
{Function(rng, [f"leaf{seed}"]).text(f"top{seed}", 8)}
DEVICE void thread{seed}(u32 t, u64 *cells) {{
    Mixed m = top{seed}({{(i8)t, -5, 0.5f, 7, {{1, 2, 3}}}}, t * 0x9e3779b97f4a7c15ull >> t, cells);
    cells[4] = m.d + m.a + m.b * 256 + m.e[0] + m.e[1] * 3 + m.e[2] * 5 + (i64)tame(m.c * 64);
}}"""


def main(folder, first, count, *options):
    seeds = range(int(first), int(first) + int(count))
    calls = "".join(f"thread{seed}(t, out + 5 * ({i * THREADS} + t));"
                    for i, seed in enumerate(seeds))
    words = 5 * THREADS * len(seeds)
    source, host, ptx = (os.path.join(folder, name) for name in ["random.cc", "host", "random.ptx"])
    os.makedirs(folder, exist_ok=True)
    with open(source, "w") as file:
        file.write(PRELUDE + "".join(map(program, seeds)) + f"""
#ifdef __CUDA__
__attribute__((global)) void all(u64 *out) {{ u32 t = __nvvm_read_ptx_sreg_tid_x(); {calls} }}
#else
extern "C" int printf(const char *, ...);
u64 out[{words}];
int main() {{
    for (u32 t = 0; t < {THREADS}; t++) {{ {calls} }}
    for (u64 word : out) printf("%llu\\n", word);
}}
#endif
""")
    clang = ["clang", "-std=c++17", "-w", "-fwrapv", "-ffp-contract=off", source]
    subprocess.check_call(clang + ["-o", host])
    subprocess.check_call(["clang", "-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_70",
                           "-nocudainc", "-nocudalib", "-S", "-o", ptx, *options] + clang[1:])
    wanted = [int(word) for word in subprocess.check_output([host]).split()]
    got, = run_and_save([ptx, "--fast", "--global", f"u64 out[{words}]",
                         "--launch", f"all<<<1, {THREADS}>>>(out)"], ["out"])
    for i, seed in enumerate(seeds):
        part = slice(5 * THREADS * i, 5 * THREADS * (i + 1))
        expect_equal(f"seed {seed}: out", got[part], wanted[part])
    print(f"{len(seeds)} programs match")


if __name__ == "__main__":
    main(*sys.argv[1:])
