# RUN: %python %s %t 0 72
"""A fast run agrees with the plain model on programs that are mostly arithmetic on threadIdx and
blockIdx, which the fast path keeps as formulas. There are enough blocks for it to build traces.

Values cross the ends of their ranges, lanes that do not act have wild addresses, and some programs
fault. Warps race, but each block keeps to its own memory, so the number of threads cannot matter.
r0 to r9 hold words and r10 to r15 pairs. r16 to r21 are for addresses and conditions, r22 points
at the block's memory, r24 and r25 count loops, and r26 is a hash of results along the way.
"""
import json
import os
import random
import subprocess
import sys
from pathlib import Path

BYTES = 4096
BLOCKS = ["256", "256", "(16, 16)", "(32, 8)", "(8, 4, 3)", "32", "64", "100", "320", "(32, 32)"]
SPECIALS = ["threadIdx.x"] * 3 + ["threadIdx.y", "laneIdx", "warpIdx", "blockIdx.x", "blockDim.x"]
CONSTANTS = [0, 1, 1, 2, 3, 4, 7, 16, 31, 32, 100, 255, 256, -1, -100, 0x7fffff80, 0x80000010]
SIZES = {"": 4, ".f32": 4, ".u8": 1, ".i8": 1, ".i16": 2, ".i64": 8, ".v2": 8, ".v4": 16}
COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"]


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.lines = []
        self.may_fault = self.rng.random() < 0.2
        self.is_checked = seed % 4 == 3  # It has few races, so that the screen can pass it.
        self.is_regular = self.rng.random() < 0.5  # No address depends on data, so traces are long.
        self.rarities = [self.ticket, self.rotation, self.late_wrap, self.late_straying,
                         self.late_bound, self.neighbours, self.local_array, self.few_lanes,
                         self.float_arithmetic]
        self.theme = self.rarities[seed % len(self.rarities)]
        if self.is_checked:
            self.rarities = [self.late_wrap, self.late_bound, self.local_array]
            self.theme = self.pick(self.late_race, *self.rarities)
        self.strays_out = seed % 2 == 0 and self.theme == self.late_straying
        self.wrap, self.wrap_user = self.pick(
            (0, "add.a64 r18, u32(r17), 1000"), (2**31, "add.a64 r18, i32(r17), 1000"),
            (0, "cvt.i64.i32 r18, r17"), (2**31, "set.lt r19, r17, 100"))

    def emit(self, *lines):
        self.lines.extend(lines)

    def pick(self, *choices):
        return self.rng.choice(choices)

    def word(self):
        return f"r{self.rng.randrange(10)}"

    def pair(self):
        return self.pick("r10", "r12", "r14")

    def constant(self):
        return self.pick(*CONSTANTS)

    def source(self):
        return self.pick(self.word(), self.word(), self.pick(*SPECIALS), self.constant())

    def extended(self):
        return f"{self.pick('i32', 'u32')}({self.word()})"

    def compare(self, d):
        self.emit(f"set.{self.pick(*COMPARISONS)}.{self.pick('i32', 'u32')} {d}, "
                  f"{self.pick(self.word(), *SPECIALS[:3])}, {self.source()}")

    def guard(self):
        if self.rng.random() < 0.15:
            return f"@{self.word()} "
        self.compare("r20")
        if self.rng.random() < 0.4:
            self.compare("r21")
            self.emit(f"{self.pick('and', 'or', 'xor')} r20, r20, {self.pick('r21', 'r21', 1, 2)}")
        return self.pick("@r20 ", "@!r20 ")

    def result(self, line, d, may_guard=True):
        self.emit((self.guard() if may_guard and self.rng.random() < 0.1 else "") + line)
        if self.rng.random() < 0.5:
            self.emit(f"mad r26, r26, 31, {self.pick(d, d, d, 'r20')}")

    def fresh(self):
        """Keeps formulas from dying out."""
        d = self.word()
        self.emit(f"mad {d}, {self.pick('blockIdx.x', 'r24')}, {self.pick(1, 7, 64, 256, -96)}, "
                  f"{self.pick(*SPECIALS)}")
        self.result(f"add {d}, {d}, {self.pick(0, 0, self.constant())}", d)

    def arithmetic(self):
        d, a, b, kind = self.word(), self.word(), self.source(), self.pick("i32", "u32")
        binary = self.pick(*"add add sub mul mulhi min max and or xor div.quiet rem.quiet".split())
        self.result(self.pick(
            *[f"{binary}.{kind} {d}, {a}, {b}", f"{binary}.{kind} {d}, {b}, {a}"] * 3,
            f"mad {d}, {a}, {b}, {self.source()}", f"select {d}, {a}, {b}, {self.source()}",
            f"{self.pick('mov', 'neg', 'not', 'abs', 'popc')} {d}, {a}",
            *[f"{self.pick('shl', 'shr', 'shr')}.{kind} {d}, {a}, {self.pick(1, 3, 5, 9, b)}"] * 2,
            f"{self.pick('div', 'rem')}.{kind} {d}, {a}, {self.pick(3, 48, -5, 'blockDim.x')}",
            f"rem.{kind} {d}, {a}, {b if self.may_fault and b != 0 else 9}",
            f"set.{self.pick(*COMPARISONS)}.{kind} {d}, {a}, {b}",
            f"cvt.{self.pick('i8.i32', 'u32.u16', 'f32.i32', 'i32.f32')} {d}, {a}",
            f"{self.pick('add', 'mul', 'set.lt')}.f32 {d}, {a}, {self.word()}",
            f"shuffle.xor {d}, {a}, 5", f"vote.ballot {d}, {a}"), d)

    def float_arithmetic(self):
        """Negative integers are NaNs, whose bits must come out the same."""
        d = self.word()
        self.emit(f"or {d}, r26, {self.pick(0, 0x7f800000)}")
        for _ in range(self.rng.randint(1, 4)):
            sources = [d] + [self.pick(self.word(), self.word(), "0.5", "-3.0") for _ in range(2)]
            self.rng.shuffle(sources)
            a, b, c = sources
            binary = self.pick("add", "sub", "mul", "div", "min", "max", "copysign", "add.ftz")
            unary = self.pick("neg", "abs", "sqrt", "floor", "exp2", "mov")
            last, d = d, self.pick(d, self.word())
            self.emit(self.pick(
                f"{binary}.f32 {d}, {a}, {b}", f"{binary}.f32 {d}, {last}, {last}",
                f"{unary}.f32 {d}, {last}", f"mad{self.pick('', '', '.rm')}.f32 {d}, {a}, {b}, {c}",
                f"select.f32 {d}, r20, {a}, {b}",
                f"set.{self.pick(*COMPARISONS)}.f32 {d}, {a}, {b}"))
        self.emit(f"mad r26, r26, 31, {d}")

    def wide_arithmetic(self):
        d, a, kind = self.pair(), self.pair(), self.pick("i64", "u64")
        b = self.pick(self.pair(), self.constant(), 2**32 - 50)
        narrow, binary = self.word(), self.pick("add", "add", "sub", "mul", "and", "xor")
        self.result(self.pick(
            f"{self.pick(binary, binary, 'min', 'max')}.{kind} {d}, {a}, {b}",
            f"{binary}.a64 {d}, {self.extended()}, {self.pick(b, self.extended())}",
            f"and.a64 {d}, {self.extended()}, {self.pick(1020, 1023, 4094, 0xffffff00, 1022 - 64)}",
            f"mad.a64 {d}, {self.extended()}, {self.pick(4, 12, -8)}, {b}",
            f"mul.wide.{self.pick('i32', 'u32')} {d}, {narrow}, {self.source()}",
            f"cvt.{kind}.{self.pick('i32', 'u32')} {d}, {narrow}", f"cvt.u32.{kind} {narrow}, {a}",
            f"{self.pick('shl', 'shr')}.{kind} {d}, {a}, {self.pick(2, 31, narrow)}",
            f"set.{self.pick(*COMPARISONS)}.{kind} {narrow}, {a}, {b}",
            f"select.{kind} {d}, {narrow}, {a}, {b}"), f"r{int(d[1:]) + self.pick(0, 1)}")

    def address(self, size):
        """Gives a guard, a suffix and an address that is in bounds wherever the guard holds."""
        step, start = self.pick(0, 1, 1, 1, 1, 2, 17, 32, -1), self.pick(0, 0, 3, -2, "r24", 200)
        if self.is_regular:
            self.emit(f"mad r16, {self.pick(*SPECIALS)}, {step}, {start}",
                      f"mad r16, {self.pick('blockIdx.x', 'threadIdx.y')}, "
                      f"{self.pick(0, 1, 8, 32)}, r16")
        else:
            self.emit(f"mad r16, {self.pick(self.word(), self.word(), *SPECIALS)}, {step}, {start}")
        count, guard = BYTES // size, ""
        if self.rng.random() < 0.5:
            self.emit(f"set.lt.u32 r21, r16, {count}")
            guard = "@r21 "
            if self.rng.random() < 0.3:  # A few lanes of each warp.
                self.emit("mul r17, r26, 0x9e3779b1", "set.lt.u32 r17, r17, 0x20000000",
                          "and r21, r21, r17")
        elif not (self.may_fault and self.rng.random() < 0.2):
            self.emit(f"and r16, r16, {count - 1}")
        if not self.is_regular and self.rng.random() < 0.15:
            self.emit(f"and r17, r16, {64 // size - 1}")
            return "", "", self.pick(f"[sp + r17*{size} - 64]", "[sp - 32]", "[sp - 48]")
        shift = self.pick(1, 50, 5000)
        form = self.rng.randrange(7)
        if form < 3:
            return guard, "", f"[{self.pick('tile', 'tile', 'r22')} + r16*{size}]"
        if form == 3:
            return guard, ".a64", f"[r22 + {self.pick('i32', 'u32')}(r16)*{size}]"
        if form == 4:
            self.emit(f"sub r17, r16, {shift}")
            kind = "u32" if self.may_fault and self.rng.random() < 0.2 else "i32"
            return guard, ".a64", self.pick(f"[r22 + {kind}(r17)*{size} + {shift * size}]",
                                            f"[r22 + u32(r17 + {shift})*{size}]")
        base = "r22" if form == 5 else "tile"
        self.emit(f"mad.a64 r18, i32(r16), {size}, {base}", f"add.a64 r18, r18, {shift * size}")
        if self.may_fault and self.rng.random() < 0.2:
            self.emit(self.guard() + self.pick("add r19, r19, 1", "add r18, r18, 1"))
            guard = ""
        return guard, ".a64", f"[r18 - {shift * size}]"

    def access(self):
        suffix, size = self.pick(*[("", 4)] * 6, *SIZES.items())
        guard, a64, address = self.address(size)
        for _ in range(self.pick(1, 1, 2)):
            data = f"r{self.rng.randrange(0, 8, max(1, size // 4))}"
            choices = [f"load{a64}{suffix} {data}, {address}",
                       f"store{a64}{suffix} {address}, {data}"] * 2
            if size == 4:
                name, kind = self.pick(("add", "u32"), ("add", "f32"), ("min", "i32"),
                                       ("exch", "u32"))
                choices += [f"atom.{name}{a64}.{kind} {data}, {address}, {self.word()}",
                            f"atom.cas{a64} {data}, {address}, {self.word()}, {self.word()}"]
            line = choices[0] if self.is_checked else self.pick(*choices)
            self.result(guard + line, data, may_guard=False)

    def own_store(self):
        """Each thread stores to a word of its own, usually between barriers."""
        self.emit("mad r16, warpIdx, 32, laneIdx", f"xor r16, r16, {self.pick(0, 0, 1, 21)}")
        barriers = [self.pick(*["barrier"] * 15, "nop") for _ in range(2)]
        guard = self.guard() if self.rng.random() < 0.3 else ""
        place = f"[{self.pick('tile', 'tile', 'r22')} + r16*4]"
        self.emit(barriers[0], f"{guard}store {place}, {self.word()}", barriers[1])

    def ticket(self):
        """Shows the order in which the warps come."""
        if not self.is_checked:
            self.emit("atom.add r17, [tile + 4], 1", "mad r26, r26, 31, r17")

    def rotation(self):
        """The old value of a register is wanted after its new one is made. Fences end traces."""
        a, b = self.rng.sample([f"r{number}" for number in range(10)], 2)
        fence = "nop" if self.is_checked else "fence.block"
        self.emit(f"xor {a}, {a}, r26", f"popc {a}, {a}", fence, f"add r17, {a}, 7",
                  f"mul {b}, {b}, {a}", f"mov {a}, r17", fence, f"mad r26, r26, {a}, {b}")

    def late_wrap(self):
        """A word wraps in some threads of a block that comes after a trace has been built."""
        self.emit(f"mad r17, blockIdx.x, 2000, {self.wrap - 40010}", "add r17, r17, threadIdx.x",
                  self.wrap_user, "add r26, r26, r19")

    def late_straying(self):
        """In such a block, lanes go to two arrays, or else out of bounds."""
        if self.strays_out:
            self.emit("mad r17, blockIdx.x, 48, laneIdx", "load r17, [tile + r17*4]")
        else:
            self.emit("fence.block", "and r17, r26, 255", "load r17, [r22 + r17*4]",
                      "and r16, r17, 31", "add r17, r16, blockIdx.x", "set.gt r17, r17, 51",
                      "select r17, r17, tile, r22", "load r17, [r17 + r16*4]")
        self.emit("add r26, r26, r17")

    def late_bound(self):
        """The edge of a range falls in such a block, and accesses start anywhere in a sector."""
        self.emit("mad r17, blockIdx.x, blockDim.x, threadIdx.x", "mul r16, blockDim.x, 21",
                  "add r16, r16, 5", "set.lt r17, r17, r16", "add r16, blockIdx.x, laneIdx",
                  "@r17 load r17, [r22 + r16*4]", "add r26, r26, r17")

    def late_race(self):
        self.emit("mad r16, warpIdx, 32, laneIdx", "set.gt r17, blockIdx.x, 20",
                  "shr r16, r16, r17", "barrier", "store [r22 + r16*4], laneIdx", "barrier")

    def neighbours(self):
        """Threads read what others have just stored, with no barrier between."""
        self.emit("mad r16, warpIdx, 32, laneIdx", f"xor r17, r16, {self.pick(0, 1, 64)}",
                  "load r20, [tile + r17*4]", "store [tile + r16*4], r26",
                  f"load.f32 r17, [tile + {self.pick('r17*4', 'r17*4', 8)}]",
                  "mad r26, r26, r20, r17")

    def local_array(self):
        self.emit("and r17, r26, 7", "store [sp + r17*4 - 64], r26", "shr r17, r26, 29",
                  "load r17, [sp + r17*4 - 64]", "mad r26, r26, 31, r17")

    def few_lanes(self):
        self.emit("mul r17, r26, 0x9e3779b1", "shr r16, r17, 7", "and r16, r16, 63",
                  "set.lt.u32 r21, r17, 0x20000000", "@r21 " + self.pick(
                      "load.a64 r17, [r22 + u32(r16)*4]", "store.a64 [r22 + u32(r16)*4], r17",
                      "atom.add.a64 r17, [r22 + u32(r16)*4], r17"), "mad r26, r26, 31, r17")

    def conditional(self, label, depth):
        self.emit(f"{self.guard()}branch {label}")
        self.statements(self.rng.randint(1, 4), depth)
        if self.rng.random() < 0.3:  # As for `if (a && b)`.
            self.emit(f"{self.guard()}branch {label}")
            self.statements(self.rng.randint(0, 2), depth)
        if self.rng.random() < 0.4:
            if self.rng.random() < 0.5:
                self.emit(f"{self.guard()}branch {label}_end")
                self.ticket()
            self.emit(f"branch {label}_end", f"{label}:")
            self.ticket()
            self.statements(self.rng.randint(1, 3), depth)
            label += "_end"
        self.emit(f"{label}:")
        if self.rng.random() < 0.5:  # Or else it may end where the one around it does.
            self.ticket()

    def loop(self, label, depth):
        counter = f"r{23 + depth}"
        self.emit(f"and {counter}, {self.pick(3, 'blockIdx.x', self.source())}, "
                  f"{self.pick(3, 3, 7)}", f"{label}:")
        self.statements(self.rng.randint(1, 5), depth)
        if self.rng.random() < 0.3:
            self.emit(f"{self.guard()}branch {label}_end")
        self.emit(f"sub {counter}, {counter}, 1", f"set.ge r20, {counter}, 0",
                  f"@r20 branch {label}", f"{label}_end:", "nop")

    def long_loop(self, label):
        """Outlasts a team's turn, in one block. The warps race for a word as they go."""
        self.emit(f"and r24, {self.pick(*SPECIALS)}, {self.pick(0, 31, 255)}", "add r24, r24, 900",
                  f"set.eq r20, blockIdx.x, {self.pick(0, 20)}", "select r24, r20, r24, 0",
                  f"{label}:", "load r17, [tile]", "mad r17, r17, 3, r24", "store [tile], r17",
                  "sub r24, r24, 1", "set.ge r20, r24, 0", f"@r20 branch {label}",
                  "add r26, r26, r17")

    def statements(self, count, depth):
        for _ in range(count):
            label, choice = f"L{len(self.lines)}", self.rng.random()
            if depth < 2 and choice < 0.1:
                self.conditional(label, depth + 1)
            elif depth < 2 and choice < 0.15:
                self.loop(label, depth + 1)
            elif depth == 0 and choice < 0.3 and self.is_checked:
                self.own_store()
            elif depth == 0 and choice < 0.16:
                self.long_loop(label)
            elif depth == 0 and choice < 0.21:
                self.emit("barrier")
                self.ticket()
            elif depth == 0 and choice < 0.23:
                self.result(f"shuffle.down.sync r0, {self.word()}, 3, 32, -1", "r0", False)
            elif 0.94 < choice <= 0.99:
                self.pick(*self.rarities)()
            elif choice > 0.99:
                self.emit(self.guard() + "exit")
            else:
                self.pick(self.fresh, self.fresh, self.access, self.access, self.access,
                          self.wide_arithmetic, self.float_arithmetic, *[self.arithmetic] * 3)()

    def program(self):
        block = self.pick(*BLOCKS)
        blocks = {"32": 120, "64": 80, "(32, 32)": 24}.get(block, 40)
        self.emit(f".global u32 memory[{blocks * BYTES // 4}] = random(1)",
                  f".global u32 hashes[{blocks}]", f".shared u32 tile[{BYTES // 4}] align 16",
                  ".kernel k", "mov r0, blockIdx.x", f"mad.a64 r22, u32(r0), {BYTES}, memory")
        if self.is_checked:
            self.emit(*(f"mov r{number}, 1" for number in [*range(22), 24, 25, 26]
                        if self.rng.random() < 0.97), f".shared u32 other[{self.pick(4, 64)}]")
            self.own_store()
        for _ in range(5):
            self.fresh()
        self.emit("mad r26, warpIdx, 32, laneIdx", "add r26, r26, blockIdx.x", "brev r26, r26",
                  "mulhi.u32 r26, r26, 0x85ebca6b")
        for _ in range(3):
            self.theme()
            self.statements(self.pick(0, 2, 5, 15), 0)
        self.emit(*(f"mad r26, r26, 31, r{number}" for number in self.rng.sample(range(22), 8)),
                  "atom.add r0, [hashes + blockIdx.x*4], r26",
                  *[f".launch k<<<{blocks}, {block}>>>()"] * self.pick(1, 1, 2), ".print hashes")
        return "\n".join(self.lines) + "\n"


def run(source, cpu, *options):
    statistics, memory = source.with_suffix(".json"), source.with_suffix(".bin")
    memory.write_bytes(b"")
    result = subprocess.run(
        ["simt", "run", source, "--machine", "a100", "--fast", "--quiet", "--json", statistics,
         "--save", f"memory={memory}", *options],
        env={**os.environ, "SIMT_CPU": cpu}, capture_output=True, text=True)
    if result.returncode not in (0, 3, 4, 5):
        sys.exit(f"{source} did not run: {result.stderr}")
    return {"output": result.stdout, "errors": result.stderr, "memory": memory.read_bytes(),
            "statistics": json.loads(statistics.read_text())["launches"]}


def main(folder, first, count):
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first, first + count):
        source = folder / "program.s"
        writer = Writer(seed)
        source.write_text(writer.program())
        options = ["--check", "--jobs", "1"] if writer.is_checked else []
        expected = run(source, "plain", *options)
        if seed % 4 == 1 and expected["statistics"]:  # No trace may overrun a limit.
            most = expected["statistics"][0]["warp_instructions"] * 8 // 9 - 5
            options = ["--max-instructions", str(most), "--jobs", "1"]
            expected = run(source, "plain", *options)
        for way in ["host", *options], ["generic", *options], ["avx2", *(options or ["-j", "3"])]:
            for name, value in run(source, *way).items():
                if value != expected[name]:
                    sys.exit(f"seed {seed}, in {source}: {' '.join(way)} differs in its {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
