"""Writes the editors' highlighting from simt's own tables. With --check, it only compares."""
import json
import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
NOTICE = "Written by tools/editors/generate.py; 'make editor-syntax' brings it up to date."


def find(path: str, pattern: str, after: str = "") -> list[str]:
    """What a pattern finds in a file, or in its one table that begins with `after`."""
    text = (ROOT / path).read_text()
    if after:
        text = text[text.index(after):].partition("};")[0]
    found = re.findall(pattern, text, re.MULTILINE)
    if not found:
        sys.exit(f"error: the table in {path} is no longer laid out as {__file__} expects")
    return found


ROW = r'^INSTRUCTION\(\w+,\s*"([^"]+)"'
MNEMONICS = find("isa/instructions.def", ROW)
CONTROL = find("isa/instructions.def", ROW + r",\s*\w+,\s*\w+,\s*BRANCH,")
TYPES = find("isa/types.c", r'"(\w+)"', "type_table[")
READ_ONLY = find("isa/instruction.c", r'"([\w.]+)"', "special_names[")
DIRECTIVES = find("asm/read/directives.c", r'\{"\.(\w+)"', "directives[]")
SUFFIXES = TYPES + find("isa/types.c", r'"(\w+)"', "rounding_names[]") + ["v2", "v4", "a64"]


def either(words: list[str]) -> str:
    return "(" + "|".join(map(re.escape, dict.fromkeys(words))) + ")"


def instruction(mnemonics: list[str]) -> str:
    """Suffixes may come in any order, so set.u32.lt is as good as set.lt.u32."""
    suffixes = rf"(\.{either(SUFFIXES)})*"
    families: dict[str, list[str]] = {}
    for mnemonic in mnemonics:
        stem, _, kind = mnemonic.partition(".")
        families.setdefault(stem, []).append(kind)
    alone = [stem for stem, kinds in families.items() if "" in kinds]
    forms = [either(alone)] + [rf"{stem}{suffixes}\.{either([kind for kind in kinds if kind])}"
                               for stem, kinds in families.items() if any(kinds)]
    return f"({'|'.join(forms)}){suffixes}"


# These are in the part of regular expressions that Oniguruma and Vim's \v have in common.
PART = "[A-Za-z0-9_.$]"
SYMBOL = f"[A-Za-z_.$]{PART}*"
REGISTER = "([Rr]0*(25[0-4]|2[0-4][0-9]|1[0-9][0-9]|[0-9][0-9]?)|sp)"
NUMBER = (r"(0[xX][0-9A-Fa-f]*\.?[0-9A-Fa-f]+\.?([pP][-+]?[0-9]+)?|0[bB][01]+|0[fF][0-9A-Fa-f]+"
          r"|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|inf|nan)")
INITIALIZERS = either(["iota", "random", "file", "at", "in", "host", "peer"])
OTHERS = [mnemonic for mnemonic in MNEMONICS if mnemonic not in CONTROL]


def textmate_grammar() -> str:
    def word(pattern: str, scope: str) -> dict[str, object]:
        return {"name": f"{scope}.simt", "match": f"(?<!{PART}){pattern}(?!{PART})"}

    def statement(pattern: str, scope: str, inside: list[dict[str, object]]) -> dict[str, object]:
        """A first word, and the rest of its line, where a mnemonic is only a symbol."""
        return {"begin": f"{pattern}(?!{PART})", "end": "$",
                "beginCaptures": {"0": {"name": f"{scope}.simt"}},
                "patterns": inside + [{"include": "#comments"}, {"include": "#operands"}]}

    escape = [{"name": "constant.character.escape.simt", "match": r"\\."}]
    declaring = [word(f"(?i:{either(TYPES)})", "storage.type"),
                 word(f"(?i:{INITIALIZERS})", "keyword.other")]
    named = word(rf"(?i:(?<=\.kernel\s|\.func\s|\.launch\s|\.macro\s))\s*{SYMBOL}",
                 "entity.name.function")
    grammar = {
        "comment": NOTICE,
        "name": "simt assembly",
        "scopeName": "source.simt",
        "patterns": [
            {"include": "#comments"},
            {"name": "entity.name.function.label.simt", "match": rf"{SYMBOL}(?=\s*:)"},
            {"name": "keyword.control.guard.simt", "match": rf"@\s*!?\s*%?{PART}+"},
            statement(rf"(?i:\.{either(DIRECTIVES)})", "keyword.control.directive",
                      [named] + declaring),
            statement(f"(?i:{instruction(CONTROL)})", "keyword.control.instruction", []),
            statement(f"(?i:{instruction(OTHERS)})", "keyword.other.instruction", []),
            statement(SYMBOL, "meta.macro-call", []),
            {"include": "#operands"},
        ],
        "repository": {
            "comments": {"patterns": [
                {"name": "comment.line.simt", "match": "(;|#|//).*"},
                {"name": "comment.block.simt", "begin": r"/\*", "end": r"\*/"},
            ]},
            "operands": {"patterns": [
                {"name": "string.quoted.double.simt", "begin": '"', "end": '"|$',
                 "patterns": escape},
                {"name": "string.quoted.single.simt", "match": r"'([^'\\]|\\.)*'"},
                {"name": "variable.other.name.simt", "match": f"%{PART}+"},
                {"name": "variable.parameter.simt", "match": r"\\(@|\(\)|\w+)"},
                word(REGISTER, "variable.other.register"),
                word(either(READ_ONLY), "variable.language"),
                word(NUMBER, "constant.numeric"),
            ]},
        },
    }
    return json.dumps(grammar, indent=2) + "\n"


def vim_syntax() -> str:
    def word(pattern: str) -> str:
        """Vim allows few groups that capture, so none does."""
        return r"/\v" + f"<{pattern}>".replace("(", "%(") + "/"

    declaring = "contains=simtType,simtInitializer,@simtOperands"
    return rf'''" Highlighting for simt assembly.
" {NOTICE}
if exists("b:current_syntax")
  finish
endif

syntax iskeyword @,48-57,_,.,$
syntax sync ccomment simtBlockComment minlines=100

" Where two match at one place, the later wins. After a line's first word, a mnemonic is a symbol.
syntax cluster simtOperands contains=simtNumber,simtRegister,simtReadOnly,simtName,simtText,
      \ simtCharacter,simtParameter,simtComment,simtBlockComment
syntax match simtMacroCall {word(SYMBOL)} nextgroup=simtRest
syntax case ignore
syntax match simtInstruction {word(instruction(OTHERS))} nextgroup=simtRest
syntax match simtControl {word(instruction(CONTROL))} nextgroup=simtRest
syntax match simtDirective {word("[.]" + either(DIRECTIVES))} nextgroup=simtDeclaration
syntax match simtType {word(either(TYPES))} contained
syntax match simtInitializer {word(INITIALIZERS)} contained
syntax case match
syntax region simtRest start=/\ze./ end=/$/ contained contains=@simtOperands
syntax region simtDeclaration start=/\ze./ end=/$/ contained {declaring}
syntax match simtNumber {word(NUMBER)}
syntax match simtRegister {word(REGISTER)}
syntax match simtReadOnly {word(either(READ_ONLY))}
syntax match simtLabel /\v<{SYMBOL}\ze\s*:/
syntax match simtName /%{PART}\+/
syntax match simtGuard /@\s*!\?\s*%\?{PART}\+/
syntax match simtParameter /\\\%(@\|()\|\w\+\)/
syntax region simtText start=/"/ skip=/\\./ end=/"\|$/
syntax match simtCharacter /'\%([^'\\]\|\\.\)*'/
syntax match simtComment "\%(;\|#\|//\).*" contains=@Spell
syntax region simtBlockComment start="/\*" end="\*/" contains=@Spell

highlight default link simtInstruction Statement
highlight default link simtControl Conditional
highlight default link simtGuard Special
highlight default link simtDirective PreProc
highlight default link simtInitializer PreProc
highlight default link simtParameter PreProc
highlight default link simtType Type
highlight default link simtLabel Function
highlight default link simtRegister Identifier
highlight default link simtName Identifier
highlight default link simtReadOnly Constant
highlight default link simtNumber Number
highlight default link simtText String
highlight default link simtCharacter Character
highlight default link simtComment Comment
highlight default link simtBlockComment Comment

let b:current_syntax = "simt"
'''


def main() -> None:
    if sys.argv[1:] not in ([], ["--check"]):
        sys.exit("usage: generate.py [--check]")
    for path, text in ((HERE / "vscode/simt.tmLanguage.json", textmate_grammar()),
                       (HERE / "vim/syntax/simt.vim", vim_syntax())):
        if not sys.argv[1:]:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"error: {path.relative_to(ROOT)} is out of date; run 'make editor-syntax'")


if __name__ == "__main__":
    main()
