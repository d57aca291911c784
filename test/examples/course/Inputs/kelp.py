"""Runs Kelp programs by translating them to Python. It follows examples/course/kelp.md, and shares
nothing with the compiler or with simt."""
import itertools
import math
import operator
import re
import struct
import sys

TOKEN = re.compile(r"//.*|((?:threadIdx|blockIdx|blockDim|gridDim)\.[xyz]"
                   r"|\d+\.\d+(?:[eE][-+]?\d+)?|\w+|[-+*/<>=!]=|<<|>>|&&|\|\||\S)")
LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
PRECEDENCE = {op: level for level, ops in enumerate(LEVELS) for op in ops.split()}
F32 = struct.Struct("f")


def fit(value):
    """Wraps an int to 32 bits, or rounds a float to f32."""
    if isinstance(value, float):
        return F32.unpack(F32.pack(value))[0]
    return (value + 2**31) % 2**32 - 2**31


def divide(a, b):
    if isinstance(a, float):
        return a / b
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def checked(index):
    """Python would count a negative index from the end."""
    assert index >= 0, index
    return index


def update(array, index, value, op):
    array[index] = fit(OPERATORS[op](array[index], value)) if op else value


OPERATORS = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": divide,
    "%": lambda a, b: a - b * divide(a, b), "&": operator.and_, "|": operator.or_,
    "^": operator.xor, "<<": lambda a, b: a << b if 0 <= b < 32 else 0,
    ">>": lambda a, b: a >> (b if 0 <= b < 32 else 31), "==": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}


class Translator:
    """A kernel becomes a generator that yields at each barrier. Every function takes its thread's
    position as a first argument."""

    def __init__(self, source):
        self.tokens = [token for token in TOKEN.findall(source) if token][::-1]
        self.lines, self.shared, self.scopes, self.serial = [], [], [{}], itertools.count()
        self.steps = []
        while self.tokens:
            self.top_level()

    def take(self, wanted=None):
        token = self.tokens.pop()
        assert wanted in (None, token), (wanted, token)
        return token

    def skip(self, token):
        return self.tokens[-1] == token and self.take()

    def write(self, depth, line):
        self.lines.append("    " * depth + line)

    def declare(self, name):
        self.scopes[-1][name] = f"local{next(self.serial)}"
        return self.scopes[-1][name]

    def look_up(self, name):
        return next((scope[name] for scope in self.scopes[::-1] if name in scope), f"top_{name}")

    def listed(self, item):
        """Reads up to a closing parenthesis."""
        items = []
        while not self.skip(")"):
            items.append(item())
            self.skip(",")
        return items

    def parameter(self):
        self.take()
        name = self.declare(self.take())
        if self.skip("["):
            self.take("]")
        return name

    def top_level(self):
        word = self.take()
        if word == "const":
            name, _ = self.take(), self.take("=")
            self.write(0, f"top_{name} = {self.expression()}")
            self.take(";")
        elif word == "shared":
            _, name = self.take(), self.take()
            self.shared.append((f"top_{name}", self.index()))
            self.take(";")
        else:
            name, _ = self.take(), self.take("(")
            self.scopes.append({})
            self.write(0, f"def top_{name}(place, {', '.join(self.listed(self.parameter))}):")
            self.statement(1)
            if word == "kernel":
                self.write(1, "yield")
            self.scopes.pop()

    def condition(self):
        self.take("(")
        return self.expression(")")

    def statement(self, depth):
        self.write(depth, "pass")
        if self.skip("{"):
            self.scopes.append({})
            while not self.skip("}"):
                self.statement(depth)
            self.scopes.pop()
        elif self.skip("if"):
            self.write(depth, f"if {self.condition()}:")
            self.statement(depth + 1)
            if self.skip("else"):
                self.write(depth, "else:")
                self.statement(depth + 1)
        elif self.skip("while"):
            self.loop(depth, self.condition(), "pass")
        elif self.skip("for"):
            self.take("(")
            self.scopes.append({})
            self.write(depth, self.simple(";"))
            self.loop(depth, self.expression(";"), self.simple(")"))
            self.scopes.pop()
        else:
            self.write(depth, self.simple(";"))

    def loop(self, depth, condition, step):
        self.write(depth, f"while {condition}:")
        self.steps.append(step)
        self.statement(depth + 1)
        self.write(depth + 1, self.steps.pop())

    def simple(self, end):
        word = self.take()
        if word in ("break", "continue", "barrier"):
            self.take(end)
            return f"{self.steps[-1]}; continue" if word == "continue" else \
                word.replace("barrier", "yield")
        if word == "return":
            return "return" if self.skip(end) else f"return {self.expression(end)}"
        if word in ("int", "float"):
            name = self.take()
            if self.skip("="):
                value = self.expression(end)
            else:
                value, _ = f"[None] * {self.index()}", self.take(end)
            return f"{self.declare(name)} = {value}"
        if self.tokens[-1] == "(":
            self.tokens.append(word)
            return self.expression(end)
        name = self.look_up(self.take() if word == "atomic" else word)
        index = self.index() if self.tokens[-1] == "[" else None
        op, value = self.take()[:-1], self.expression(end)
        if index:
            return f"update({name}, {index}, {value}, {op!r})"
        return f"{name} = {self.apply(op, name, value) if op else value}"

    def index(self):
        self.take("[")
        return f"checked({self.expression(']')})"

    def apply(self, op, left, right):
        if op in ("&&", "||"):
            return f"(1 if {left} {'and' if op == '&&' else 'or'} {right} else 0)"
        return f"fit(OPERATORS[{op!r}]({left}, {right}))"

    def expression(self, end=None):
        value = self.binary(0)
        if self.skip("?"):
            yes = self.expression(":")
            value = f"({yes} if {value} else {self.expression()})"
        if end:
            self.take(end)
        return value

    def binary(self, level):
        left = self.unary()
        while PRECEDENCE.get(self.tokens[-1], -1) >= level:
            op = self.take()
            left = self.apply(op, left, self.binary(PRECEDENCE[op] + 1))
        return left

    def unary(self):
        word = self.take()
        if word in ("-", "~", "!"):
            return f"fit({word.replace('!', 'not ')}{self.unary()})"
        if word == "(":
            return self.expression(")")
        if word[0].isdigit():
            return f"({fit(float(word) if '.' in word else int(word, 16 if 'x' in word else 10))})"
        if "." in word:
            return f"place[{word!r}]"
        if self.skip("("):
            arguments = ", ".join(self.listed(self.expression))
            if word in ("int", "float", "abs", "sqrt", "min", "max"):
                return f"fit({word}({arguments}))"
            return f"top_{word}(place, {arguments})"
        return self.look_up(word) + (f"[{self.index()}]" if self.tokens[-1] == "[" else "")


def positions(name, shape):
    return [{f"{name}.x": x, f"{name}.y": y, f"{name}.z": z}
            for z in range(shape[2]) for y in range(shape[1]) for x in range(shape[0])]


def built_in(words):
    return {"top_read_int": lambda place: int(words.pop(0)),
            "top_read_float": lambda place: fit(float(words.pop(0))),
            "top_end_of_input": lambda place: int(not words),
            "top_print": lambda place, x: print(f"{x:g}" if isinstance(x, float) else x),
            "top_free": lambda place, array: array.clear(),
            "top_exit": lambda place, code: sys.exit(code)}


def launch(source, kernel, grid, block, arguments, stdin=""):
    """Shapes are (x, y, z). Arrays are lists, which the kernel changes in place."""
    program = Translator(source)
    names = {"fit": fit, "checked": checked, "update": update, "OPERATORS": OPERATORS,
             "sqrt": math.sqrt, **built_in(stdin.split())}
    exec("\n".join(program.lines), names)
    sizes = {f"{name}.{axis}": size for name, shape in (("gridDim", grid), ("blockDim", block))
             for axis, size in zip("xyz", shape)}
    for block_position in positions("blockIdx", grid):
        names.update({name: [None] * eval(length, names) for name, length in program.shared})
        threads = [names[f"top_{kernel}"]({**sizes, **block_position, **position}, *arguments)
                   for position in positions("threadIdx", block)]
        while threads:
            threads = [thread for thread in threads if next(thread, "ended") != "ended"]


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        launch(file.read(), "main", (1, 1, 1), (1, 1, 1), [], sys.stdin.read())
