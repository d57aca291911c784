"""Runs a program of program_model.py one thread at a time, knowing nothing of masks or registers.

Reading a name, or a shared or local word, that nothing has written raises KeyError.
"""
import operator
from collections import namedtuple

from program_model import Address, Name

WORD = 0xffffffff
WARP = 32

# `printed` has, for each thread that printed, its lines in order.
Results = namedtuple("Results", "out total printed")


def signed(value):
    return value - (value >> 31 << 32)


def compare(relation, convert=int):
    return lambda a, b: int(relation(convert(a), convert(b)))


# Sources arrive unsigned, and a result is cut to its destination's width.
OPERATIONS = {
    "mov": int, "mov.i64": int,
    "add": operator.add, "add.i64": operator.add, "sub": operator.sub, "sub.i64": operator.sub,
    "mul": operator.mul, "mul.i64": operator.mul, "mul.wide.u32": operator.mul,
    "and": operator.and_, "or": operator.or_, "xor": operator.xor, "xor.i64": operator.xor,
    "mad": lambda a, b, c: a * b + c, "mad.i64": lambda a, b, c: a * b + c,
    "rem.u32": operator.mod,
    "min": lambda a, b: min(a, b, key=signed), "max.u32": max,
    "shl": lambda a, count: a << min(count, 32), "shr.u32": lambda a, count: a >> min(count, 32),
    "popc": lambda a: bin(a).count("1"),
    "select": lambda condition, a, b: a if condition else b,
    "cvt.i64.i32": signed,
    "set.lt": compare(operator.lt, signed), "set.ge.u32": compare(operator.ge),
    "set.gt.u64": compare(operator.gt),
}


class Exit(Exception):
    pass


class Thread:
    def __init__(self, machine, block, index, shared):
        self.machine, self.index, self.shared = machine, index, shared
        self.specials = {"threadIdx.x": index, "blockIdx.x": block, "laneIdx": index % WARP,
                         "blockDim.x": machine.program.threads}
        self.id = block * machine.program.threads + index

    def read(self, frame, source):
        if isinstance(source, Name):
            value = frame[source.name, source.first]
            for word in range(1, source.words):
                value |= frame[source.name, source.first + word] << 32 * word
            return value
        if isinstance(source, int):
            return source
        # Any other symbol's address is only ever copied, so its name can stand for it.
        return self.specials.get(source, source)

    @staticmethod
    def write(frame, dest, value):
        if isinstance(value, str):
            frame[dest.name, dest.first] = value
            return
        for word in range(dest.words):
            frame[dest.name, dest.first + word] = value >> 32 * word & WORD

    def locate(self, frame, address: Address):
        """The words of the array that an address is in, and the index of the first."""
        symbol, offset = address.symbol, 0
        if address.base:
            base = self.read(frame, address.base)
            symbol, offset = (symbol, base) if symbol else (base, 0)
        if address.index:
            offset += self.read(frame, address.index) * address.scale
        if symbol == "scratch":
            return frame.setdefault("scratch", {}), offset // 4
        return self.shared if symbol == "exchange" else self.machine.globals[symbol], offset // 4

    def access(self, frame, mnemonic, dest, sources):
        memory, at = self.locate(frame, sources[0])
        if mnemonic.startswith("load"):
            self.write(frame, dest, sum(memory[at + i] << 32 * i for i in range(dest.words)))
        elif mnemonic == "atom.add":  # The old value depends on the order, so it stays unset.
            memory[at] = memory[at] + self.read(frame, sources[1]) & WORD
        else:
            for i in range(sources[1].words):
                memory[at + i] = self.read(frame, sources[1].part(i))

    def call(self, function, arguments):
        """A generator that pauses at each barrier, vote and shuffle."""
        frame, labels, at = {}, self.machine.labels[function.name], 0
        for parameter, argument in zip(function.parameters, arguments):
            self.write(frame, parameter, argument)
        while at < len(function.code):
            mnemonic, dest, sources, guard = function.code[at]
            at += 1
            if mnemonic == "label" or guard and bool(self.read(frame, guard.name)) == guard.negated:
                continue
            if mnemonic.startswith(("load", "store", "atom")):
                self.access(frame, mnemonic, dest, sources)
                continue
            values = [self.read(frame, source) for source in sources]
            if mnemonic in OPERATIONS:
                copies = mnemonic == "mov"
                self.write(frame, dest, values[0] if copies else OPERATIONS[mnemonic](*values))
            elif mnemonic == "branch":
                at = labels[values[0]]
            elif mnemonic == "switch":
                at = labels[values[1 + values[0]]]
            elif mnemonic == "call":
                result = yield from self.call(self.machine.functions[values[0]], values[1:])
                if dest:
                    self.write(frame, dest, result)
            elif mnemonic == "ret":
                return values[0]
            elif mnemonic == "exit":
                raise Exit
            elif mnemonic == "print":
                self.machine.printed.setdefault(self.id, []).append(" ".join(map(str, values[1:])))
            else:
                result = yield mnemonic, values
                if dest:
                    self.write(frame, dest, result)

    def run(self):
        try:
            yield from self.call(self.machine.program.functions[0], [])
        except Exit:
            pass


def answer(index, waiting):
    """What a thread gets from the instruction at which all the block's threads are waiting."""
    mnemonic, values = waiting[index]
    first = index - index % WARP
    if mnemonic == "vote.ballot":
        return sum(1 << lane for lane in range(WARP)
                   if first + lane in waiting and waiting[first + lane][1][0])
    if mnemonic == "shuffle.xor":
        return waiting[index ^ values[1]][1][0]
    assert mnemonic == "barrier", mnemonic
    return None


class Machine:
    def __init__(self, program):
        self.program, self.printed = program, {}
        self.functions = {function.name: function for function in program.functions}
        self.labels = {function.name: {instruction.sources[0]: at
                                       for at, instruction in enumerate(function.code)
                                       if instruction.mnemonic == "label"}
                       for function in program.functions}
        self.globals = {"out": [0] * program.out_words, "total": [0], "table": program.table}

    def run_block(self, block):
        shared = {}
        threads = [Thread(self, block, index, shared).run()
                   for index in range(self.program.threads)]
        answers = dict.fromkeys(range(len(threads)))
        while answers:
            waiting = {}
            for index, value in answers.items():
                try:
                    waiting[index] = threads[index].send(value)
                except StopIteration:
                    pass
            answers = {index: answer(index, waiting) for index in waiting}


def evaluate(program):
    machine = Machine(program)
    for block in range(program.blocks):
        machine.run_block(block)
    return Results(machine.globals["out"], machine.globals["total"][0], machine.printed)
