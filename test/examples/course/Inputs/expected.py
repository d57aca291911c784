"""expected.py STAGE [COMMAND...]: checks a stage's results against the interpreter in kelp.py.

It runs the stage's reference files, or what COMMAND prints for each program, under --check.
"""
import ast
import json
import pathlib
import re
import subprocess
import sys

import arrays
import kelp


def read_tests(path):
    """Reads the little of YAML that the course uses: a key and its value on each line."""
    tests = [dict(re.findall(r"(\w+): (.*)", text))
             for text in path.read_text().split("\n  - ")[1:]]
    return tests + [dict(test, hidden="true", **dict(re.findall(r"(\w+): ([^,}]*)", test["twin"])))
                    for test in tests if "twin" in test]


def initial_values(declaration):
    kind, name, count, value = re.fullmatch(r"(i32|f32) (\w+)\[(\d+)\](?: = (.*))?",
                                            declaration).groups("0")
    count = int(count)
    if not value.startswith("random"):
        return name, [(int if kind == "i32" else float)(value)] * count
    seed, *bounds = map(int, re.findall(r"-?\d+", value))
    if kind == "f32":
        assert not bounds
        return name, arrays.random_fractions(seed, count)
    if bounds:
        return name, arrays.random_integers(seed, count, *bounds)
    return name, [kelp.fit(draw >> 32) for draw in arrays.draws(seed, count)]


def interpret(source, declarations, launch):
    values = dict(map(initial_values, declarations))
    kernel, shapes, arguments = re.fullmatch(r"(\w+)<<<(.*)>>>\((.*)\)", launch).groups()
    grid, block = [(shape if isinstance(shape, tuple) else (shape,)) + (1, 1)
                   for shape in ast.literal_eval(shapes)]
    kelp.launch(source, kernel, grid, block,
                [values.get(word) or ast.literal_eval(word) for word in arguments.split(", ")])
    return values


def simulate(assembly, declarations, launch, names):
    options = [word for declaration in declarations for word in ("--global", declaration)]
    return arrays.run_and_save(["-", "--check", "--max-cycles", "2000000", "--launch", launch]
                               + options, names, assembly)


def check_test(stage, test, command):
    program = stage / test["source"]
    declarations, (launch,) = json.loads(test["globals"]), json.loads(test["launch"])
    names = re.findall(r"\w+", test["compare"])
    assembly = (subprocess.check_output(command + [program], text=True) if command
                else (stage / test["reference"]).read_text())
    before = dict(map(initial_values, declarations))
    wanted = interpret(program.read_text(), declarations, launch)
    for name, got in zip(names, simulate(assembly, declarations, launch, names)):
        assert wanted[name] != before[name], f"an empty kernel would get {name} right in {program}"
        # A tenth of what the assignment allows, so that fusing or not cannot decide a mark.
        tolerance = 1e-6 * max(map(abs, got)) if "tolerance" in test else 0
        arrays.expect_equal(f"{program}: {name}", got, wanted[name], tolerance)


def main():
    stage = pathlib.Path(sys.argv[1])
    tests = read_tests(stage / "assignment.yaml")
    assert {stage / test["source"] for test in tests} == set(stage.glob("programs/*"))
    for test in tests:
        check_test(stage, test, sys.argv[2:])
    print(f"{len(tests)} programs agree, {sum('hidden' in test for test in tests)} of them hidden")


if __name__ == "__main__":
    main()
