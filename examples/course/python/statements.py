"""Parses, checks and compiles statements, functions and the whole program."""
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from expressions import NUMBERS, TYPES, Expressions, Function, Value, require, suffix
from lexer import Mistake, Token, integer_value

MAX_PARAMETERS = 12


class Heading(NamedTuple):
    result: str
    name: Token
    parameters: list[tuple[str, Token]]
    body: int  # The position of its first token.


class Compiler(Expressions):
    def __init__(self, tokens: list[Token]) -> None:
        super().__init__(tokens)
        self.loops: list[dict[str, str]] = []  # Where `break` and `continue` go.

    def program(self, path: str) -> str:
        """A name may be used above its declaration, so the bodies are left until last."""
        escaped = "".join(f"\\{ord(c):03o}" if c in '"\\\n' else c for c in path)
        self.code += [f'.file 1 "{escaped}"', '.include "simt/runtime.s"']
        headings, shared = [], []
        while self.next.kind != "end":
            if self.skip("const"):
                self.constant()
            elif self.skip("shared"):
                shared.append(self.shared_array())
            else:
                headings.append(self.heading())
        for type, name, length in shared:
            self.reserve(type, name, length)
        for heading in headings:
            self.function(heading)
        return "\n".join(self.code)

    def new_name(self, name: Token) -> str:
        if name.text in (*self.scopes[0], *self.scopes[-1], *self.functions):
            raise Mistake(name, f"'{name.text}' is declared twice")
        return name.text

    def constant(self) -> None:
        name = self.new_name(self.take(kind="name"))
        self.take("=")
        self.scopes[0][name] = Value("int", str(integer_value(self.take(kind="integer"))))
        self.take(";")

    def shared_array(self) -> tuple[str, str, Token]:
        type, name = self.take(*NUMBERS).text, self.new_name(self.take(kind="name"))
        self.take("[")
        length = self.take(kind="name" if self.next.kind == "name" else "integer")
        self.take("]")
        self.take(";")
        # The program's own names go in double quotes, since one might be `r1` or `inf`.
        self.scopes[0][name] = Value(type + "[]", f'"{name}"')
        return type, name, length

    def reserve(self, type: str, name: str, length: Token) -> None:
        count = (integer_value(length) if length.kind == "integer"
                 else int(require(length, self.look_up(length), "int").operand))
        if count < 1:
            raise Mistake(length, "an array needs at least one element")
        self.code.append(f'.shared {TYPES[type]} "{name}"[{count}]')

    def heading(self) -> Heading:
        result, name = self.take("kernel", "void", *NUMBERS).text, self.take(kind="name")
        self.take("(")
        parameters: list[tuple[str, Token]] = []
        while not self.skip(")"):
            if parameters:
                self.take(",")
            type, parameter = self.take(*NUMBERS).text, self.take(kind="name")
            if self.skip("["):
                type += "[" + self.take("]").text
            parameters.append((type, parameter))
        if len(parameters) > MAX_PARAMETERS:
            raise Mistake(name, f"'{name.text}' has more than {MAX_PARAMETERS} parameters")
        self.functions[self.new_name(name)] = Function(f'"{name.text}"', result,
                                                       [(type,) for type, _ in parameters])
        self.take("{")
        heading, depth = Heading(result, name, parameters, self.position), 1
        while depth:
            depth += {"{": 1, "}": -1}.get(self.take().text, 0)
        return heading

    def function(self, heading: Heading) -> None:
        self.current, self.position = heading, heading.body
        is_kernel = heading.result == "kernel"
        arguments = [Value(type, f'"{name.text}"' if is_kernel else f"%{next(self.serial)}")
                     for type, name in heading.parameters]
        listed = ", ".join(f"{TYPES[type]} {operand}" for type, operand in arguments)
        result = f" -> {TYPES[heading.result]}" if heading.result in NUMBERS else ""
        self.code += ["", f'.{"kernel" if is_kernel else "func"} "{heading.name.text}"({listed})'
                      + result, f".loc 1 {heading.name.line}"]
        with self.scope():
            for (_, name), argument in zip(heading.parameters, arguments):
                self.declare(name, argument)
            if not self.statements() and result:
                raise Mistake(heading.name, f"'{heading.name.text}' must end in a return")
        self.emit("trap" if result else "ret")  # Nothing reaches the trap.

    @contextmanager
    def scope(self) -> Iterator[None]:
        self.scopes.append({})
        yield
        self.code += [f'.endvar "{name}"' for name in self.scopes.pop()]

    def declare(self, name: Token, value: Value) -> None:
        variable = Value(value.type, f"%{self.new_name(name)}.{next(self.serial)}")
        self.move(variable, value)
        self.code.append(f'.var {TYPES[value.type]} "{name.text}", {variable.operand}')
        self.scopes[-1][name.text] = variable

    def statements(self) -> bool:
        """Compiles up to a closing brace. Like `statement`, says whether it ends in a return."""
        returns = False
        while not self.skip("}"):
            if self.next.text in NUMBERS:
                self.mark_line()
                self.declaration(may_be_array=True)
                self.take(";")
                returns = False
            else:
                returns = self.statement()
        return returns

    def mark_line(self) -> None:
        self.code.append(f".loc 1 {self.next.line}")

    def declaration(self, may_be_array: bool) -> None:
        type, name = self.take().text, self.take(kind="name")
        if may_be_array and self.skip("["):
            size = self.compute("int", "mul", self.typed("int").operand, "4")
            self.take("]")
            self.declare(name, self.compute(type + "[]", "call", f"simt.malloc({size.operand})"))
        else:
            self.take("=")
            self.declare(name, self.typed(type))

    def statement(self) -> bool:
        self.mark_line()
        at = self.next
        if self.skip("{"):
            with self.scope():
                return self.statements()
        if self.skip("if"):
            return self.if_statement()
        if at.text in ("while", "for"):
            with self.scope():
                self.loop(self.take())
            return False
        if self.skip("return"):
            self.return_statement(at)
        elif self.skip("break") or self.skip("continue"):
            if not self.loops:
                raise Mistake(at, "this is not inside a loop")
            self.emit(f"branch {self.loops[-1][at.text]}")
        elif self.skip("barrier"):
            if self.current.result != "kernel":
                raise Mistake(at, "only a kernel may have a barrier")
            self.emit("barrier")
        elif self.skip("atomic"):
            element = require(self.next, self.element(self.take(kind="name")), "int")
            self.take("+=")
            self.compute("int", "atom.add", element.operand, self.typed("int").operand)
        else:
            name = self.take(kind="name")
            if self.next.text == "(":
                self.call(name)
            else:
                self.assignment(name)
        self.take(";")
        return at.text == "return"

    def assignment(self, name: Token) -> None:
        in_memory = self.next.text == "["
        target = self.element(name) if in_memory else require(name, self.look_up(name), *NUMBERS)
        if not in_memory and name.text in self.scopes[0]:
            raise Mistake(name, f"'{name.text}' is a const")
        operator = self.take("=", "+=", "-=", "*=", "/=")
        value = self.typed(target.type)
        if operator.text != "=":
            load = ("load" if in_memory else "mov") + suffix(target.type)
            old = self.compute(target.type, load, target.operand)
            value = self.apply(operator, operator.text[0], old, value)
        if in_memory:
            self.emit(f"store{suffix(target.type)} {target.operand}, {value.operand}")
        else:
            self.move(target, value)

    def return_statement(self, at: Token) -> None:
        result, has_value = self.current.result, self.next.text != ";"
        if has_value != (result in NUMBERS):
            raise Mistake(at, f"'{self.current.name.text}' returns "
                              f"{'no value' if has_value else 'a value'}")
        self.emit(f"ret {self.typed(result).operand}" if has_value else "ret")

    def if_statement(self) -> bool:
        otherwise, end = self.new_label(), self.new_label()
        self.take("(")
        self.emit(f"@!{self.typed('int').operand} branch {otherwise}")
        self.take(")")
        returns = self.statement()
        self.emit(f"branch {end}")
        self.place(otherwise)
        returns &= self.skip("else") and self.statement()
        self.place(end)
        return returns

    def loop(self, keyword: Token) -> None:
        top, step, end = self.new_label(), self.new_label(), self.new_label()
        self.take("(")
        if keyword.text == "for":
            if self.next.text in NUMBERS:
                self.declaration(may_be_array=False)
            else:
                self.assignment(self.take(kind="name"))
            self.take(";")
        self.place(top)
        self.emit(f"@!{self.typed('int').operand} branch {end}")
        # The step is written before the body but runs after it, so its code is set aside.
        step_start = len(self.code)
        self.mark_line()
        if keyword.text == "for":
            self.take(";")
            self.assignment(self.take(kind="name"))
        self.take(")")
        step_code, self.code[step_start:] = self.code[step_start:], []
        self.loops.append({"break": end, "continue": step})
        self.statement()
        self.loops.pop()
        self.place(step)
        self.code += step_code
        self.emit(f"branch {top}")
        self.place(end)
