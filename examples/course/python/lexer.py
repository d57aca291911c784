"""Cuts a program into tokens, and hands them out one at a time."""
import re
from typing import NamedTuple

KEYWORDS = ("abs atomic barrier break const continue else float for if int kernel max min return "
            "shared sqrt void while").split()
TOKEN = re.compile(r"""
    [ \t]+ | //.*
  | (?P<position> (?:threadIdx|blockIdx|blockDim|gridDim) \. [xyz] )
  | (?P<name>     [A-Za-z_] [A-Za-z0-9_]* )
  | (?P<float>    [0-9]+ \. [0-9]+ (?:[eE] [-+]? [0-9]+)? )
  | (?P<integer>  0x [0-9a-fA-F]+ | [0-9]+ )
  | (?P<symbol>   [-+*/<>=!]= | << | >> | && | \|\| | [-+*/%&|^~!<>=?:;,(){}\[\]] )
  | (?P<stray>    . )
""", re.VERBOSE)
ROUNDS_TO_INFINITY = 2.0**128 - 2.0**103


class Token(NamedTuple):
    kind: str
    text: str
    line: int
    column: int


class Mistake(Exception):
    def __init__(self, at: Token, message: str) -> None:
        super().__init__(message)
        self.at = at


def integer_value(token: Token) -> int:
    hexadecimal = token.text.startswith("0x")
    value = int(token.text, 16 if hexadecimal else 10)
    if value >= (2**32 if hexadecimal else 2**31):
        raise Mistake(token, f"{token.text} is too large for an int")
    return value if value < 2**31 else value - 2**32


def tokenise(text: str) -> list[Token]:
    """The last token is of the kind `end`."""
    tokens = []
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        for match in TOKEN.finditer(line):
            if not match.lastgroup:
                continue
            kind = "keyword" if match[0] in KEYWORDS else match.lastgroup
            token = Token(kind, match[0], number, match.start() + 1)
            if kind == "stray":
                raise Mistake(token, f"{token.text!a} has no meaning in Kelp")
            if kind == "float" and float(token.text) >= ROUNDS_TO_INFINITY:
                raise Mistake(token, f"{token.text} is too large for a float")
            if kind == "integer":
                integer_value(token)
            tokens.append(token)
    return tokens + [Token("end", "end of file", len(lines), len(lines[-1]) + 1)]


class Reader:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.position = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def unexpected(self) -> Mistake:
        return Mistake(self.next, f"syntax error, unexpected '{self.next.text}'")

    def take(self, *texts: str, kind: str = "") -> Token:
        """Takes the next token, which must have one of the texts or the kind, if any is given."""
        token = self.next
        if (texts and token.text not in texts) or kind not in ("", token.kind) \
                or token.kind == "end":
            raise self.unexpected()
        self.position += 1
        return token

    def skip(self, text: str) -> bool:
        return self.next.text == text and bool(self.take())
