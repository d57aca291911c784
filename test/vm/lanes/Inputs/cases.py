"""Runs the cases in a test file through `simt run`, and compares the bits that come out.

A case is a line such as `add.f32 1.5, 2 -> 3.5`. Hexadecimal with no exponent gives raw bits, and
`nan` is the machine's one NaN. Each case runs on a warp and a quarter: from registers, from
immediates, under a guard, and over its own first source. Everything from a `;` on is a comment.
"""
import math
import os
import re
import struct
import subprocess
import sys

THREADS = 40
UNTOUCHED = 0x0123456789abcdef
WAYS = ["from registers", "from immediates", "guarded", "in place"]
TYPE = re.compile(r"[iuf]\d+|bf16|e\dm\d")


def width(kind):
    return 64 if kind.endswith("64") else 32


def is_raw(text):
    return text.startswith("0x") and "p" not in text


def to_bits(text, kind):
    if is_raw(text) or kind[0] in "iu":
        return int(text, 0) % 2 ** width(kind)
    value = float.fromhex(text) if "0x" in text else float(text)
    if math.isnan(value):
        return 2 ** (width(kind) - 1) - 1
    return int.from_bytes(struct.pack({"f32": "<f", "f64": "<d"}[kind], value), "little")


class Case:
    def __init__(self, line):
        self.line = line
        self.mnemonic, sources, result = re.fullmatch(r"(\S+) +(.*?) +-> +(\S+)", line).groups()
        self.sources = [text.strip() for text in sources.split(",")]
        parts = self.mnemonic.split(".")
        types = [part for part in parts if TYPE.fullmatch(part)] or ["i32"]
        self.name = ".".join(p for p in parts if p not in types + ["rz", "rm", "rp"])
        self.types = types
        self.kinds = [types[-1]] * len(self.sources)
        self.result_kind = types[0]
        if parts[0] in ("set", "popc", "clz"):
            self.result_kind = "i32"
        elif self.name == "mul.wide":
            self.result_kind = "i64"
        elif self.name == "select":
            self.kinds[0] = "i32"
        elif self.name in ("shl", "shr"):
            self.kinds[1] = "i32"
        self.result = to_bits(result, self.result_kind)

    def code(self, way, offset):
        """r0 holds the thread's address, and r1 is set in odd lanes."""
        lines = [f"mov.u64 r16, {UNTOUCHED:#x}", f"mov.u64 r4, {UNTOUCHED:#x}"]
        operands = []
        for i, (text, kind) in enumerate(zip(self.sources, self.kinds)):
            lines.append(f"mov.u{width(kind)} r{4 + 4 * i}, {to_bits(text, kind):#x}")
            # An immediate is a value, so it cannot stand for raw bits of a float or narrow type.
            fits = kind[1:] in ("32", "64") and not (kind[0] == "f" and is_raw(text))
            immediate = way == "from immediates" and fits and text != "nan"
            operands.append(text if immediate else f"r{4 + 4 * i}")
        d = "r4" if way == "in place" else "r16"
        guard = "@r1 " if way == "guarded" else ""
        lines.append(f"{guard}{self.mnemonic} {d}, {', '.join(operands)}")
        return lines + [f"store.u64 [r0 + {offset}], {d}"]

    def expected(self, way, thread):
        """The whole pair of registers, since a 32-bit result must leave the second alone."""
        if way == "guarded" and thread % 2 == 0:
            return UNTOUCHED
        before = UNTOUCHED
        if way == "in place" and width(self.kinds[0]) == 64:
            before = to_bits(self.sources[0], self.kinds[0])
        kept = width(self.result_kind)
        return before >> kept << kept | self.result


def read_cases(path):
    with open(path) as file:
        lines = [line.split(";")[0].strip() for line in file]
    return [Case(line) for line in lines if line]


def main(path, scratch):
    cases = read_cases(path)
    runs = [(case, way) for case in cases for way in WAYS]
    program = [f".global u64 out[{len(runs) * THREADS}]", ".kernel cases()",
               "mad r0, threadIdx.x, 8, out", "and r1, laneIdx, 1"]
    for i, (case, way) in enumerate(runs):
        program += case.code(way, i * THREADS * 8)
    with open(scratch + ".s", "w") as file:
        print(*program, f".launch cases<<<1, {THREADS}>>>()", sep="\n", file=file)

    failures = set()
    for cpu in ["host", "avx2", "generic"]:
        for mode in [[], ["--fast"]]:
            subprocess.run(["simt", "run", scratch + ".s", "--save", f"out={scratch}.bin"] + mode,
                           env=dict(os.environ, SIMT_CPU=cpu), check=True)
            with open(scratch + ".bin", "rb") as file:
                results = struct.unpack(f"<{len(runs) * THREADS}Q", file.read())
            for i, got in enumerate(results):
                case, way = runs[i // THREADS]
                wanted = case.expected(way, i % THREADS)
                if got != wanted:
                    failures.add(f"{case.line}: {way}, {cpu}: {got:#x}, not {wanted:#x}")
    print(*sorted(failures), f"{len(cases)} cases", sep="\n")
    return 1 if failures or not cases else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
