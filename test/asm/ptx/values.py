# Every form of the instructions that one thread runs alone, against Inputs/meanings.py.
#
# RUN: %python %s integers %t
# RUN: %python %s bits %t
# RUN: %python %s video %t
# RUN: %python %s floats %t
# RUN: %python %s compare %t
# RUN: %python %s convert %t
# RUN: %python %s flush_to_zero %t
# RUN: %python %s memory %t
"""Runs every form in a group of meanings.py on edge cases and random values, and checks the bits.

usage: values.py GROUP FOLDER

Each form gets a kernel in which a thread runs each case. Thread 0 then runs some again with
operands that are constants, since the translator folds those.
"""
import math
import os
import random
import re
import subprocess
import sys

import ptx_meanings as meanings
import reals

CASES, CONSTANT_CASES, MAX_INPUTS = 32, 8, 4
ALIASES = {"count": "u32", "byte": "u32", "lane": "u32", "step": "s32"}


class Kind:
    """An operand's type, with perhaps a word before it that limits its values."""

    def __init__(self, text):
        self.limit = text.split()[0]
        self.name = ALIASES.get(text, text.split()[-1])
        self.count = 2 if self.name.endswith("x2") else 1
        self.element = self.name[:-2] if self.count == 2 else self.name
        self.is_float = self.element in reals.FORMATS
        self.bits = (1 + sum(reals.FORMATS[self.element]) if self.is_float
                     else meanings.width(self.element))
        self.register = "pred" if self.bits == 1 else f"b{max(self.bits * self.count, 16)}"

    def pick_float(self, rng):
        exponent_bits, fraction_bits = reals.FORMATS[self.element]
        if self.limit == "modest":
            return reals.encode(self.element, rng.uniform(0.1, 6))
        if self.limit == "nan":
            return reals.encode(self.element, math.nan) | rng.getrandbits(1) << self.bits - 1
        if self.limit == "huge":
            return reals.encode(self.element, rng.choice([-2, 2]) * 2.0 ** rng.uniform(125.1, 126))
        if self.limit == "tiny":  # Subnormal, or such that a sum, product or quotient may be.
            return rng.getrandbits(1) << self.bits - 1 | rng.choice([
                rng.randrange(1 << fraction_bits), rng.randrange(3 << fraction_bits),
                reals.encode(self.element, rng.choice([rng.uniform(0, 3), 2.0 ** -130]))])
        edges = [0.0, 0.5, 1.0, 1.5, 2.5, 3.0, 2.0 ** 31, math.inf, 65520.0]
        bits = rng.choice([
            reals.encode(self.element, rng.choice(edges + [math.nan] * (self.limit != "number"))),
            reals.encode(self.element, rng.uniform(0, 4)),
            reals.encode(self.element, rng.uniform(0, 70000)),
            # Just past half way between two values of a narrower format.
            reals.encode(self.element, 1 + 2.0 ** -rng.choice([8, 11, 24])) + 1,
            rng.randrange((1 << exponent_bits) - 1 << fraction_bits),
            rng.randrange(1 << fraction_bits)])
        return bits | rng.getrandbits(1) << self.bits - 1

    def pick_integer(self, rng):
        if self.limit in ALIASES:
            return {"count": rng.choice([0, 1, 8, 16, 31, 32, 33, 63, 64, 300, rng.randrange(32)]),
                    "byte": rng.choice([0, 8, 31, 32, 64, 255, *rng.sample(range(36), 3)]),
                    "lane": rng.randrange(32), "step": rng.randint(-5, 5) % 2 ** 32}[self.limit]
        half = 1 << self.bits - 1
        value = rng.choice([0, 1, -1, half, half - 1, rng.randint(-300, 300), rng.getrandbits(64),
                            rng.getrandbits(64), rng.getrandbits(rng.randint(1, 64)),
                            (257 << rng.randrange(self.bits)) + 1]) % (2 * half)
        return value or int(self.limit == "nonzero")

    def pick(self, rng):
        pick_one = self.pick_float if self.is_float else self.pick_integer
        bits = sum(pick_one(rng) % 2 ** self.bits << self.bits * i for i in range(self.count))
        # What lies above a narrow value must make no difference.
        return bits | rng.getrandbits(64) << self.bits * self.count & 2 ** 64 - 1

    def decode(self, bits):
        parts = [bits >> self.bits * i & 2 ** self.bits - 1 for i in range(self.count)]
        values = tuple(reals.decode(self.element, part) if self.is_float
                       else meanings.extend(part, self.bits, self.name[0] == "s") for part in parts)
        return values if self.count == 2 else values[0]

    def matches(self, got, wanted):
        """Compares one element, as decoded, with what the meaning gave."""
        if not self.is_float:
            return (got - int(wanted)) % 2 ** self.bits == 0
        if isinstance(wanted, meanings.Near):
            return math.isclose(got, wanted, rel_tol=2.0 ** (2 - reals.FORMATS[self.element][1]))
        wanted = wanted if isinstance(wanted, meanings.Rounded) else meanings.Rounded(wanted)
        bits = reals.encode(self.element, wanted.value, wanted.mode, wanted.saturate)
        return repr(got) == repr(reals.decode(self.element, bits))


def one_case(text, kinds, constants, address, result_offset):
    """PTX that runs the instruction on inputs that it loads, or on those given as constants."""
    lines = ["{"] + [f".reg .{kind.register} %v{i};" for i, kind in enumerate(kinds)]
    for i, (kind, constant) in enumerate(zip(kinds[1:], constants), 1):
        lines.append(f"ld.global.u64 %wide, [%in + {address + 8 * (i - 1)}];"
                     if constant is None else f"mov.u64 %wide, {constant:#x};")
        lines.append({"pred": f"and.b64 %wide, %wide, 1; setp.ne.u64 %v{i}, %wide, 0;",
                      "b64": f"mov.b64 %v{i}, %wide;"}.get(
                          kind.register, f"cvt.u{kind.register[1:]}.u64 %v{i}, %wide;"))
    operands = "" if "$" in text else " " + ", ".join(f"${i}" for i in range(len(kinds)))
    lines.append((text + operands).replace("$", "%v") + ";")
    if kinds[0].register == "pred":
        lines.append(f"selp.u64 %wide, 1, 0, %v0; st.global.u64 [%out + {result_offset}], %wide;")
    else:
        lines.append(f"st.global.{kinds[0].register} [%out + {result_offset}], %v0;")
    return lines + ["}"]


def kernel(number, text, kinds, cases, rng):
    lines = [f""".visible .entry k{number}(.param .u64 in, .param .u64 out) {{
        .reg .b64 %in, %out, %wide; .reg .b32 %thread; .reg .pred %other;
        ld.param.u64 %in, [in]; ld.param.u64 %out, [out]; mov.u32 %thread, %tid.x;
        mad.wide.u32 %in, %thread, {8 * MAX_INPUTS}, %in; mad.wide.u32 %out, %thread, 8, %out;"""]
    lines += one_case(text, kinds, [None] * MAX_INPUTS, 0, 0)
    lines.append("setp.ne.u32 %other, %thread, 0; @%other ret;")
    for i, case in enumerate(cases[:CONSTANT_CASES]):
        constants = [bits if rng.random() < 0.7 else None for bits in case]
        lines += one_case(text, kinds, constants, 8 * MAX_INPUTS * i, 8 * (CASES + i))
    return lines + ["ret; }"]


def mistakes(text, kinds, meaning, cases, results):
    for case, bits in zip(cases + cases[:CONSTANT_CASES], results):
        inputs = [kind.decode(word) for kind, word in zip(kinds[1:], case)]
        got = kinds[0].decode(bits)
        if kinds[0].count == 1:
            got, wanted = [got], [meaning(*inputs)]
        else:
            wanted = list(map(meaning, *inputs)) if kinds[1].count == 2 else meaning(*inputs)
        if not all(map(kinds[0].matches, got, wanted)):
            yield f"{text} of {inputs} gave {got}, not {[getattr(x, 'value', x) for x in wanted]}"


def main(group, folder):
    rng = random.Random(1)
    ptx, launches, forms = [".version 8.8", ".target sm_100", ".address_size 64"], [], []
    for number, (text, types, meaning) in enumerate(meanings.GROUPS[group]()):
        kinds = [Kind(name) for name in types]
        cases = [[kind.pick(rng) for kind in kinds[1:]] for _ in range(CASES)]
        forms.append((text, kinds, meaning, cases))
        ptx += kernel(number, text, kinds, cases, rng)
        words = [hex(word) for case in cases for word in (case + [0] * MAX_INPUTS)[:MAX_INPUTS]]
        launches += [f".global u64 in{number}[] = {{{', '.join(words)}}}",
                     f".global u64 out{number}[{CASES + CONSTANT_CASES}]",
                     f".launch k{number}<<<1, {CASES}>>>(in{number}, out{number})",
                     f".print out{number}"]
    os.makedirs(folder, exist_ok=True)
    paths = [os.path.join(folder, name) for name in ["forms.ptx", "launches.s"]]
    for path, lines in zip(paths, [ptx, launches]):
        with open(path, "w") as file:
            file.write("\n".join(lines) + "\n")
    output = subprocess.check_output(["simt", "run", "--fast", "-q"] + paths, text=True)
    rows = [[int(word) for word in row.split(",")] for row in re.findall(r"= \[(.*)\]", output)]
    assert [len(row) for row in rows] == [CASES + CONSTANT_CASES] * len(forms)
    wrong = [line for form, row in zip(forms, rows) for line in list(mistakes(*form, row))[:2]]
    print("\n".join(wrong + [f"{len(forms)} forms, {len(wrong)} wrong"]))
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
