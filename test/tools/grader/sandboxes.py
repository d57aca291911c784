# REQUIRES: bubblewrap
# RUN: %python %s
"""What a compiler can use does not depend on the sandbox, or on who grades and where."""
import ctypes
import json
import os
import shutil
import subprocess
from pathlib import Path

from classroom import expect, grade, room, write

MARK = f"simt-test-{os.getpid()}"
ASSIGNMENT = """
compile: sh cc
limits: {build_memory_bytes: 100000000, disk_bytes: 5000000}
tests: [{name: t, source: a.yaml, expect: {stdout: ok}},
        {name: u, source: a.yaml, expect: {stdout: ok}}]
"""
PRINT = """\necho 'print "ok"'"""
PYTHON = "/usr/bin/python3 -Ic '{}' || exit"
# Two students, and each of their tests, take the same names.
SCRATCH = f"""for f in /tmp/{MARK} /dev/shm/{MARK}-shm; do
    test ! -e $f && echo $$ > $f && sleep 0.1 && test $(cat $f) = $$ || exit; done"""
CLASS = {
    "scratch": (SCRATCH, "passed"),
    "same-scratch": (SCRATCH, "passed"),
    "lock": (PYTHON.format("import multiprocessing; multiprocessing.Lock()"), "passed"),
    "reserves": (PYTHON.format("import mmap; mmap.mmap(-1, 1 << 29, mmap.MAP_PRIVATE)"), "passed"),
    "forks": (PYTHON.format("import os, time; a = b\"x\" * 40000000; os.fork(); os.fork(); "
                            "time.sleep(0.3)") + "; sleep 0.1", "passed"),
    "uses": ("dd if=/dev/zero of=/dev/null bs=130M count=1", "compile", "bytes of memory"),
    "fills": (f"head -c 6000000 /dev/zero > /dev/shm/{MARK}", "compile", "bytes of disk"),
    "tool": ("tool && test -f ~/.rustup/settings && test -d $CARGO_HOME && ! touch ~/.cargo/new"
             " && ! cat $CARGO_HOME/../notes || exit", "passed"),
}


def as_in_a_container():
    """Root, without the right to mount."""
    drop_capability, administration = 24, 21
    assert ctypes.CDLL(None).prctl(drop_capability, administration, 0, 0, 0) == 0


def try_class(sandbox, **options):
    environment = {**os.environ, "HOME": f"{top}/home", "CARGO_HOME": f"{top}/home/.cargo"}
    results = grade("course/a.yaml", *[f"class/{name}" for name in CLASS], "--sandbox", sandbox,
                    "--jobs", 2, "--allow", "home/.cargo", env=environment, **options)
    for name, (_, *expected) in CLASS.items():
        for test in results[name]["tests"]:
            expect(test, *expected)
    assert not [*Path("/tmp").glob(MARK), *Path("/dev/shm").glob(MARK + "*")]
    assert [os.stat(name).st_mode & 0o777 for name in ["home", "home/notes"]] == [0o700, 0o644]
    expect(grade("course/a.yaml", "class/tool", "--sandbox", sandbox, env=environment,
                 **options)["tool"]["t"], "compile", f"--allow {top}/home/.cargo")
    os.remove("results.json")


with room() as top:
    write({"course/a.yaml": ASSIGNMENT, "home/.cargo/bin/tool": "#!/bin/sh\n",
           "home/.rustup/settings": "", "home/notes": "secret"})
    write({f"class/{name}/cc": case[0] + PRINT for name, case in CLASS.items()})
    os.chmod("home/.cargo/bin/tool", 0o755)
    os.chmod("home", 0o700)
    has_landlock = ctypes.CDLL(None).syscall(444, 0, 0, 1) > 0
    fallbacks = ["landlock"] * has_landlock + ["user"] * (os.geteuid() == 0)
    for sandbox in ["bubblewrap", *fallbacks]:
        try_class(sandbox)
    if os.geteuid() == 0:
        try_class(fallbacks[0], preexec_fn=as_in_a_container)

    # In a user namespace that maps nobody, the grader is not root and can make no other namespace.
    def without_sandbox(*arguments):
        return subprocess.run(["unshare", "--user", shutil.which("simt"), "grade", *arguments],
                              capture_output=True, text=True)

    write({"plain/cc": "touch $MARK" + PRINT, "other/cc": PRINT,
           "course/hidden.yaml": ASSIGNMENT.replace("name: u", "name: u, hidden: true")})
    os.environ["MARK"] = str(top / "ran")
    for arguments in [["course/a.yaml", "plain", "other"], ["course/hidden.yaml", "plain"],
                      ["course/hidden.yaml", "plain", "--test", "t"],
                      ["course/hidden.yaml", "plain", "--reveal"]]:
        done = without_sandbox(*arguments)
        assert done.returncode == 1 and "--sandbox none" in done.stderr, done
        assert not Path("ran").exists()
    for arguments in [["course/a.yaml", "plain"],
                      ["course/hidden.yaml", "plain", "--sandbox=none"]]:
        results = json.loads(without_sandbox(*arguments, "--json", "-").stdout)
        assert results["sandbox"] == "none" and results["submissions"][0]["score"] == 2
        os.remove("ran")
