"""Damages the DWARF in PTX files at random. Each must still assemble in silence, to a binary that
loads, with the instructions that the file has without any DWARF.

usage: variables.py FOLDER ROUNDS FILE...
"""

import random
import re
import subprocess
import sys
from pathlib import Path


def simt(*arguments):
    done = subprocess.run(["simt", *map(str, arguments)], capture_output=True, errors="replace")
    assert done.returncode == 0 and not done.stderr, (arguments, done.returncode, done.stderr)
    return done.stdout


def instructions(path, text):
    path.write_text(text)
    simt("as", path, "-o", path.with_suffix(".bin"))
    listing = simt("dis", path.with_suffix(".bin"))
    return re.findall(r"(?m)^\s+[@a-z].*", listing), "    .var " in listing


def damaged(rng, lines):
    """Mostly keeps each line's size, so that the reader gets past the damage."""
    lines = list(lines)
    data = [i for i, line in enumerate(lines) if line.startswith(".b")]
    for _ in range(rng.choice([1, 3, 10])):
        i = rng.choice(data)
        size, _, values = lines[i].partition(" ")
        if rng.random() < 0.02:
            lines[i] = rng.choice(["", ".b8", ".b8 1,", "?", "x:", ".b32 a - b", ".b64 -1"])
        elif size == ".b8" and values:
            numbers = values.split(",")
            numbers[rng.randrange(len(numbers))] = str(rng.randrange(rng.choice([10, 256])))
            lines[i] = ".b8 " + ",".join(numbers)
        else:
            lines[i] = rng.choice([lines[j] for j in data if lines[j].startswith(size)])
    return lines


def main():
    folder, rounds = Path(sys.argv[1]), int(sys.argv[2])
    folder.mkdir(exist_ok=True)
    path, rng = folder / "k.ptx", random.Random(1)
    for name in sys.argv[3:]:
        text = Path(name).read_text()
        wanted, has_variables = instructions(path, text[:text.index(".section")])
        assert len(wanted) > 50 and not has_variables
        assert instructions(path, text) == (wanted, True)
        still_read = 0
        for _ in range(rounds):
            got, has_variables = instructions(path, "\n".join(damaged(rng, text.splitlines())))
            assert got == wanted, path
            still_read += has_variables
        assert 0 < still_read < rounds


main()
