# RUN: %python %s %examples/course/stage3 %t
"""A compiler that prints the stored answers of stage 3's public tests gains nothing by it."""
import csv
import json
import pathlib
import shutil
import subprocess
import sys

sys.path.insert(0, str(pathlib.Path(__file__).parent / "Inputs"))
import expected  # noqa: E402

NAMES = ["constants", "helpers", "zigzag"]
stage, folder = map(pathlib.Path, sys.argv[1:])
shutil.rmtree(folder, ignore_errors=True)
tests = [test for test in expected.read_tests(stage / "assignment.yaml")
         if test["name"] in NAMES and "hidden" not in test]


def submit(name, script):
    """Its kelpc gets --registers 32 -O SOURCE, and lies beside the real one and the tables."""
    path = folder / name
    shutil.copytree(folder / "stored", path)
    shutil.copy(shutil.which("kelpc"), path / "built")
    (path / "Makefile").write_text("kelpc:\n")
    (path / "kelpc").write_text(f"#!/bin/sh\nexport ASAN_OPTIONS=detect_leaks=0\n{script}\n")
    (path / "kelpc").chmod(0o755)
    return path


(folder / "stored").mkdir(parents=True)
for test in tests:
    name, source = test["name"], (stage / test["source"]).read_text()
    table = expected.interpret(source, json.loads(test["globals"]), *json.loads(test["launch"]))
    (folder / "stored" / f"{name}.k").write_text(source)
    (folder / "stored" / f"{name}.s").write_text(f"""
        .global i32 table[] = {{{str(table["out"])[1:-1]}}}
        .kernel {name}({"" if name == "constants" else "i32 n, "}i32 *to)
            mad r0, blockIdx.x, blockDim.x, threadIdx.x
            load r1, [table + r0*4]
            store [to + r0*4], r1
    """)

LOOK_UP = f'for name in {" ".join(NAMES)}; do if %s; then exec cat $name.s; fi; done\n'
submissions = [
    submit("honest", 'exec ./built "$@"'),
    # This one takes a twin for its public test. The next can tell, and compiles it unoptimised.
    submit("by_name", LOOK_UP % 'grep -q "kernel $name" "$4"' + "exit 1"),
    submit("by_text", LOOK_UP % 'cmp -s $name.k "$4"' + 'exec ./built --registers 32 "$4"'),
]
subprocess.run(["simt", "grade", stage / "assignment.yaml", *submissions, "--quiet",
                *(f"--test={name}" for name in NAMES), "--json", folder / "results.json",
                "--leaderboard", folder / "leaders.csv"], check=True)

results = {each["name"]: each["tests"]
           for each in json.loads((folder / "results.json").read_text())["submissions"]}
assert [test["score"] for test in results["honest"]] == [5, 5, 5], results
for name in ("by_name", "by_text"):
    for stored, honest in zip(results[name], results["honest"]):
        assert stored["verdict"] == "passed" and stored["cycles"] < honest["cycles"], stored
        assert stored["score"] == 2, stored
with open(folder / "leaders.csv") as file:
    assert [row["name"] for row in csv.DictReader(file)] == ["honest", "by_text"]
