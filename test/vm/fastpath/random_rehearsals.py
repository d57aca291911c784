# RUN: %python %s %t 0 40
"""A timed run that is rehearsed agrees with the plain model, in its results and its profile.

The programs are mostly free of races, so that their rehearsals are kept. Some have one race, or
print, fault or reach a limit, so that the launch has to go back. Whatever a thread reads goes into
its hash, r1, and decides its later addresses and branches, so a value read out of turn shows.
r0 is the thread's number in the grid, r2 and r3 count loops, and r4 to r11 are temporary.
"""
import os
import random
import subprocess
import sys
from pathlib import Path

MACHINES = [["toy"], ["h100", "--set", "sms=10"], ["a100", "--set", "sms=2"],
            ["toy", "--set", "sm.policy=round-robin", "--set", "sm.schedulers=3"]]
TABLE = 1 << 14
# Each has a suffix, its size in bytes, and a register for its value.
SIZES = [("", 4, "r5")] * 4 + [(".u8", 1, "r5"), (".i16", 2, "r5"), (".v2", 8, "r8"),
                               (".v4", 16, "r8")]


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.lines = []
        self.block = self.pick(32, 64, 64, 128, 256)
        self.blocks = self.pick(8, 13, 70 if self.block < 128 else 20)
        self.threads = self.block * self.blocks
        self.atomic = self.pick("add", "add", "max", "xor", "add.f32", "exch")
        self.is_endless = self.rng.random() < 0.1
        self.uses_atomics = self.rng.random() < 0.4

    def emit(self, *lines):
        self.lines.extend(lines)

    def pick(self, *choices):
        return self.rng.choice(choices)

    def index(self, count):
        """Sets r4 to a number below a power of two, which may or may not follow a pattern."""
        self.emit(self.pick("shr.u32 r4, r1, 9", f"mad r4, r0, {self.pick(1, 1, 2, 33)}, r2",
                            "mov r4, warpIdx"), f"and r4, r4, {count - 1}")

    def guard(self):
        if self.rng.random() < 0.7:
            return ""
        self.emit(self.pick("and r6, r1, 64", "set.lt r6, threadIdx.x, 40"))
        return "@r6 "

    def load(self, suffix, register, address):
        self.emit(f"{self.guard()}load{suffix} {register}, {address}",
                  f"mad r1, r1, 31, {register}")

    def store(self, suffix, register, address):
        self.emit(f"mov {register}, r1", f"{self.guard()}store{suffix} {address}, {register}")

    def read_table(self):
        suffix, size, register = self.pick(*SIZES)
        self.index(4 * TABLE // size)
        self.load(suffix, register, f"[table + r4*{size}]")

    def own_memory(self):
        suffix, _, register = self.pick(*SIZES)
        address = self.pick("[own + r0*16]", "[own + r0*16]", "[mine + threadIdx.x*16]",
                            "[sp - 16]")
        self.pick(self.load, self.store)(suffix, register, address)

    def stack_array(self):
        self.index(16)
        self.pick(self.load, self.store)("", "r5", "[sp + r4*4 - 64]")

    def two_spaces(self):
        self.emit("mad r4, r0, 16, own", "mad r5, threadIdx.x, 16, mine", "and r6, r1, 8",
                  "select r4, r6, r4, r5")
        self.pick(self.load, self.store)("", "r5", "[r4]")

    def exchange(self):
        self.emit("store [tile + threadIdx.x*4], r1", "barrier")
        self.index(self.block)
        self.load("", "r5", "[tile + r4*4]")
        self.emit("barrier")

    def count(self, atomic=None):
        self.index(64)
        array = self.pick("totals", "bins")
        self.emit("cvt.f32.u32 r5, r1", f"{self.guard()}atom.{atomic or self.atomic} r7, "
                  f"[{array} + r4*4], r5")
        if self.uses_atomics:
            self.emit(*["add r1, r1, 1"] * self.pick(0, 3), "mad r1, r1, 31, r7")

    def arithmetic(self):
        self.emit(self.pick("mad r1, r1, 1664525, r0", "shuffle.xor r5, r1, 3", "rem r5, r1, 77",
                            "call mix", "xor r1, r1, r5", "mul.f32 r5, r1, r1"))

    def mishap(self):
        kind = self.rng.randrange(11)
        if kind < 4:
            array, count = self.pick(("own", 256), ("mine", 4 * self.block), ("table", TABLE),
                                     ("tile", self.block), ("totals", 64), ("bins", 64))
            self.index(count)
            self.pick(self.load, self.store)("", "r5", f"[{array} + r4*4]")
        elif kind < 6:  # A load reads what the next warp's threads write.
            self.emit("xor r4, threadIdx.x, 32" if self.block > 32 else "mov r4, 0")
            self.load(*self.pick(("", "r5", "[mine + r4*16]"), (".u8", "r5", "[own + r4*16 + 1]")))
        elif kind == 6:
            self.count(self.pick("min", "add", "exch"))
        elif kind == 7:
            self.emit("mov.u64 r8, smClock", "mad r1, r1, 31, r8")
        else:
            self.emit(f"set.eq r6, r0, {self.rng.randrange(self.threads)}", "@r6 " + self.pick(
                'print "%u", r1', "trap", "store [table + 8], r1", "store [own - 4], r1"))

    def statements(self, count, depth, together):
        for _ in range(count):
            label, choice = f"L{len(self.lines)}", self.rng.random()
            if depth < 2 and choice < 0.1:
                self.emit(self.pick("and r6, r1, 128", "set.ge r6, threadIdx.x, 48"),
                          f"@r6 branch {label}")
                self.statements(self.rng.randint(1, 4), depth + 1, False)
                self.emit(f"{label}:", "nop")
            elif depth < 2 and choice < 0.2:
                counter, is_even = f"r{2 + depth}", self.rng.random() < 0.7
                trips = self.pick(2, 3, 30 if depth == 0 else 2)  # So many fill a recording.
                self.emit(f"mov {counter}, {trips}" if is_even else f"and {counter}, r1, 3",
                          f"{label}:")
                self.statements(self.rng.randint(1, 4), depth + 1, together and is_even)
                self.emit(f"sub {counter}, {counter}, 1", f"set.gt r6, {counter}, 0",
                          f"@r6 branch {label}")
            elif together and choice < 0.3:
                self.exchange()
            elif choice > 0.99:
                self.emit("and r6, r1, 255", '@!r6 print "%u\\n", r1')
            elif choice > 0.98:
                self.emit("set.eq r6, warpIdx, 1", "@r6 exit")
            else:
                self.pick(self.read_table, self.read_table, self.own_memory, self.own_memory,
                          self.stack_array, self.two_spaces, self.count, self.arithmetic,
                          self.arithmetic)()

    def program(self):
        self.emit(f".global u32 table[{TABLE}] = random(1)", ".global u32 totals[64]",
                  f".global u32 own[{4 * self.threads}] = random(2)",
                  f".global u32 hashes[{self.threads}]", ".shared u32 bins[64]",
                  f".shared u32 mine[{4 * self.block}] align 16", f".shared u32 tile[{self.block}]",
                  ".func mix", "mad r1, r1, 69069, 1", "ret", ".kernel k",
                  "mad r0, blockIdx.x, blockDim.x, threadIdx.x", "mul r1, r0, 0x1e3779b9")
        if self.blocks == 8 and self.rng.random() < 0.3:  # Whatever it prints then comes late.
            self.emit(f"mov r2, {600000 // self.block}", "wait:", "sub r2, r2, 1",
                      "@r2 branch wait")
        self.statements(self.rng.randint(4, 12), 0, True)
        if self.rng.random() < 0.5:
            self.mishap()
        if self.is_endless:
            self.emit("forever:")
            self.statements(self.rng.randint(1, 4), 1, True)
            self.emit("branch forever")
        self.statements(self.rng.randint(0, 8), 0, True)
        self.emit("barrier", "and r4, threadIdx.x, 63", "load r7, [bins + r4*4]", "add r1, r1, r7",
                  "store [hashes + r0*4], r1",
                  *[f".launch k<<<{self.blocks}, {self.block}>>>()"] * 2, ".print totals")
        return "\n".join(self.lines) + "\n"

    def options(self):
        # A rehearsal has time to wind down before a late limit, and not before an early one.
        late = self.pick(("instructions", 400000), ("cycles", 60000))
        name, most = late if self.is_endless else (late[0], self.rng.randrange(1, 9000))
        return [self.pick("run", "run", "profile"), "--machine", *self.pick(*MACHINES),
                *([f"--max-{name}={most}"] if self.is_endless or self.rng.random() < 0.1 else [])]


def run(source, options, cpu, jobs):
    files = {name: source.with_name(name + ".bin") for name in ("json", "own", "hashes", "page")}
    for path in files.values():
        path.write_bytes(b"")
    result = subprocess.run(
        ["simt", *options, source, "--quiet", "--jobs", jobs, "--json", files["json"],
         *(["--html", files["page"]] if options[0] == "profile" else []),
         *(f"--save={name}={files[name]}" for name in ("own", "hashes"))],
        env={**os.environ, "SIMT_CPU": cpu}, capture_output=True, text=True)
    if result.returncode not in (0, 3, 4):
        sys.exit(f"{source} did not run: {result.stderr}")
    return {"output": result.stdout, "errors": result.stderr,
            **{name: path.read_bytes() for name, path in files.items()}}


def main(folder, first, count):
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first, first + count):
        source, writer = folder / "program.s", Writer(seed)
        source.write_text(writer.program())
        options = writer.options()
        expected = run(source, options, "plain", "1")
        for way in ("host", "1"), ("generic" if seed % 2 else "avx2", "3"):
            for name, value in run(source, options, *way).items():
                if value != expected[name]:
                    sys.exit(f"seed {seed}, in {source}: {' '.join(way)} differs in its {name}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
