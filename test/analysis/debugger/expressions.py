# RUN: %python %s %S/Inputs/values.s
"""Checks what `print` gives: for each kind of value, and for random integer expressions."""
import random
import subprocess
import sys

# At block (1, 2) and thread (1, 9), which is number 37: lane 5 of warp 1.
KNOWN = {
    "r1": "-5", "$r1": "-5", "R1": "-5", "/u r1": "4294967291", "/x r1": "0xfffffffb",
    "r1.u8": "251", "/f r2": "2.5", "r2.f32 * 2": "5", "r2 > 2.4": "1", "r4.f64": "0.125",
    "r200": "0", "sp": "0xff000000", '"r1"': "77", "[100]": "77", "*100": "77",
    "threadIdx.x": "1", "threadIdx.y": "9", "blockIdx.y": "2", "blockDim.y": "10",
    "gridDim.x": "2", "gridDim.z": "1", "laneIdx": "5", "warpIdx": "1", "/x $mask": "0xff",
    "n": "-9", "a": "0.75", "big": "1099511627776", "p[1]": "1.5", "*(p + 3)": "-2",
    "[p + 4]": "1.5", "p[0:2]": "[0.5, 1.5]", "&halves[3] - p": "3", "p == halves": "1",
    "grid": "[[1, 2, 3], [4, 5, -6]]", "grid[1]": "[4, 5, -6]", "grid[1][threadIdx.x]": "5",
    "grid[2:5]": "[3, 4, 5]", "grid[4:]": "[5, -6]", "grid[0][1]@2": "[2, 3]", "grid[1:1]": "[]",
    "halves[2]": "0.1", "halves[2] == 0.1": "1", "halves[3] < -1.5": "1", "wide": "1e+100",
    "/x halves[0]": "0x3f000000", "small": "[-3, 65]", "/c small[1]": "65 'A'", "half": "0.25",
    "spare": "[0, 11, 0]", "*(u8 *)&grid[1][2]": "250", "(i32)halves[1]": "1", "(f32)n": "-9",
    "(u8)300": "44", "(i32)wide": "2147483647", "7 / 2": "3", "7 / 2.0": "3.5", "-7 % 4": "-3",
    "1 / 0.0": "inf", "0b101 + 0x10 + 010 + 'a'": "128", "/t 10": "1010", "/o 8": "010",
    "/z 255": "0x000000ff", "2147483647 + 1": "-2147483648", "r1 == 0xfffffffb": "1",
    "0 && 1 / 0": "0", "n < 0 ? a : 2": "0.75", "5000000000 * 2": "10000000000",
}

# By falling precedence, as in C.
LEVELS = [["*"], ["+", "-"], ["<", "<=", ">", ">="], ["==", "!="], ["&"], ["^"], ["|"], ["&&"],
          ["||"]]


def apply(operator, a, b):
    if operator in ("&&", "||"):
        return int(bool(a and b if operator == "&&" else a or b))
    return (int(eval(f"({a}) {operator} ({b})")) + 2**31) % 2**32 - 2**31


def generate(rng, level):
    """Text with no parentheses but those around an operand, and its value."""
    if level < 0:
        if rng.random() < 0.05:
            text, value = generate(rng, 3)
            return f"~({text})", ~value
        number = rng.choice([0, 1, 2, rng.randrange(100), rng.randrange(2**31)])
        return rng.choice([(str(number), number), (f"-{number}", -number), ("r1", -5), ("n", -9)])
    text, value = generate(rng, level - 1)
    while rng.random() < 0.25:
        operator = rng.choice(LEVELS[level])
        right, right_value = generate(rng, level - 1)
        text, value = f"{text} {operator} {right}", apply(operator, value, right_value)
    return text, value


def main():
    cases = dict(KNOWN)
    rng = random.Random(5)
    for _ in range(500):
        text, value = generate(rng, len(LEVELS) - 1)
        if len(text) < 1000:
            cases[text] = str(value)
    commands = ["break here if blockIdx.x == 1 && blockIdx.y == 2 && threadIdx.x == 1 "
                "&& threadIdx.y == 9", "run", "echo begin\\n"] + [f"print {text}" for text in cases]
    done = subprocess.run(["simt", "debug", sys.argv[1]], input="\n".join(commands), text=True,
                          capture_output=True, check=True)
    assert not done.stderr, done.stderr
    lines = done.stdout.split("begin\n")[1].splitlines()
    assert len(lines) == len(cases)
    for (text, value), line in zip(cases.items(), lines):
        expected = f"{text[3:] if text[0] == '/' else text} = {value}"
        assert line == expected, f"{line!r} should be {expected!r}"


main()
