# RUN: %python %s %root/test/asm/ptx/Inputs/compiled/findings.ptx
# RUN: %python %s %root/test/asm/ptx/Inputs/compiled/findings-debug.ptx
"""Runs the kernels of Inputs/findings.cu, as nvcc compiled them to the PTX file that is given, and
compares what the checker finds with the lines that are marked."""
import re
import sys
from pathlib import Path

from findings import places, run

source = (Path(__file__).parent / "Inputs/findings.cu").read_text()
expected = [(number, kind) for number, line in enumerate(source.splitlines(), 1)
            for kind in line.partition("// finds ")[2].split()]
launches = []
for name in re.findall(r"^KERNEL (\w+)", source, re.M):
    launches += ["--global", f"u8 {name}_buffer[4096]", "--launch",
                 f"{name}<<<2, 64>>>({name}_buffer, 4)"]
for mode in [], ["--fast"]:
    found = sorted(set(places(run(sys.argv[1], "--check", *launches, *mode)[0])))
    assert found == expected, f"{mode}: found {found}, not {expected}"
