"""Seeded random programs that end, have no races and never use a value that nothing wrote.

    program = generate(seed, live=200)
    expected = thread_evaluator.evaluate(program)
    actual = run(program, folder, "--fast")

`python3 random_programs.py SEED [LIVE [named|numbered|mixed]]` prints one.
"""
import os
import random
import struct
import subprocess
import sys
from itertools import count

from program_model import SCRATCH_WORDS, Address, Function, Guard, Instruction, Name, Program
from thread_evaluator import WARP, Results

ROW_WORDS = 8  # Each thread writes only its own row of `out`.
TABLE_WORDS = 64
MAX_NESTING = 4


class Builder:
    """Writes one function. Its variables are set at the top and all go into its result."""

    def __init__(self, rng, function, callees):
        self.rng, self.function, self.callees = rng, function, callees
        self.serial = count()
        self.variables = {1: [], 2: [], 4: []}
        self.temporaries = 0
        self.loops = []  # For each enclosing loop, the labels for `continue` and `break`.
        self.nesting = 0
        self.budget = 0

    def emit(self, mnemonic, dest=None, *sources, guard=None):
        self.function.code.append(Instruction(mnemonic, dest, sources, guard))
        return dest

    def do(self, mnemonic, *sources, guard=None):
        self.emit(mnemonic, None, *sources, guard=guard)

    def labels(self, number):
        return [f"L{next(self.serial)}" for _ in range(number)]

    def chance(self, probability):
        return self.rng.random() < probability

    def temporary(self, words=1):
        """Numbered functions have few registers, so theirs are used again by the next statement."""
        self.temporaries += 1
        reused = self.function.numbered or self.chance(0.2)
        return Name(f"t{words}.{self.temporaries}" if reused else f"u{next(self.serial)}", words)

    def variable(self, words=1):
        """A whole variable or part of a wider one."""
        wide = self.rng.choice([width for width in (1, 1, 1, 2, 2, 4) if width >= words])
        name = self.rng.choice(self.variables[wide])
        return name if wide == words else name.part(self.rng.randrange(0, wide, words), words)

    def source(self, words=1):
        if self.chance(0.8):
            return self.variable(words)
        return self.rng.getrandbits(32 * words - 1)

    def small(self, limit):
        """A temporary that is below `limit` and differs between threads."""
        mixed = self.emit("add", self.temporary(), self.variable(), "threadIdx.x")
        return self.emit("rem.u32", self.temporary(), mixed, limit)

    def condition(self):
        if self.chance(0.5):
            return Guard(self.small(self.rng.choice([2, 3])), self.chance(0.5))
        mnemonic, words = self.rng.choice([("set.lt", 1), ("set.ge.u32", 1), ("set.gt.u64", 2)])
        test = self.emit(mnemonic, self.temporary(), self.variable(words), self.source(words))
        return Guard(test, self.chance(0.5))

    def rarely(self):
        return Guard(self.small(self.rng.choice([5, 11])), True)

    def sometimes(self):
        """Nothing, a guard of its own, or a long-lived one that may be spilled or overwritten."""
        if self.chance(0.65):
            return None
        return self.condition() if self.chance(0.7) else Guard(self.variable(), self.chance(0.2))

    def absorb(self, value, guard=None):
        """Makes the result depend on a value."""
        for word in range(value.words):
            part = value.part(word) if value.words > 1 else value
            self.emit("mad", Name("sum", 1), Name("sum", 1), 31, part, guard=guard)

    # Statements.

    def arithmetic(self):
        mnemonic, words, *sources = self.rng.choice([
            ("add", 1, 1, 1), ("sub", 1, 1, 1), ("xor", 1, 1, 1), ("mad", 1, 1, 1, 1),
            ("mul", 1, 1, 1), ("or", 1, 1, 1), ("min", 1, 1, 1), ("max.u32", 1, 1, 1),
            ("select", 1, 1, 1, 1), ("popc", 1, 1), ("mov", 1, 1), ("mov.i64", 2, 2),
            ("add.i64", 2, 2, 2), ("sub.i64", 2, 2, 2), ("xor.i64", 2, 2, 2),
            ("mad.i64", 2, 2, 2, 2), ("mul.wide.u32", 2, 1, 1), ("cvt.i64.i32", 2, 1)])
        dest = self.emit(mnemonic, self.variable(words), *map(self.source, sources),
                         guard=self.sometimes())
        self.absorb(dest)

    def copies(self):
        """A swap, or an update through a chain of movs, as a compiler leaves them."""
        words = self.rng.choice([1, 1, 2])
        suffix = ".i64" if words == 2 else ""
        a, b = self.variable(words), self.variable(words)
        held = self.emit("mov" + suffix, self.temporary(words), a)
        if self.chance(0.5):
            self.emit("mov" + suffix, a, b)
            self.emit("mov" + suffix, b, held, guard=self.sometimes())
        else:
            self.emit("mov" + suffix, a, self.emit("add" + suffix, self.temporary(words), held, b))

    def vector(self):
        quad = self.emit("load.v4", self.temporary(4),
                         Address("table", self.small(TABLE_WORDS // 4), 16))
        word = self.emit("xor", self.temporary(), self.variable(), quad.part(self.rng.randrange(4)))
        self.emit("mov", quad.part(self.rng.randrange(4)), word)
        self.emit("mov.i64", self.variable(2), quad.part(self.rng.choice([0, 2]), 2))
        self.emit("load.v4", self.variable(4), Address("table", self.small(8), 16),
                  guard=self.sometimes())

    def guarded_temporary(self):
        """A temporary that is written only under guards."""
        guard, value = self.condition(), self.temporary()
        self.emit("add", value, self.variable(), 1, guard=guard)
        self.arithmetic()
        if self.chance(0.5):
            self.emit("mov", value, self.source(), guard=Guard(guard.name, not guard.negated))
            guard = None
        if self.chance(0.3):
            self.block()
        self.absorb(value, guard)

    def local_array(self):
        if not self.function.has_scratch:
            return
        self.do("store", Address("scratch", self.small(SCRATCH_WORDS)), self.variable(),
                guard=self.sometimes())
        pointer = self.emit("mov", self.temporary(), "scratch")
        offset = self.emit("shl", self.temporary(), self.small(2), 4)
        for address in Address(None, self.small(4), 8, pointer), \
                Address("scratch", self.small(2), 8, offset), Address("scratch", base=offset):
            self.absorb(self.emit("load.i64", self.temporary(2), address))

    def count_globally(self):
        self.emit("atom.add", self.temporary(), Address("total"), self.variable(),
                  guard=self.sometimes())

    def report(self):
        values = [self.variable() for _ in range(self.rng.choice([1, 3, 12]))]
        row = self.emit("mad", self.temporary(), "blockIdx.x", "blockDim.x", "threadIdx.x")
        self.do("print", '"%u' + " %u" * len(values) + '\\n"', row, *values, guard=self.rarely())

    def if_else(self):
        otherwise, end = self.labels(2)
        result = self.temporary()
        self.do("branch", otherwise, guard=self.condition())
        self.block()
        if self.chance(0.4):
            self.do("label", otherwise)
            return
        self.emit("mov", result, self.source())
        self.do("branch", end)
        self.do("label", otherwise)
        self.emit("add", result, self.variable(), 3)
        self.block()
        self.do("label", end)
        self.absorb(result)

    def loop(self):
        if len(self.loops) == 2:
            return
        top, again, end = self.labels(3)
        left = self.small(4)
        self.do("label", top)
        self.do("branch", end, guard=Guard(left, True))
        self.loops.append((again, end))
        self.block()
        self.loops.pop()
        self.do("label", again)
        self.emit("sub", left, left, 1)
        self.do("branch", top, guard=Guard(left) if self.chance(0.5) else None)
        self.do("label", end)

    def tangled_loop(self):
        """A loop with two ways in, which no nesting of ifs and whiles can express."""
        if len(self.loops) == 2:
            return
        first, second, end = self.labels(3)
        left = self.emit("add", self.temporary(), self.small(2), 1)
        self.do("branch", second, guard=self.condition())
        self.loops.append((end, end))
        self.do("label", first)
        self.block()
        self.do("label", second)
        self.block()
        self.loops.pop()
        self.emit("sub", left, left, 1)
        self.do("branch", first, guard=Guard(left))
        self.do("label", end)

    def jump_out(self):
        if self.loops:
            self.do("branch", self.rng.choice(self.rng.choice(self.loops)), guard=self.condition())

    def switch(self):
        *arms, end = self.labels(self.rng.randint(3, 5))
        listed = self.rng.choices(arms + [end], k=self.rng.randint(2, 6))
        self.do("switch", self.small(len(listed)), *listed, guard=self.sometimes())
        for arm in arms:
            self.do("label", arm)
            self.block()
            if self.chance(0.7):
                self.do("branch", end)
        self.do("label", end)

    def leave_early(self):
        guard = self.rarely()
        if self.chance(0.5):
            self.leave(guard)
            return
        stay, = self.labels(1)
        self.do("branch", stay, guard=Guard(guard.name, False))
        self.arithmetic()
        self.leave(None)
        self.do("label", stay)

    def call_to(self, callee, target, depth, guard):
        """Half the arguments are made for the call, so that they are in r0 to r15 in any order."""
        def variable(words):
            # Through a pointer there is no signature to say that `%quad[2]` means two words.
            if words == 2 and isinstance(target, Name):
                return self.rng.choice(self.variables[2])
            return self.variable(words)

        arguments = []
        for parameter in callee.parameters[1:]:
            argument = variable(parameter.words)
            if parameter.words == 1 and self.chance(0.6):
                argument = self.rng.choice([7, self.emit("add", self.temporary(), argument, 1)])
            arguments.append(argument)
        dest = variable(callee.result_words) if self.chance(0.8) else None
        self.emit("call", dest, target, depth, *arguments, guard=guard)
        if dest:
            self.absorb(dest)

    def call(self):
        if not self.callees or len(self.loops) == 2:
            return
        twins = self.rng.choice(self.callees)
        target = self.rng.choice(twins).name
        if self.chance(0.4):
            target = self.emit("select", self.temporary(), self.small(2), *(f.name for f in twins))
        self.call_to(twins[0], target, self.small(3), self.sometimes())

    def statements(self):
        simple = [self.arithmetic] * 4 + [self.copies] * 2 + [
            self.vector, self.guarded_temporary, self.local_array, self.count_globally,
            self.report, self.jump_out, self.jump_out, self.leave_early, self.call]
        nested = [self.if_else] * 3 + [self.loop] * 2 + [self.tangled_loop, self.switch]
        return simple + nested if self.nesting < MAX_NESTING else simple

    def statement(self):
        self.budget -= 1
        held = self.temporaries
        self.rng.choice(self.statements())()
        self.temporaries = held

    def block(self):
        self.nesting += 1
        for _ in range(self.rng.randint(1, 3)):
            if self.budget > 0:
                self.statement()
        self.nesting -= 1

    def declare(self, live, seed):
        """Sets variables until `live` words of them are live, with some of each width."""
        self.emit("mov", Name("sum", 1), seed)
        widths = [1, 2, 4]
        while sum(widths) < live:
            widths.append(self.rng.choice([1] * 12 + [2, 2, 4]))
        for i, words in enumerate(widths):
            name = Name(f"v{i}", words)
            self.variables[words].append(name)
            if words == 1:
                self.emit("mad", name, seed, self.rng.getrandbits(31), i)
            elif words == 2:
                self.emit("mul.wide.u32", name, seed, self.rng.getrandbits(31))
            else:
                index = self.emit("rem.u32", Name("index", 1), seed, self.rng.randint(2, 16))
                self.emit("load.v4", name, Address("table", index, 16))
        if self.function.has_scratch:
            for half in range(SCRATCH_WORDS // 4):
                index = self.emit("mov", Name("index", 1), half)
                self.do("store.v4", Address("scratch", index, 16), self.variable(4))

    def finish(self):
        for names in self.variables.values():
            for name in names:
                self.absorb(name)
        self.leave(None)


class FunctionBuilder(Builder):
    def leave(self, guard):
        result = Name("sum", 1)
        if self.function.result_words == 2:
            result = self.emit("mul.wide.u32", self.temporary(2), result, 0x12345677)
        self.do("ret", result, guard=guard)

    def build(self, live, size):
        depth, *others = self.function.parameters
        self.declare(live, others[0] if others and others[0].words == 1 else depth)
        for parameter in others:
            if self.chance(0.9):
                self.variables[parameter.words].append(parameter)
        self.budget = size
        while self.budget > 0:
            self.statement()
        if self.chance(0.5):
            deeper = self.emit("sub", self.temporary(), depth, 1)
            self.call_to(self.function, self.function.name, deeper, Guard(depth))
        self.finish()


class KernelBuilder(Builder):
    def __init__(self, rng, function, callees, threads):
        super().__init__(rng, function, callees)
        self.threads = threads
        # A shuffle from a lane that is missing or has exited would be a finding for the checker.
        self.shuffles = threads % WARP == 0 and self.chance(0.5)

    def leave(self, guard):
        self.do("store", Address("out", base=Name("row", 1)), Name("sum", 1), guard=guard)
        self.do("exit", guard=guard)

    def leave_early(self):
        if not self.shuffles:
            super().leave_early()

    def store_quad(self):
        index = self.emit("mov", self.temporary(), 1)
        self.do("store.v4", Address("out", index, 16, Name("row", 1)), self.variable(4),
                guard=self.sometimes())

    def exchange(self):
        """Threads trade values, once or in a loop that they all go round equally often."""
        top, = self.labels(1)
        left = self.emit("mov", self.temporary(), self.rng.randint(1, 2))
        self.do("label", top)
        self.do("store", Address("exchange", Name("me", 1)), self.variable())
        self.do("barrier")
        self.absorb(self.emit("load", self.temporary(),
                              Address("exchange", self.small(self.threads))))
        self.do("barrier")
        self.absorb(self.emit("vote.ballot", self.temporary(), self.small(2)))
        if self.shuffles:
            self.emit("shuffle.xor", self.variable(), self.variable(), self.rng.randrange(WARP))
        self.block()
        self.emit("sub", left, left, 1)
        self.do("branch", top, guard=Guard(left))

    def statements(self):
        uniform = [self.exchange] * 2 if self.nesting == 0 else []
        return super().statements() + [self.store_quad, self.call] + uniform

    def build(self, live, size):
        me = self.emit("mov", Name("me", 1), "threadIdx.x")
        self.do("store", Address("exchange", me), me)
        thread = self.emit("mad", Name("thread", 1), "blockIdx.x", "blockDim.x", me)
        self.emit("mul", Name("row", 1), thread, 4 * ROW_WORDS)
        self.declare(live, thread)
        self.budget = size
        while self.budget > 0:
            self.statement()
        self.finish()
        if self.chance(0.5):
            self.function.code.pop()  # The last exit, since a thread may just run off the end.


def generate(seed, live=12, registers="mixed", size=30, calls=True):
    """`live` is about how many words the kernel keeps live, and `size` counts its statements.

    `registers` is "named", "numbered", or "mixed" to choose for each function.
    """
    rng = random.Random(seed)

    def new_function(name, *signature):
        numbered = registers == "numbered" or registers == "mixed" and rng.random() < 0.4
        return Function(name, numbered, *signature, has_scratch=not numbered and rng.random() < 0.4)

    # Functions come in twins with one signature, so that a call through a pointer can diverge.
    callees = []
    for pair in range(rng.randint(1, 2) if calls else 0):
        widths = [1] + [rng.choice([1, 1, 2]) for _ in range(rng.choice([0, 2, 6, 11]))]
        signature = [Name(f"p{i}", words) for i, words in enumerate(widths)], rng.choice([1, 2])
        twins = [new_function(f"f{pair}{letter}", *signature) for letter in "ab"]
        for function in twins:
            FunctionBuilder(rng, function, list(callees)).build(
                rng.choice([7, 7, min(live, 24)]), size // 5)
        callees.append(twins)
    blocks, threads = rng.choice([(1, 32), (1, 64), (2, 19), (1, 45), (2, 32)])
    kernel = new_function("test")
    KernelBuilder(rng, kernel, callees, threads).build(live, size)
    table = [rng.getrandbits(32) for _ in range(TABLE_WORDS)]
    functions = [kernel] + [function for twins in callees for function in twins]
    return Program(functions, blocks, threads, blocks * threads * ROW_WORDS, table)


def run(program, folder, *options, environment=None):
    """Runs it with `simt run`, leaving it in folder/program.s. Raises unless the status is 0."""
    os.makedirs(folder, exist_ok=True)
    source, out, total = (os.path.join(folder, name) for name in ("program.s", "out.bin", "t.bin"))
    with open(source, "w") as file:
        file.write(program.text())
    command = ["simt", "run", source, "--save", f"out={out}", "--save", f"total={total}", *options]
    done = subprocess.run(command, capture_output=True, text=True,
                          env={**os.environ, **(environment or {})})
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(command)} gave status {done.returncode}:\n{done.stderr}")
    printed = {}
    for line in done.stdout.splitlines():
        printed.setdefault(int(line.split()[0]), []).append(line)
    return Results(read_words(out), read_words(total)[0], printed)


def read_words(path):
    with open(path, "rb") as file:
        return [word for word, in struct.iter_unpack("<I", file.read())]


if __name__ == "__main__":
    print(generate(*(int(word) if word.isdigit() else word for word in sys.argv[1:])).text())
