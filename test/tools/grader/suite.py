# RUN: %python %s
"""A compiler course's tests: patterns, input, exit codes, faults, rejections and commands."""
import csv
import json
import subprocess
from pathlib import Path

from classroom import expect, grade, room, write
from command import simt

# The language is assembly, and a source with the word "bad" in it is to be rejected.
ASSIGNMENT = r"""
compile: sh cc {source} > {output}
whitespace: ignore
tests:
  - source: suite/*.k
    group: programs
    hint: see {stem}.out
    stdin: {file: "suite/{stem}.in"}
    expect: {stdout: {file: "suite/{stem}.out"}}
  - {name: exits, source: exits.k, stdin: "41 %\n", expect: {exit: 42}}
  - {name: like-reference, source: exits.k, stdin: "6", reference: exits.k, hidden: true}
  - {name: faults, source: faults/*.k, group: faults, expect: {fault: "{stem}"}}
  - {source: "errors/*/*.k", group: errors, expect: {rejected: true, message: "line [0-9]+: bad"}}
  - {name: words, source: words.k, command: "sh cc --count {source}", expect: {stdout: 3}}
  - {name: piped, command: "cat; exit 3", stdin: "a\n", expect: {stdout: "a", exit: 3}}
"""
RUNTIME = '.include "simt/runtime.s"\n.kernel main\n'
GOOD = """
[ "$1" = --count ] && exec wc -w < "$2"
grep -q bad "$1" && { echo "line 1: bad" >&2; exit 255; }
cat "$1"
"""
FAULTS = {"divide": "mov r1, 0\ndiv r1, 1, r1", "bounds": "mov r1, 4\nload r1, [r1]",
          "trap": "trap", "stack": ".kernel main\ncall f\n.func f\ncall f\nret",
          "any": ".global i32 x[2]\nload r1, [x + 1]"}
REJECTIONS = ["syntax/one", "types/it's two"]


def rejecting(how):
    return GOOD.replace('echo "line 1: bad" >&2; exit 255;', how + ";")


with room():
    write({"c [1]/a.yaml": ASSIGNMENT, "c [1]/words.k": "one two three",
           "c [1]/suite/echo.k": RUNTIME + 'call %n, read_int()\nprint "%d \\n\\n", %n',
           "c [1]/suite/echo.in": "17\n", "c [1]/suite/echo.out": "17\r\n",
           "c [1]/suite/plain.k": 'print "a\\n\\nb"', "c [1]/suite/plain.out": "a\t\n\nb\n",
           "c [1]/exits.k": RUNTIME + "call %n, read_int()\nadd %n, %n, 1\ncall exit(%n)"})
    write({f"c [1]/faults/{name}.k": text for name, text in FAULTS.items()})
    write({f"c [1]/errors/{name}.k": "bad" for name in REJECTIONS})
    CLASS = {"good": GOOD, "on-stdout": rejecting('echo "line 7: bad"; exit 1'),
             "accepts": rejecting("exit 0"), "vague": rejecting("exit 1"),
             "crashes": rejecting('echo "line 1: bad" >&2; kill -SEGV $$'),
             "throws": rejecting("""exec /usr/bin/python3 -c 'raise OSError("line 1: bad")'"""),
             "lost": rejecting('echo "line 1: bad" >&2; absent-program; exit'),
             "refuses": GOOD.replace("grep -q bad", "test -e"),
             "traps": GOOD.replace('cat "$1"', "echo trap"),
             "idles": GOOD.replace('cat "$1"', "echo nop").replace("-w", "-c"),
             "joins": GOOD.replace('cat "$1"', r"""printf '%s' 'print "a\nb"'""")}
    write({f"{name}/cc": text for name, text in CLASS.items()})
    results = grade("c [1]/a.yaml", *CLASS, "--csv", "grades.csv")
    assert [test["name"] for test in results["good"]["tests"]] == [
        "echo", "plain", "exits", "like-reference", *[f"faults/{name}" for name in sorted(FAULTS)],
        *REJECTIONS, "words", "piped"]
    assert results["good"]["score"] == results["on-stdout"]["score"] == 13, results["good"]
    for name, *expected in [("accepts", "wrong", "must reject"), ("vague", "wrong", "must match"),
                            ("crashes", "compile", "crashed"), ("throws", "compile", "crashed"),
                            ("lost", "compile", "127"), ("refuses", "wrong", "a valid test")]:
        for test in REJECTIONS:
            expect(results[name][test], *expected)
    expect(results["refuses"]["words"], "passed")
    for name in FAULTS:
        expect(results["traps"][f"faults/{name}"], "passed" if name in "trap any" else "fault")
        expect(results["idles"][f"faults/{name}"], "wrong", "ran to its end")
    expect(results["idles"]["exits"], "wrong", "the exit code is wrong: wanted 42, got 0")
    expect(results["idles"]["like-reference"], "wrong", "the exit code", "withheld")
    expect(results["idles"]["words"], "wrong", r'wanted "3\n", got "13\n"')
    expect(results["joins"]["plain"], "wrong", "line 2 of stdout", "hint: see plain.out")
    assert results["good"]["plain"]["message"] == ""

    assert [tuple(group.values()) for group in results["traps"]["groups"]] == [
        ("programs", 0, 2), ("faults", 2, 5), ("errors", 2, 2)]
    with open("grades.csv") as file:
        assert [row["group errors"] for row in csv.DictReader(file)][:3] == ["2", "2", "0"]
    assert "group faults: 2/5" in simt("grade", "c [1]/a.yaml", "traps").out

    # Picking only the rejections does not let a compiler off its valid tests.
    some = grade("c [1]/a.yaml", "good", "refuses", "--test", "errors")
    assert [(each["score"], each["max_score"]) for each in some.values()] == [(2, 2), (0, 2)]

    # The commands in feedback give the program its input.
    write({"adds/cc": GOOD.replace('cat "$1"', 'sed "s/, 1$/, 2/" "$1"')})
    message = grade("c [1]/a.yaml", "adds", "--test", "exits")["adds"]["exits"]["message"]
    commands = message.split("To debug it:")[1].replace("simt debug", "simt run") + " --json -"
    done = subprocess.run(["bash", "-c", commands], capture_output=True)
    assert json.loads(done.stdout)["exit_code"] == 43, done

    # The students' copy gives the same results.
    simt("grade", "c [1]/a.yaml", "--validate", "--public", "handout")
    for name, public in grade("handout/a.yaml", *CLASS).items():
        assert [(test["name"], test["verdict"]) for test in public["tests"]] == [
            (test["name"], test["verdict"]) for test in results[name]["tests"]
            if not test["hidden"]]

    write({"c [1]/a.yaml": ASSIGNMENT.replace("whitespace: ignore", "")})
    exact = grade("c [1]/a.yaml", "good", "joins")
    expect(exact["good"]["plain"], "wrong", "Only whitespace differs")
    assert "whitespace" not in exact["joins"]["plain"]["message"]

    # The message is "line 1: bad".
    PATTERNS = {r"line\s\d+:": "passed", r"line [\d,]+: \w+$": "passed", r"(?i)LINE": "passed",
                r"[[:alpha:]]+ \d": "passed", r"line \D": "wrong", r"ba\d": "wrong",
                r"\\d": "wrong", r"\[\d": "wrong"}
    write({"deep/a.k": "nop", "deep/b/c.k": "nop", "deep/b/d/e.k": "nop", "bad.k": "bad"})
    write({"a.yaml": json.dumps({"compile": "sh cc {source}", "tests": [
        {"source": "deep/**/*.k", "expect": {"exit": 0}},
        *[{"name": each, "source": "bad.k", "expect": {"rejected": each}} for each in PATTERNS]]})})
    assert {test["name"]: test["verdict"] for test in grade("a.yaml", "good")["good"]["tests"]} == {
        "a": "passed", "b/c": "passed", "b/d/e": "passed", **PATTERNS}

    write({"a.yaml": "{compile: sh cc, tests: [{name: t, source: a.yaml, expect: {rejected: x}}]}"})
    expect(grade("a.yaml", "refuses")["refuses"]["t"], "error")
    assert Path("handout/suite/echo.in").read_text() == "17\n"
