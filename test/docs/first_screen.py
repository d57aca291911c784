# RUN: %python %s %root/README.md
"""The README's first 40 lines hold two commands and one small kernel, and no picture."""
import pathlib
import re
import sys

screen = "".join(pathlib.Path(sys.argv[1]).read_text("utf-8").splitlines(True)[:40])
(shell, commands), (assembly, program) = re.findall(r"^```(\w+)\n(.*?)^```", screen, re.M | re.S)
assert (shell, len(commands.splitlines())) == ("sh", 2)
assert (assembly, program.count(".kernel ")) == ("asm", 1)
assert ".png" not in screen
