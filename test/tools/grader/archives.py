# RUN: %python %s
"""Submissions as students pack them, and archives that are damaged, too large or hostile."""
import os
import subprocess
from pathlib import Path
from tarfile import FIFOTYPE, LNKTYPE, SYMTYPE

from classroom import expect, grade, room, tarred, write, zipped

OK = 'print "ok"\n'
TESTS = "limits: {disk_bytes: 1000000}\ntests: [{name: t, source: %s, expect: {stdout: ok}}]\n"
INCLUDES = {"k.s": '.include "żółw/a.s"', "żółw/a.s": OK}


def check(assignment, cases):
    write({"a.yaml": assignment})
    write({f"class/{name}": case[0] for name, case in cases.items()})
    names = [name.split("/")[0] for name in cases]
    results = grade("a.yaml", *[f"class/{name}" for name in names],
                    env={**os.environ, "TMPDIR": f"{top}/temporary", "LC_ALL": "C"})
    for name, (_, *expected) in zip(names, cases.values()):
        expect(results[name]["t"], *expected)
    assert not os.listdir("temporary") and os.listdir("outside") == ["secret.s"]
    assert Path("outside/secret.s").read_text() == OK
    return results


with room() as top:
    os.mkdir("temporary")
    write({"outside/secret.s": OK, "k.s": OK})
    subprocess.run(["zip", "-q", "-P", "word", "locked.zip", "k.s"], check=True)
    whole = zipped({"k.s": OK + "".join(f"; {i * i}\n" for i in range(500))})
    bomb = {"k.s": OK, "zeros": bytes(3000000)}
    results = check(TESTS % "k.s", {
        "plain.zip": (zipped(INCLUDES), "passed"),
        "plain.tar.gz": (tarred({"./" + name: text for name, text in INCLUDES.items()}), "passed"),
        "misnamed.s": (whole, "passed"),
        "mac.ZIP": (zipped({"lab 1/k.s": OK, "__MACOSX/lab 1/._k.s": "", ".DS_Store": ""}),
                    "passed"),
        "mac.tgz": (tarred({"._lab": "", "lab/._k.s": "", "lab/k.s": OK}), "passed"),
        "windows.zip": (zipped({"lab\\k.s": '.include "x/a.s"', "lab\\x\\a.s": OK}), "passed"),
        "twice.zip": (zipped({"a/lab.zip": zipped({"b/c/k.s": OK})}), "passed"),
        "in-folder/lab.zip": (whole, "passed"),
        "wrapped/lab/k.s": (OK, "passed"),
        "renamed.zip": (zipped({"k-1.s": "trap", "k (2).s": OK, "kk-3.s": "trap"}), "passed"),
        "hard.tgz": (tarred({"a.s": OK, "k.s": (LNKTYPE, "a.s"), "p": (FIFOTYPE, "")}), "passed"),
        "wrong.zip": (zipped({"k.s": 'print "no"'}), "wrong"),
        "other.zip": (zipped({"a.s": OK, "b.s": OK}), "missing", "it holds a.s, b.s"),
        "empty.zip": (zipped({}), "missing", "empty"),
        "nothing.zip": ("", "missing"),
        "text.zip": (OK, "missing", "cannot unpack 'text.zip'"),
        "cut.zip": (whole[:300], "missing", "damaged"),
        "cut.tgz": (tarred({"k.s": os.urandom(9000)})[:3000], "missing", "damaged"),
        "flipped.zip": (whole[:200] + b"\0\0\0" + whole[203:], "missing", "damaged"),
        "locked.zip": (Path("locked.zip").read_bytes(), "missing", "password"),
        "bomb.zip": (zipped(bomb), "missing", "more than 1000000 bytes"),
        "bomb.tgz": (tarred(bomb), "missing", "more than 1000000 bytes"),
        "many.zip": (zipped({f"{i}": "" for i in range(300)}), "missing", "more than"),
        "deep.zip": (zipped({"d/" * 100 + "k.s": OK}), "missing", "too deep"),
        "long.zip": (zipped({"n" * 300: OK}), "missing", "too long"),
        "climbs.zip": (zipped({"../../../outside/new": "", f"{top}/outside/secret.s": "",
                               "k.s": OK}), "passed"),
        "through.tgz": (tarred({"l": (SYMTYPE, f"{top}/outside"), "l/new": "", "k.s": OK}),
                        "passed"),
        "over.tgz": (tarred({"k.s": (SYMTYPE, f"{top}/outside/secret.s"), "./k.s": "trap"}),
                     "fault"),
        "reads.tgz": (tarred({"k.s": (SYMTYPE, f"{top}/outside/secret.s")}), "missing"),
        "links.tgz": (tarred({"l": (SYMTYPE, f"{top}/outside"), "k.s": (LNKTYPE, "l/secret.s")}),
                      "missing")})

    # The commands in feedback first get the assembly out of the archive.
    commands = results["wrong.zip"]["t"]["message"].split("To debug it:")[1]
    assert "no" in subprocess.run(["bash", "-ec", commands.replace("simt debug", "simt run")],
                                  capture_output=True, text=True, check=True).stdout

    # A folder that the assignment names is not stepped into.
    check(TESTS % "src/k.s", {"src.zip": (zipped({"src/k.s": OK}), "passed"),
                              "lab.zip": (zipped({"lab/src/k.s": OK}), "passed")})
    check("build: unzip -q *.zip\n" + TESTS % "k.s", {"own.zip": (whole, "passed")})

    # Scripts from Windows, which has no mark for what may be run.
    files = {"Makefile": "all:\n\tsh prepare\n", "prepare": "cp a.s \\\n b.s\n", "a.s": OK,
             "cc": "\ufeff#!/bin/sh\nif true; then\ncat b.s\nfi\n"}
    files = {name: text.replace("\n", "\r\n") for name, text in files.items()}
    check("build: sh prepare && make\ncompile: ./cc\n" + TESTS % "a.yaml",
          {"crlf.zip": (zipped({f"cc/{name}": text for name, text in files.items()}), "passed")})
