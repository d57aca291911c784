"""Parses, checks and compiles expressions. Each value gets a new named register."""
import itertools
from typing import NamedTuple

from lexer import Mistake, Reader, Token, integer_value

NUMBERS, ARRAYS = ("int", "float"), ("int[]", "float[]")
TYPES = {"int": "i32", "float": "f32", "int[]": "i32*", "float[]": "f32*"}
LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
PRECEDENCE = {symbol: level for level, symbols in enumerate(LEVELS) for symbol in symbols.split()}
ON_NUMBERS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "min": "min", "max": "max"}
ON_INTS = {"%": "rem", "&": "and", "|": "or", "^": "xor", "<<": "shl", ">>": "shr"}
COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


class Value(NamedTuple):
    type: str
    operand: str


class Function(NamedTuple):
    symbol: str
    result: str  # A type, "void" or "kernel".
    parameters: list[tuple[str, ...]]  # The types that each may have.


# The simt. names are still there when the program has an `exit` or a `malloc` of its own.
BUILT_IN = {
    "print": Function("", "void", [NUMBERS]),
    "free": Function("simt.free", "void", [ARRAYS]),
    "exit": Function("simt.exit", "void", [("int",)]),
    "read_int": Function("simt.read_int", "int", []),
    "read_float": Function("simt.read_float", "float", []),
    "end_of_input": Function("simt.end_of_input", "int", []),
}


def require(at: Token, value: Value, *types: str) -> Value:
    if value.type not in types:
        raise Mistake(at, f"expected {' or '.join(types)} here, not {value.type}")
    return value


def suffix(type: str) -> str:
    return ".f32" if type == "float" else ""


class Expressions(Reader):
    def __init__(self, tokens: list[Token]) -> None:
        super().__init__(tokens)
        self.code: list[str] = []
        self.serial = itertools.count()
        self.functions: dict[str, Function] = {}
        self.scopes: list[dict[str, Value]] = [{}]  # Constants and shared arrays come first.

    def emit(self, instruction: str) -> None:
        self.code.append("    " + instruction)

    def new_label(self) -> str:
        return f".L{next(self.serial)}"

    def place(self, label: str) -> None:
        self.code.append(label + ":")

    def compute(self, type: str, mnemonic: str, *operands: str) -> Value:
        result = f"%{next(self.serial)}"
        self.emit(f"{mnemonic} {', '.join([result, *operands])}")
        return Value(type, result)

    def copy(self, value: Value) -> Value:
        return self.compute(value.type, "mov" + suffix(value.type), value.operand)

    def move(self, to: Value, value: Value) -> None:
        self.emit(f"mov{suffix(to.type)} {to.operand}, {value.operand}")

    def look_up(self, name: Token) -> Value:
        for scope in reversed(self.scopes):
            if name.text in scope:
                return scope[name.text]
        raise Mistake(name, f"there is no variable '{name.text}'")

    def typed(self, *types: str) -> Value:
        return require(self.next, self.expression(), *types)

    def expression(self) -> Value:
        at, condition = self.next, self.binary(0)
        if not self.skip("?"):
            return condition
        otherwise, end = self.new_label(), self.new_label()
        self.emit(f"@!{require(at, condition, 'int').operand} branch {otherwise}")
        result = self.copy(self.typed(*NUMBERS))
        self.emit(f"branch {end}")
        self.take(":")
        self.place(otherwise)
        self.move(result, self.typed(result.type))
        self.place(end)
        return result

    def binary(self, level: int) -> Value:
        left = self.unary()
        while PRECEDENCE.get(self.next.text, -1) >= level:
            at = self.take()
            if at.text in ("&&", "||"):
                left = self.short_circuit(at, left)
            else:
                left = self.apply(at, at.text, left, self.binary(PRECEDENCE[at.text] + 1))
        return left

    def short_circuit(self, at: Token, left: Value) -> Value:
        end = self.new_label()
        result = self.compute("int", "set.ne", require(at, left, "int").operand, "0")
        self.emit(f"@{'!' if at.text == '&&' else ''}{result.operand} branch {end}")
        right = require(at, self.binary(PRECEDENCE[at.text] + 1), "int")
        self.emit(f"set.ne {result.operand}, {right.operand}, 0")
        self.place(end)
        return result

    def apply(self, at: Token, operator: str, left: Value, right: Value) -> Value:
        require(at, left, *(("int",) if operator in ON_INTS else NUMBERS))
        operands = left.operand, require(at, right, left.type).operand
        if operator in COMPARISONS:
            return self.compute("int", f"set.{COMPARISONS[operator]}{suffix(left.type)}", *operands)
        mnemonic = (ON_NUMBERS | ON_INTS)[operator]
        return self.compute(left.type, mnemonic + suffix(left.type), *operands)

    def unary(self) -> Value:
        at = self.next
        if self.skip("-"):
            value = require(at, self.unary(), *NUMBERS)
            return self.compute(value.type, "neg" + suffix(value.type), value.operand)
        if self.skip("~"):
            return self.compute("int", "not", require(at, self.unary(), "int").operand)
        if self.skip("!"):
            return self.compute("int", "set.eq", require(at, self.unary(), "int").operand, "0")
        if self.skip("("):
            value = self.expression()
            self.take(")")
            return value
        if at.kind == "integer":
            return self.copy(Value("int", str(integer_value(self.take()))))
        if at.kind in ("float", "position"):
            return self.copy(Value("float" if at.kind == "float" else "int", self.take().text))
        if at.kind == "keyword":
            return self.intrinsic(self.take("int", "float", "abs", "sqrt", "min", "max"))
        name = self.take(kind="name")
        if self.next.text == "(":
            return self.call(name)
        if self.next.text == "[":
            element = self.element(name)
            return self.compute(element.type, "load" + suffix(element.type), element.operand)
        return self.copy(self.look_up(name))

    def intrinsic(self, name: Token) -> Value:
        self.take("(")
        if name.text == "int":
            result = self.compute("int", "cvt.i32.f32", self.typed("float").operand)
        elif name.text == "float":
            result = self.compute("float", "cvt.f32.i32", self.typed("int").operand)
        elif name.text in ("abs", "sqrt"):
            value = self.typed(*(NUMBERS if name.text == "abs" else ("float",)))
            result = self.compute(value.type, name.text + suffix(value.type), value.operand)
        else:
            left = self.expression()
            self.take(",")
            result = self.apply(name, name.text, left, self.expression())
        self.take(")")
        return result

    def element(self, name: Token) -> Value:
        """Gives the element's type and its address."""
        array = self.look_up(name)
        if array.type not in ARRAYS:
            raise Mistake(name, f"'{name.text}' is not an array")
        self.take("[")
        index = self.typed("int")
        self.take("]")
        return Value(array.type.removesuffix("[]"), f"[{array.operand} + {index.operand}*4]")

    def call(self, name: Token) -> Value:
        callee = self.functions.get(name.text) or BUILT_IN.get(name.text)
        if not callee:
            raise Mistake(name, f"there is no function '{name.text}'")
        if callee.result == "kernel":
            raise Mistake(name, f"'{name.text}' is a kernel, which cannot be called")
        self.take("(")
        arguments: list[Value] = []
        while not self.skip(")"):
            if arguments:
                self.take(",")
            arguments.append(self.expression())
        if len(arguments) != len(callee.parameters):
            raise Mistake(name, f"the number of arguments is {len(arguments)}, "
                                f"but '{name.text}' takes {len(callee.parameters)}")
        operands = ", ".join(require(name, argument, *types).operand
                             for argument, types in zip(arguments, callee.parameters))
        if callee.result != "void":
            return self.compute(callee.result, "call", f"{callee.symbol}({operands})")
        if callee is BUILT_IN["print"]:
            self.emit(f'print "%{"g" if arguments[0].type == "float" else "d"}\\n", {operands}')
        else:
            self.emit(f"call {callee.symbol}({operands})")
        return Value("void", "")
