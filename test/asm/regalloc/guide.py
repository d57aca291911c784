# Every program in the guide for compiler writers prints what its comments say.
# RUN: %python %s %root/docs/compilers.md | FileCheck %s
# CHECK: {{^}}9 programs
"""Runs each asm listing of a page, and compares its output with the comments after its .prints."""
import re
import subprocess
import sys

with open(sys.argv[1], encoding="utf-8") as page:
    programs = re.findall(r"^```asm\n(.*?)^```", page.read(), re.MULTILINE | re.DOTALL)
for program in programs:
    expected = re.findall(r"^\.print .*; (.*)", program, re.MULTILINE)
    for limit in 16, 255:
        done = subprocess.run(["simt", "run", "-", f"--max-registers={limit}"], input=program,
                              capture_output=True, text=True)
        if not expected or done.stdout.splitlines() != expected or "warning" in done.stderr:
            sys.exit(f"{program}\ngave:\n{done.stdout}{done.stderr}")
print(len(programs), "programs")
