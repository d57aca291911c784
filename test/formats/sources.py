# Encodings, line ends, carets and the limit on errors.
# RUN: %python %s %t
"""Source files as editors save them, and where a diagnostic's caret lands in them."""
import os
import subprocess
import sys

os.makedirs(sys.argv[1], exist_ok=True)
os.chdir(sys.argv[1])


def run(contents):
    with open("a.s", "wb") as file:
        file.write(contents.encode() if isinstance(contents, str) else contents)
    return subprocess.run(["simt", "run", "a.s"], capture_output=True, encoding="utf-8",
                          env={**os.environ, "LC_ALL": "C"})


def saved_forms(text):
    marked = "\ufeff" + text.replace("\n", "\r\n")
    return [text, text.rstrip("\n"), text.replace("\n", "\r"),
            *(marked.encode(name) for name in ("utf-8", "utf-16-le", "utf-16-be"))]


for contents in saved_forms('mov r1, 7 ; é\n\nprint "é日😀 %d\\n", r1\n'):
    done = run(contents)
    assert (done.returncode, done.stdout) == (0, "é日😀 7\n"), done
for contents in saved_forms("nop  ; é\n\n/*日*/ branch nowhere\n"):
    done = run(contents)
    assert done.returncode == 1 and done.stderr.startswith("a.s:3:14: error: "), done

for name in "utf-16-le", "utf-16-be", "utf-32", "utf-32-be":
    done = run("; A comment\nnop\n".encode(name))
    assert done.returncode == 1 and "save text as UTF-8, or as UTF-16 with a" in done.stderr, done
done = run('\ufeffprint "\ud83d!"'.encode("utf-16-le", "surrogatepass"))
assert done.stdout == "\ufffd!", done

every_byte = bytes(byte for byte in range(256) if byte != ord("\n"))
done = run(b"; " + every_byte + b'\nprint "ok"\nnop\n')
assert (done.returncode, done.stdout) == (0, "ok"), done


def expect_quote(line, column, quoted, marks):
    shown = run(line).stderr.split("\n")
    assert shown[0].startswith(f"a.s:1:{column}: error: ") and shown[1:3] == [quoted, marks], shown


MISTAKE, UNDERLINE = "branch nowhere", "       ^~~~~~~"
for before, shown, blanks in [
    ("\t \t", "\t \t", "\t \t"),
    ("/*日本😀*/\t", "/*日本😀*/\t", " " * 10 + "\t"),
    ("/*e\u0301é*/", "/*e\u0301é*/", " " * 6),
    ("/*\x1b[2J\x9b\u202e*/", r"/*\x1b[2J\u009b\u202e*/", " " * 23),
]:
    expect_quote(before + MISTAKE, len(before) + 8, shown + MISTAKE, blanks + UNDERLINE)
expect_quote(b"/*\xff\0*/" + MISTAKE.encode(), 14, r"/*\xff\x00*/" + MISTAKE, " " * 12 + UNDERLINE)

# 66 bytes are kept on each side of the caret.
expect_quote(" " * 100000 + MISTAKE + " ;" + "x" * 100000, 100008,
             "..." + " " * 59 + MISTAKE + " ;" + "x" * 57 + "...", " " * 62 + UNDERLINE)
assert len(run("branch " + "x" * 100000).stderr) < 1000

shown = run("".join(f"branch nowhere{i}\n" for i in range(150))).stderr
assert shown.count("error:") == 100 and shown.count("too many errors") == 1, shown
