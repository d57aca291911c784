"""Runs each program in a folder, timed, fast and shuffled, and compares what the checker finds with
the lines marked `; finds KIND...`. A line `; with OPTION...` adds options.
"""
import re
import sys
from pathlib import Path

from findings import MODES, places, run

paths = sorted(Path(sys.argv[1]).glob("*.s"))
for path in paths:
    text = path.read_text()
    expected = sorted((number, kind) for number, line in enumerate(text.splitlines(), 1)
                      for kind in line.partition("; finds ")[2].split())
    options = " ".join(re.findall(r"^; with (.*)", text, re.M)).split()
    for mode in MODES:
        found = places(run(str(path), "--check", *options, *mode)[0])
        assert found == expected, f"{path.name} {mode}: found {found}, not {expected}"
assert paths, "there are no cases"
