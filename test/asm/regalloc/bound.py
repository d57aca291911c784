# In the examples' functions without calls, the allocator uses at most two registers more than the
# most words live at once, or four with mma. The script finds the live words from the source.
# RUN: %python %s %examples/*.s | FileCheck %s
#
# By hand: matmul's inner step has row, column, from_a, from_b, tile_row, slot, sum, steps, x and y.
# CHECK: {{^}}matmul: 10 live
# The mma has row, t, from_a, from_b and steps beside its 4 + 2 + 4 words.
# CHECK: {{^}}tensor_matmul: 15 live
"""Compares the registers that --listing reports with the most words live in the source."""
import re
import subprocess
import sys

NAME = re.compile(r"(%[\w.$]+)(?:\[([^\]]*)\])?")
STATEMENT = re.compile(r"(?:([\w.$]+):)?\s*(@\S+)?\s*(\S*)\s*(.*)")
NO_RESULT = ("store", "branch", "switch", "ret", "print", "barrier", "exit", "trap")


def value(expression, constants):
    return eval(expression.replace("/", "//"), {}, dict(constants))


def take_body(lines, opening, closing):
    body, depth = [], 1
    for line in lines:
        depth += line.startswith(opening) - line.startswith(closing)
        if depth == 0:
            break
        body.append(line)
    return body


def expand(lines, constants, macros):
    """Writes out macros and repeats, and works out the word numbers in `%name[...]`."""
    lines = iter(lines)
    for line in lines:
        word, _, rest = line.partition(" ")
        parts = [part.strip() for part in rest.split(",")]
        if word == ".equ" and re.fullmatch(r"[\w\s()+*/<>-]+", parts[1]):
            constants[parts[0]] = value(parts[1], constants)
        elif word == ".macro":
            name, *parameters = re.split(r"[\s,]+", rest.strip())
            macros[name] = parameters, take_body(lines, ".macro", ".endm")
        elif word == ".rept":
            body = take_body(lines, ".rept", ".endr")
            for i in range(value(parts[0], constants)):
                yield from expand(body, {**constants, **dict.fromkeys(parts[1:], i)}, macros)
        elif word in macros:
            parameters, body = macros[word]
            for parameter, argument in zip(parameters, parts):
                body = [text.replace("\\" + parameter, argument) for text in body]
            yield from expand(body, constants, macros)
        else:
            yield NAME.sub(lambda m: f"{m[1]}[{value(m[2], constants)}]" if m[2] else m[1], line)


def functions_of(path):
    with open(path, encoding="utf-8") as file:
        lines = [re.sub(r'"(\\.|[^"])*"|;.*', "", line).strip() for line in file]
    functions = {"main": ["main"]}
    body = functions["main"]
    for line in expand(lines, {}, {}):
        start = re.match(r"\.(?:kernel|func)\s+([\w.$]+)", line)
        if start:
            body = functions[start[1]] = [line]
        elif line and not line.startswith("."):
            body.append(line)
    return functions


def words(text, widths, mnemonic=""):
    """The words of names that some operands cover."""
    part = (2 if "64" in mnemonic else 1) * int((re.findall(r"\.v(\d)", mnemonic) or [1])[0])
    found = set()
    for name, first in NAME.findall(text):
        span = range(int(first), int(first) + part) if first else range(widths.get(name, 0))
        found |= {(name, word) for word in span}
    return found


def most_live(signature, body, widths):
    """A word is live where a write can have reached and from where a read can be reached."""
    code = [STATEMENT.fullmatch(line).groups("") for line in body]
    labels = {label: at for at, (label, *_) in enumerate(code) if label}
    reads, writes, successors = [], [], []
    for at, (_, guard, mnemonic, operands) in enumerate(code):
        dest, sources = ("", operands) if mnemonic.startswith(NO_RESULT) \
            else operands.partition(",")[::2]
        reads.append(words(guard, widths) | words(sources, widths, mnemonic))
        writes.append(words(dest, widths, mnemonic))
        targets = operands.replace(",", " ").split() if mnemonic in ("branch", "switch") else []
        goes_on = guard or mnemonic not in ("branch", "switch", "ret", "exit", "trap")
        successors.append([labels[t] for t in targets if t in labels] + [at + 1] * bool(goes_on))
    needed = [set() for _ in range(len(code) + 1)]
    written = [words(signature, widths)] + [set() for _ in code]
    size = None
    while size != (size := sum(map(len, needed + written))):
        for at, (_, guard, *_) in enumerate(code):
            needed[at] |= reads[at]
            for after in successors[at]:
                needed[at] |= needed[after] - (set() if guard else writes[at])
                written[after] |= written[at] | writes[at]
    return max(len(a & b) for a, b in zip(needed, written))


for path in sys.argv[1:]:
    listing = subprocess.run(["simt", "as", path, "--listing"], check=True, text=True,
                             stdout=subprocess.PIPE).stdout
    functions = functions_of(path)
    for name, used, homes in re.findall(r"^\.\w+ (\S+) +;.* (\d+) register.*\n((?:; .*\n)+)",
                                        listing, re.MULTILINE):
        signature, *body = functions[name]
        if any(re.search(r"\bcall\b", line) for line in body):
            continue
        widths = {home: int(last or first) - int(first) + 1
                  for home, first, last in re.findall(r"(%\S+) +r(\d+)(?: to r(\d+))?", homes)}
        live = most_live(signature, body, widths)
        print(f"{name}: {live} live, {used} used")
        if int(used) > live + (4 if any("mma." in line for line in body) else 2):
            sys.exit(f"{name} in {path} uses too many registers")
