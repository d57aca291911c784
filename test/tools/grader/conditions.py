# RUN: %python %s
"""What a test may set for itself, the instructor's files, and limits that a reference sets."""
import os
from pathlib import Path

from classroom import expect, grade, room, write
from command import simt

with room():
    # Ten dependent adds take 4 cycles each on toy, and 2 each for a thread on scalar.
    write({"k.s": "add r20, r20, 1\n" * 10, "sub/readme": "", "a.yaml": """
compile: cat
rules: {forbid: [add], max_registers: 32}
tests:
  - &t {name: shared, source: k.s, expect: {stdout: ""}}
  - &own {<<: *t, name: rules, rules: {forbid: []}}
  - {<<: *t, name: registers, rules: {forbid: [], max_registers: 20}}
  - {<<: *own, name: machine, machine: scalar}
  - {<<: *own, name: limits, limits: {cycles: 30}}
  - {<<: *own, name: seconds, compile: sleep 600, limits: {seconds: 0.2}}
  - {<<: *own, name: compile, compile: head -n 5}
"""})
    simt("grade", "a.yaml", "--public", "handout")
    for assignment in ["a.yaml", "handout/a.yaml"]:
        assert [(test["verdict"], test["cycles"])
                for test in grade(assignment, "sub")["sub"]["tests"]] == [
            ("rule", None), ("passed", 40), ("rule", None), ("passed", 20), ("limit", None),
            ("compile", None), ("passed", 20)]

    # The runtime library's instructions, registers and length do not count against a student.
    write({"k.s": '.include "simt/runtime.s"\n.kernel main\n'
                  'mov r0, 8\ncall malloc\ncall read_float',
           "a.yaml": """{rules: {forbid: [branch], max_code: 4, max_registers: 2,
                                 named_registers: false, check: true},
                         tests: [{name: t, source: k.s, expect: {exit: 0}}]}"""})
    expect(grade("a.yaml", "k.s")["k.s"]["t"], "passed")

    # The instructor's files replace a student's, and a link in their way leads nowhere.
    write({"c/a.yaml": """
build: sh build
files: [build, lib]
tests:
  - {name: one, source: out.s, files: {lib/extra.s: other.s}, expect: {stdout: "ours other"}}
  - {name: two, source: out.s, expect: {stdout: "ours extra"}}
""", "c/build": "cat main.s > out.s", "c/lib/ours.s": 'print "ours"', "c/other.s": 'print " other"',
           "c/lib/extra.s": 'print " extra"', "safe/ours.s": "untouched"})
    MAIN = '.include "lib/ours.s"\n.include "lib/extra.s"\n'
    write({"own/main.s": MAIN, "own/build": "exit 1", "own/lib/ours.s": "trap",
           "linked/main.s": MAIN, "linked/elsewhere/ours.s": "trap"})
    os.symlink("elsewhere", "linked/lib")
    simt("grade", "c/a.yaml", "--public", "handout")
    for assignment in ["c/a.yaml", "handout/a.yaml"]:
        assert [each["score"] for each in grade(assignment, "own", "linked").values()] == [2, 2]
    assert Path("own/lib/ours.s").read_text() == "trap"

    # With no command to run, a driver can include a student's file, and needs no sandbox.
    write({"c/b.yaml": "{files: main.s, tests: [{name: t, source: main.s, expect: {stdout: hi}}]}",
           "c/main.s": '.include "f.s"', "f.s": 'print "hi"', "folder/f.s": 'print "hi"'})
    assert [each["score"] for each in grade("c/b.yaml", "f.s", "folder").values()] == [1, 1]

    # The reference takes 8,000 adds of 4 cycles and a print, and the limit is 200 times that.
    write({"spins.s": "again: div r1, r1, 1\nbranch again", "quick.s": 'print "hi"',
           "slow.s": "add r1, r1, 1\n" * 8000 + 'print "hi"', "a.yaml": """
tests: [{name: quick, source: k.s, reference: quick.s},
        {name: slow, source: k.s, reference: slow.s}]"""})
    simt("grade", "a.yaml", "--public", "handout")
    for assignment in ["a.yaml", "handout/a.yaml"]:
        results = grade(assignment, "spins.s", "slow.s")
        expect(results["slow.s"]["quick"], "passed")
        expect(results["spins.s"]["quick"], "limit", "of 5000000 cycles")
        expect(results["spins.s"]["slow"], "limit",
               f"of {200 * results['slow.s']['slow']['cycles']} cycles")
