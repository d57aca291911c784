"""Times `simt grade` on a class of assembly submissions, on the same zipped, and on one ten
times as large.

Every verdict is checked. Run it while the host is doing nothing else.
"""
import argparse
import json
import statistics
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

KERNEL = """\
.kernel saxpy(i32 n, f32 a, f32 *xs, f32 *ys)
    mad %i, blockIdx.x, blockDim.x, threadIdx.x
    set.ge %outside, %i, n
    @%outside exit
    load %x, [xs + %i*4]
    load %y, [ys + %i*4]
    mad.f32 %y, a, %x, %y
    store [ys + %i*4], %y
"""
# Of ten students, five are right, two are slow, and the rest fail in three ways.
STUDENTS = [(KERNEL, "passed")] * 5 + [(KERNEL + "div.f32 %y, %y, %x\n" * 20, "passed")] * 2 + [
    (KERNEL.replace("%y, a,", "%y, 3,"), "wrong"), (KERNEL.replace("ys + %i*4", "%i"), "fault"),
    (KERNEL.replace("load", "ld"), "assembly")]


def write_assignment(folder: Path, tests: int) -> None:
    lines = ["tests:"]
    for i in range(tests):
        n = 100 * (i + 1)
        lines.append(f"""\
  - {{name: t{i}, source: k.s, reference: reference.s, compare: [y], speed: {{points: 1}},
     globals: ["f32 x[{n}] = random({i})", "f32 y[{n}] = 1"],
     launch: "saxpy<<<{(n + 255) // 256}, 256>>>({n}, 2.0, x, y)"}}""")
    (folder / "a.yaml").write_text("\n".join(lines))
    (folder / "reference.s").write_text(KERNEL)


def write_class(folder: Path, size: int, zipped: bool) -> list[str]:
    names = []
    for i in range(size):
        name, text = f"s{i}", f"; s{i}\n{STUDENTS[i % len(STUDENTS)][0]}"
        if zipped:
            name += ".zip"
            with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.writestr("lab/k.s", text)
        else:
            (folder / name).mkdir(exist_ok=True)
            (folder / name / "k.s").write_text(text)
        names.append(name)
    return names


def grade(simt: Path, folder: Path, size: int, zipped: bool, jobs: int) -> float:
    names = write_class(folder, size, zipped)
    (folder / "r.json").unlink(missing_ok=True)
    start = time.perf_counter()
    subprocess.run([str(simt), "grade", "a.yaml", *names, f"--jobs={jobs}", "--json=r.json"],
                   cwd=folder, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    submissions = json.loads((folder / "r.json").read_text())["submissions"]
    assert len(submissions) == size
    for i, submission in enumerate(submissions):
        assert {test["verdict"] for test in submission["tests"]} == {STUDENTS[i % len(STUDENTS)][1]}
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("simt", type=Path)
    for name, default in [("submissions", 300), ("tests", 20), ("jobs", 2), ("runs", 3)]:
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        write_assignment(Path(name), options.tests)
        classes = [(options.submissions, False), (options.submissions, True),
                   (10 * options.submissions, False)]
        # The classes take turns, so that a change in the host's speed meets them all.
        runs = [[grade(options.simt.resolve(), Path(name), size, zipped, options.jobs)
                 for size, zipped in classes] for _ in range(options.runs)]
    medians = []
    for (size, zipped), times in zip(classes, zip(*runs)):
        medians.append(statistics.median(times))
        print(f"{size} {'zipped ' * zipped}submissions by {options.tests} tests, "
              f"{options.jobs} jobs: {medians[-1]:.2f} s "
              f"(from {min(times):.2f} to {max(times):.2f})")
    print(f"zipped submissions take {medians[1] / medians[0]:.2f} times as long")
    print(f"ten times the class takes {medians[2] / medians[0]:.1f} times as long")


if __name__ == "__main__":
    main()
