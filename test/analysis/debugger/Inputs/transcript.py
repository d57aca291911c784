"""Types the commands of a page's session, and compares the answers. "..." stands for a number."""
import re
import subprocess
import sys
from pathlib import Path

page = Path(sys.argv[1]).read_text()
for name, text in re.findall(r"<!-- file: (\S+) -->\n```\w*\n(.*?)```", page, re.S):
    Path(name).write_text(text)
expected = "".join(re.findall(r"```text\n(.*?)```", page, re.S))
commands = re.findall(r"^\(simt\) (.*)", expected, re.M)
assert len(commands) > 5

command = re.search(r"Start `(simt debug .*?)`", page)[1].split()
found = subprocess.run(command, text=True, check=True,
                       input="".join(f"echo (simt) {line}\\n\n{line}\n" for line in commands),
                       stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
assert re.fullmatch(r"\d+".join(map(re.escape, expected.split("..."))), found), found
