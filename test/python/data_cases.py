"""Gives data files to `simt run`, and checks what it makes of them."""
import os
import subprocess
import sys

folder = sys.argv[1]
os.makedirs(folder, exist_ok=True)


def run(name, contents, declaration):
    with open(os.path.join(folder, name), "wb") as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)
    with open(os.path.join(folder, "read.s"), "w") as file:
        file.write(f'.global {declaration} = file("{name}")\nnop\n.print x\n')
    return subprocess.run(["simt", "run", "--fast", "read.s"], cwd=folder, capture_output=True,
                          text=True)


def reads(name, contents, values, declaration="f32 x[]"):
    done = run(name, contents, declaration)
    assert (done.returncode, done.stdout) == (0, f"x = [{values}]\n"), (contents, done)
    assert "warning" not in done.stderr, (contents, done)


def refuses(name, contents, message, declaration="f32 x[]"):
    done = run(name, contents, declaration)
    assert done.returncode == 1 and message in done.stderr, (contents, done)
    assert done.stderr.count("error:") == 1 and name in done.stderr, (contents, done)
