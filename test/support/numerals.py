# RUN: %python %s
"""The reader of numbers agrees with Python's exact fractions on random text."""
from fractions import Fraction
import math
import random
import re
import subprocess

FORM = re.compile(r"[-+]?(?:0x(?P<hex>[0-9a-f]+\.?[0-9a-f]*|\.[0-9a-f]+)(?:p(?P<p>[-+]?\d+))?"
                  r"|0b(?P<bits>[01]+)|(?P<decimal>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)"
                  r"|inf(?:inity)?|nan)", re.I)


def expected(text):
    found = FORM.match(text)
    if not found:
        return 0, "whole", 0, "0.0"
    if found["hex"]:
        whole, _, part = found["hex"].partition(".")
        exact = int(whole + part, 16) * Fraction(2) ** (int(found["p"] or 0) - 4 * len(part))
    elif found["bits"] or found["decimal"]:
        exact = Fraction(int(found["bits"], 2) if found["bits"] else found["decimal"])
    else:
        return found.end(), "other", 0, repr(float(found[0]))
    real = float(exact) if exact < 2 ** 1024 - 2 ** 970 else math.inf
    if found["hex"] and ("." in found["hex"] or found["p"]):
        exact = Fraction(min(real, 2.0 ** 64))  # A hexadecimal float is its double.
    kind = "huge" if exact >= 2 ** 64 else "fraction" if exact.denominator > 1 else "whole"
    return found.end(), kind, exact if kind == "whole" else 0, \
        repr(-real if text[0] == "-" else real)


random.seed(1)
PIECES = ["0", "00", "1", "7", "25", "9007199254740993", "18446744073709551615", ".", ".", "e",
          "E-", "e+", "p", "P-", "0x", "0X", "0b", "101", "fF", "-", "+", "inf", "Infinity", "NaN",
          ",", " "]
texts = ["".join(random.choices(PIECES, k=random.randint(0, 6))) for _ in range(20000)]
texts = [text for text in texts if not re.search(r"[ep][-+]?\d{4}", text, re.I)]
# 2^53 + 1 is halfway between two doubles, so the last of a thousand digits decides.
texts += [f"9007199254740993.{'0' * 1000}{last}" for last in "01"]
texts += [f"0.{'0' * 1000}1e1001", f"1{'0' * 1000}e-1000", "18446744073709551616", "0x1" + "0" * 16]
shown = subprocess.run(["read-numerals"], input="".join(text + "\n" for text in texts), text=True,
                       capture_output=True, check=True).stdout.splitlines()
assert len(shown) == len(texts)
for text, line in zip(texts, shown):
    length, kind, magnitude, real = line.split()
    assert (int(length), kind, int(magnitude), repr(float.fromhex(real))) == expected(text), \
        (text, line, expected(text))
