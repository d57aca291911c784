# RUN: %python %s
"""--resume grades again exactly what has changed, and drops nobody."""
import json
import os
import shutil
from pathlib import Path

from classroom import KERNEL, expect, read_results, room, write
from command import simt

ASSIGNMENT = """
tests:
  - &t {name: one, source: k.s, reference: reference.s, compare: [y],
        globals: ['i32 x[4] = file("x.csv")', "i32 y[4]"], launch: "twice<<<1, 4>>>(x, y)"}
  - {<<: *t, name: two, hidden: true, globals: ["i32 x[4] = 7654320", "i32 y[4]"]}
"""
SQUARES = KERNEL.replace("add", "mul")
LATIN = [os.fsdecode(b"class/Jos\xe9"), os.fsdecode(b"class/Jos\xe8")]
CLASS = ["class/ada", "class/ben", *LATIN]


def resume(*arguments, **options):
    """Each submission's verdicts, with a * on those that were graded in this run."""
    old = json.loads(Path("r.json").read_text())
    for submission in old["submissions"]:
        for test in submission["tests"]:
            test["cycles"] = 1
    write({"r.json": json.dumps(old)})
    simt("grade", "a.yaml", *arguments, "--json", "r.json", "--resume", **options)
    return [" ".join(test["verdict"] + "*" * (test["cycles"] != 1) for test in each["tests"])
            for each in read_results("r.json").values()]


with room() as top:
    write({"a.yaml": ASSIGNMENT, "reference.s": '.include "lib/k.s"', "lib/k.s": KERNEL,
           "x.csv": "1,2,3,4", "class/ada/k.s": KERNEL, "class/ben/k.s": SQUARES,
           LATIN[0] + "/k.s": KERNEL, LATIN[1] + "/k.s": SQUARES})
    simt("grade", "a.yaml", *CLASS, "--json", "r.json", "--resume")
    RIGHT, WRONG = "passed passed", "wrong wrong"
    assert resume(*CLASS) == [RIGHT, WRONG, RIGHT, WRONG]
    for spelling in ["class/ben", "./class/ben/", top / "class/ben", LATIN[1]]:
        assert resume(spelling) == [RIGHT, WRONG, RIGHT, WRONG]
    assert list(read_results("r.json")) == ["ada", "ben", r"Jos\xe9", r"Jos\xe8"]

    # A submission that changes, even with its size and time kept.
    before = os.stat("class/ben/k.s")
    write({"class/ben/k.s": KERNEL})
    os.utime("class/ben/k.s", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert resume(*CLASS) == [RIGHT, "passed* passed*", RIGHT, WRONG]

    # A change to a test reaches those who are not named too. 0 and 2 are their own squares' halves.
    write({"x.csv": "0,2,0,2"})
    assert resume("class/ada") == ["passed* passed"] * 3 + ["passed* wrong"]
    write({"a.yaml": "# A comment.\n" + ASSIGNMENT.replace("name: two", "name: two, points: 5")})
    assert resume("class/ada") == ["passed passed*"] * 3 + ["passed wrong*"]
    write({"lib/k.s": SQUARES})
    assert resume("class/ada")[2:] == ["passed wrong*", "passed passed*"]
    write({"a.yaml": "rules: {forbid: [mul]}" + ASSIGNMENT, "lib/k.s": KERNEL})
    assert resume("class/ada")[2:] == ["passed* passed*", "rule* rule*"]

    # Only the test that is named is graded again, in the same file or in one to be merged.
    write({"a.yaml": ASSIGNMENT})
    shutil.copy("r.json", "old.json")
    assert resume(*CLASS, "--test", "one")[2:] == ["passed* passed", "passed* rule"]
    simt("grade", "a.yaml", *CLASS, "--test", "one", "--json", "some.json")
    simt("grade", "--merge", "old.json", "some.json", "--json", "merged.json")
    merged = read_results("merged.json")[r"Jos\xe8"]
    assert [test["verdict"] for test in merged["tests"]] == ["passed", "rule"]
    simt("grade", "a.yaml", "class/ada", "--test", "one", "--json", "ada.json")
    assert "same test 'one'" in simt("grade", "--merge", "old.json", "ada.json", status=1).err
    assert resume(*CLASS)[2:] == ["passed passed*", "passed wrong*"]

    # Results that cannot be had again are kept, or else the run is refused.
    os.rename("class/ada", "away")
    assert resume(*CLASS)[0] == RIGHT
    write({"x.csv": "5,6,7,8"})
    kept = Path("r.json").read_text()
    done = simt("grade", "a.yaml", "class/ben", "--json", "r.json", "--resume", status=1)
    assert "'ada' was graded, and it is no longer at" in done.err
    write({"b.yaml": "name: next lab" + ASSIGNMENT})
    done = simt("grade", "b.yaml", "class/ben", "--json", "r.json", "--resume", status=1)
    assert "another assignment" in done.err and Path("r.json").read_text() == kept
    os.rename("away", "class/ada")

    # What --reveal wrote reaches no report that is made without it.
    REPORTS = ["--gradescope", "g.json", "--junit", "j.xml", "--verbose"]
    for later in [["a.yaml", *CLASS, "--resume"], ["a.yaml", "class/ada", "--resume"],
                  ["a.yaml", *CLASS, "--resume", "--test", "one"], ["--merge", "r.json"]]:
        simt("grade", "a.yaml", *CLASS, "--json", "r.json", "--reveal", "--resume")
        assert "7654320" in Path("r.json").read_text()
        assert "7654320" in simt("grade", "--merge", "r.json", "--reveal", "-v").out
        shown = simt("grade", *later, "--json", "r.json", *REPORTS).out
        shown += "".join(Path(name).read_text() for name in ["r.json", "g.json", "j.xml"])
        assert "7654320" not in shown and "after_published" in shown, later
        expect(read_results("r.json")[r"Jos\xe8"]["two"], "wrong", "hidden")
