"""Programs as Python data, and their text with named or with numbered registers.

random_programs.py makes them and thread_evaluator.py runs them. A source is a Name, a number, or
a string that spells a read-only register or a symbol.
"""
from collections import namedtuple
from dataclasses import dataclass, field

ARGUMENT_REGISTERS = 8
FIRST_KEPT_REGISTER = 16
SCRATCH_WORDS = 8  # The size of each function's .local array.


class Name(namedtuple("Name", "name words first whole", defaults=(0, True))):
    """A %name, or `words` words of it from word `first`."""

    def part(self, first, words=1):
        return Name(self.name, words, self.first + first, False)


Address = namedtuple("Address", "symbol index scale base", defaults=(None, 4, None))
Guard = namedtuple("Guard", "name negated", defaults=(False,))
# `mnemonic` has its suffixes. A label is the mnemonic "label" with its name as the one source.
Instruction = namedtuple("Instruction", "mnemonic dest sources guard")


@dataclass
class Function:
    name: str
    numbered: bool
    parameters: list = field(default_factory=list)
    result_words: int = 0
    has_scratch: bool = False
    code: list = field(default_factory=list)


@dataclass
class Program:
    """functions[0] is the kernel. It leaves its results in the globals `out` and `total`."""
    functions: list
    blocks: int
    threads: int
    out_words: int
    table: list

    def text(self):
        lines = [f".global u32 out[{self.out_words}]", ".global u32 total",
                 f".global u32 table[] = {{{', '.join(map(str, self.table))}}}",
                 f".shared u32 exchange[{self.threads}]"]
        for function in self.functions:
            writer = NumberedWriter if function.numbered else NamedWriter
            lines += writer(function, function is self.functions[0]).write()
        lines.append(f".launch {self.functions[0].name}<<<{self.blocks}, {self.threads}>>>()")
        return "\n".join(lines) + "\n"


def type_of(words):
    return "i64" if words == 2 else "i32"


def words_of(source):
    return source.words if isinstance(source, Name) else 1


def argument_words(arguments):
    """The word at which each argument starts: r0 to r7, then the stack."""
    starts, word = [], 0
    for argument in arguments:
        word += word % words_of(argument)
        starts.append(word)
        word += words_of(argument)
    return starts


class NamedWriter:
    def __init__(self, function, is_kernel):
        self.function, self.is_kernel, self.lines = function, is_kernel, []

    def name(self, name):
        return f"%{name.name}" if name.whole else f"%{name.name}[{name.first}]"

    def operand(self, source):
        if isinstance(source, Name):
            return self.name(source)
        if isinstance(source, Address):
            terms = [source.symbol, source.base and self.name(source.base),
                     source.index and f"{self.name(source.index)}*{source.scale}"]
            return f"[{' + '.join(filter(None, terms))}]"
        return str(source)

    def put(self, mnemonic, *operands, guard=None):
        prefix = f"@{'!' * guard.negated}{self.name(guard.name)} " if guard else ""
        self.lines.append(f"    {prefix}{mnemonic} {', '.join(map(self.operand, operands))}")

    def signature(self, parameters):
        if self.is_kernel:
            return f".kernel {self.function.name}()"
        return (f".func {self.function.name}({', '.join(parameters)})"
                f" -> {type_of(self.function.result_words)}")

    def start(self):
        self.lines.append(self.signature(
            f"{type_of(name.words)} %{name.name}" for name in self.function.parameters))
        if self.function.has_scratch:
            self.lines.append(f"    .local u32 scratch[{SCRATCH_WORDS}]")

    def call(self, dest, target, arguments, guard):
        call = f"{self.operand(target)}({', '.join(map(self.operand, arguments))})"
        self.put("call", *filter(None, [dest, call]), guard=guard)

    def ret(self, value, guard):
        self.put("ret", value, guard=guard)

    def write(self):
        self.start()
        for mnemonic, dest, sources, guard in self.function.code:
            if mnemonic == "label":
                self.lines.append(f"{sources[0]}:")
            elif mnemonic == "call":
                self.call(dest, sources[0], sources[1:], guard)
            elif mnemonic == "ret":
                self.ret(sources[0], guard)
            else:
                self.put(mnemonic, *([dest] if dest else []), *sources, guard=guard)
        return self.lines


class NumberedWriter(NamedWriter):
    """Gives every name its own registers from r16 up, and follows the convention the slow way.

    Its frames are no multiple of 8 unless they must be, so callees meet an sp that is not aligned.
    """

    def __init__(self, function, is_kernel):
        super().__init__(function, is_kernel)
        widths = {name.name: name.words for name in function.parameters}
        for instruction in function.code:
            dest = instruction.dest
            if dest:
                widths[dest.name] = max(widths.get(dest.name, 0), dest.first + dest.words)
        self.registers, self.end = {}, FIRST_KEPT_REGISTER
        for name in sorted(widths, key=widths.get, reverse=True):
            self.registers[name] = self.end
            self.end += widths[name]
        self.saved = [] if is_kernel else range(FIRST_KEPT_REGISTER, self.end)
        self.frame = 4 * (len(self.saved) | 1)

    def name(self, name):
        return f"r{self.registers[name.name] + name.first}"

    def start(self):
        parameters = self.function.parameters
        self.lines.append(self.signature(type_of(name.words) for name in parameters))
        self.put("sub", "sp", "sp", self.frame)
        for i, register in enumerate(self.saved):
            self.put("store", f"[sp + {4 * i}]", f"r{register}")
        for name, word in zip(parameters, argument_words(parameters)):
            suffix = type_of(name.words)
            if word < ARGUMENT_REGISTERS:
                self.put(f"mov.{suffix}", name, f"r{word}")
            else:
                offset = self.frame + 4 * (word - ARGUMENT_REGISTERS)
                self.put(f"load.{suffix}", name, f"[sp + {offset}]")

    def call(self, dest, target, arguments, guard):
        starts = argument_words(arguments)
        pushes = starts[-1] >= ARGUMENT_REGISTERS
        if pushes:
            old_sp = f"[sp + {4 * (starts[-1] + 2 - ARGUMENT_REGISTERS)}]"
            self.put("mov", "r0", "sp")
            self.put("sub", "sp", "sp", 4 * (starts[-1] + 3 - ARGUMENT_REGISTERS))
            self.put("and", "sp", "sp", -8)
            self.put("store", old_sp, "r0")
        for argument, word in zip(arguments, starts):
            suffix = type_of(words_of(argument))
            if word < ARGUMENT_REGISTERS:
                self.put(f"mov.{suffix}", f"r{word}", argument)
            else:
                self.put(f"store.{suffix}", f"[sp + {4 * (word - ARGUMENT_REGISTERS)}]", argument)
        self.put("call", target, guard=guard)
        if pushes:
            self.put("load", "sp", old_sp)
        if dest:
            self.put(f"mov.{type_of(dest.words)}", dest, "r0", guard=guard)

    def ret(self, value, guard):
        skip = f"stay{len(self.lines)}"
        if guard:
            self.put("branch", skip, guard=Guard(guard.name, not guard.negated))
        self.put(f"mov.{type_of(self.function.result_words)}", "r0", value)
        for i, register in enumerate(self.saved):
            self.put("load", f"r{register}", f"[sp + {4 * i}]")
        self.put("add", "sp", "sp", self.frame)
        self.put("ret")
        if guard:
            self.lines.append(f"{skip}:")
