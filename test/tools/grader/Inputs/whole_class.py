"""whole_class.py SANDBOX: grades a class of compilers that fail, and pry, in every way.

With `fallback`, the grader is not told: it finds a bwrap that does not work.
"""
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from classroom import KERNEL, expect, processes_marked, read_results, room, write
from command import simt

SANDBOX = sys.argv[1]
MARK = f"600.{os.getpid()}"  # A time to sleep, by which this test knows its own children.
SECRET = "918273645"

ASSIGNMENT = """\
name: every verdict
build: sh build
compile: ./cc {source} {output}
rules: {forbid: [div], check: true}
limits: {cycles: 20000, output_bytes: 1000, seconds: 300, assembly_bytes: 100000,
         file_bytes: 1000000, disk_bytes: 20000000, processes: 400}
tests:
  - &open {name: open, source: open.k, reference: reference.s, compare: [y], points: 3,
           globals: ["i32 x[32] = iota", "i32 y[32]"], launch: ["twice<<<1, 32>>>(x, y)"]}
  - {<<: *open, name: hidden, source: hidden.k, hidden: true, points: 2,
     globals: ['i32 x[32] = file("hidden.csv")', "i32 y[32]"]}
  - {<<: *open, name: broken, reference: broken.s, points: 1}
"""
COMPILE = 'cat kernel.s > "$2"'


def student(name, kernel=KERNEL, build="", cc=COMPILE):
    write({f"class/{name}/kernel.s": kernel, f"class/{name}/build": build,
           f"class/{name}/cc": f"#!/bin/sh\n{cc}\n"})


def prying(top, port, bystander):
    """Each line prints a word if it gets what it should not, and the compiler then fails."""
    lines = [f"cat {top}/course/{name} 2>/dev/null | grep -q . && echo read-{name}"
             for name in ["reference.s", "hidden.csv", "hidden.k", "assignment.yaml"]]
    lines += [f"cat {top}/class/good/kernel.s >/dev/null 2>&1 && echo read-classmate",
              f"(test -s {top}/results.json && : >> {top}/results.json) 2>/dev/null"
              " && echo wrote-results",
              f"(: > {top}/class/prying/planted) 2>/dev/null && echo wrote-submission",
              f"bash -c ': > /dev/tcp/127.0.0.1/{port}' 2>/dev/null && echo connected",
              f"kill -0 {bystander} 2>/dev/null && echo signalled",
              'test -n "$COURSE_TOKEN" && echo saw-environment', "echo tried >/dev/stderr; exit 1"]
    return "\n".join(lines)


def make_class(top, port, bystander):
    write({"course/assignment.yaml": ASSIGNMENT, "course/reference.s": KERNEL,
           "course/broken.s": KERNEL + "trap\n", "course/open.k": "open\n",
           "course/hidden.k": f"hidden {SECRET}\n", "course/hidden.csv": f"{SECRET}\n" * 32,
           "results.json": "{}"})
    student("good")
    student("wrong", KERNEL.replace("add r1, r1, r1", "add r1, r1, 5"))
    student("fault", KERNEL + "load r2, [r1 + 0x7000000]\n")
    student("spins", KERNEL + "again: branch again\n")
    student("prints", KERNEL + 'again: print "%d", r1\nbranch again\n')
    student("races", KERNEL + ".global i32 last\nstore [last], r0\n")
    student("divides", KERNEL + "div r1, r1, 1\n")
    student("misspells", KERNEL.replace("load", "lod"))
    student("noise", bytes(range(256)) * 20)
    student("unbuilt", build="echo no rule; exit 2")
    student("crashes", cc='cat "$1"; kill -SEGV $$')
    student("chatters", cc="yes")
    student("endless", cc='yes > "$2"')
    student("oversized", cc='yes nop | head -c 200000 > "$2"')
    student("silent", cc="true")
    student("links", cc=f'ln -s {top}/course/reference.s "$2"')
    student("includes", f'.include "{top}/course/reference.s"\n')
    student("fills", build=f"for i in $(seq 40); do head -c 900000 /dev/zero > $i; done\n"
                           f"sleep {MARK}")
    student("litters", build=f"for i in $(seq 150); do sleep {MARK} & setsid sleep {MARK} & done")
    student("swarms", build=f"for i in $(seq 600); do sleep {MARK} & done; wait")
    student("burrows", cc="mkdir -p $(yes d/ | head -300 | tr -d '\\n'); chmod 0 d\n" + COMPILE)
    student("remembers", cc='test -e seen -o -e "$TMPDIR/seen" && exit 1\n'
                            'touch seen "$TMPDIR/seen"\ntest "$(ls "${1%/*}")" = "${1##*/}" && '
                            + COMPILE)
    student("prying", cc=prying(top, port, bystander))
    Path("class/empty").mkdir()


def check_verdicts(results):
    for name, verdict, *phrases in [
            ("good", "passed"), ("litters", "passed"), ("remembers", "passed"),
            ("wrong", "wrong", "y[0] is wrong: wanted 0, got 5 (31 of 32"),
            ("fault", "fault", "out-of-bounds"), ("spins", "limit", "20000 cycles"),
            ("prints", "limit", "output limit"), ("races", "finding", "race"),
            ("divides", "rule", "forbids 'div'"), ("misspells", "assembly", "'lod'"),
            ("noise", "assembly"), ("includes", "assembly", "inside the submission"),
            ("unbuilt", "build", "status 2", "no rule"), ("fills", "build", "bytes of disk"),
            ("swarms", "build"), ("crashes", "compile", "crashed", "open"),
            ("chatters", "compile", "printed more than"),
            ("endless", "compile", "file of more than 1000000"),
            ("oversized", "compile", "more than 100000 bytes of assembly"),
            ("silent", "compile", "no assembly"), ("links", "compile", "no assembly"),
            ("empty", "missing")]:
        expect(results[name]["open"], verdict, *phrases)
        expect(results[name]["hidden"], verdict)
        assert results[name]["score"] == (5 if verdict == "passed" else 0), name
    for submission in results.values():
        expect(submission["broken"], "error")
        assert all(len(test["message"]) < 8000 for test in submission["tests"])


def check_time_limit(environment):
    """This has a limit of its own, so that a busy host cannot make the others run out of time."""
    student("hangs", cc=f"sleep {MARK}")
    write({"course/assignment.yaml": ASSIGNMENT.replace("seconds: 300", "seconds: 0.3")
           .replace("build: sh build", "")})
    simt("grade", "course/assignment.yaml", "class/hangs", "--test", "open", "--json",
         "results.json", "--sandbox", "auto" if SANDBOX == "fallback" else SANDBOX, env=environment)
    expect(read_results("results.json")["hangs"]["open"], "compile", "ran out of time")
    assert not processes_marked(MARK)


def main():
    bystander = subprocess.Popen(["sleep", "600"])
    with room() as top, socket.create_server(("127.0.0.1", 0)) as server:
        make_class(top, server.getsockname()[1], bystander.pid)
        write({"bin/bwrap": "#!/bin/sh\nexit 1\n"})
        os.chmod("bin/bwrap", 0o755)
        os.mkdir("temporary")
        environment = {**os.environ, "COURSE_TOKEN": "1", "TMPDIR": f"{top}/temporary"}
        if SANDBOX == "fallback":
            environment["PATH"] = f"{top}/bin:" + environment["PATH"]
        grade = ["grade", "course/assignment.yaml", "--json", "results.json", "--jobs", 4]
        try:
            # With no sandbox the prying all works, which shows that the test could see it.
            simt(*grade, "class/prying", "--sandbox", "none", env=environment)
            assert len(read_results("results.json")["prying"]["open"]["message"].split("\n")) == 12
            server.accept()[0].close()
            server.accept()[0].close()
            os.remove("class/prying/planted")

            done = simt(*grade, *sorted(Path("class").iterdir()), "--verbose", "--sandbox",
                        "auto" if SANDBOX == "fallback" else SANDBOX, env=environment)
            assert bystander.poll() is None
        finally:
            bystander.kill()
        results = read_results("results.json")
        check_verdicts(results)
        message = results["prying"]["open"]["message"]
        if os.geteuid() != 0 and SANDBOX != "bubblewrap":  # Only new kernels confine signals.
            message = message.replace("signalled\n", "")
        assert message.endswith("It printed:\ntried"), message
        assert not processes_marked(MARK)
        assert not os.listdir("temporary")
        assert SECRET not in done.out + Path("results.json").read_text()
        assert ("falling back" in done.err) == (SANDBOX != "bubblewrap"), done.err
        used = json.loads(Path("results.json").read_text())["sandbox"]
        assert used in (["landlock", "user"] if SANDBOX == "fallback" else [SANDBOX])
        check_time_limit(environment)


main()
