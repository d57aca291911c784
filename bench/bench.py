"""Measures simt's speed and memory, beside Oclgrind and PoCL if they are installed.

Every result is checked. A time is the median of several runs, without start-up, and its spread is
half of the range between the quartiles. Everything runs on one thread unless a table says not.
What is compared takes turns. Run it while the host is doing nothing else.
"""
import argparse
import functools
import os
import platform
import re
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Callable, Sequence

from pocl import Pocl
from simulators import oclgrind_trial, simt_trial
from timing import Stopwatch, Timing, Trial, output_of
from workloads import EXAMPLES, KERNELS, Workload

MODES = {"fast": ["--fast"], "toy": ["--machine", "toy"], "v100": ["--machine", "v100"],
         "check": ["--fast", "--check"]}
# Oclgrind's options, and the modes that are compared with them.
OCLGRIND_RIVALS: list[tuple[list[str], list[str]]] = [
    ([], ["fast", "v100"]), (["--data-races", "--uninitialized"], ["check"])]

# The peer's time and simt's, for each kernel and size.
Pairs = dict[tuple[str, int], tuple[Timing, Timing]]


def table(title: str, *headings: str) -> None:
    print(f"\n{title}")
    row(*headings)


def row(name: str, *cells: object) -> None:
    print(f"{name:<22}" + "".join(f"{str(cell):>19}" for cell in cells), flush=True)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms"


def megabytes(count: int) -> str:
    return f"{count / 1e6:.1f} MB"


def ratio(value: float) -> str:
    return f"{value:,.0f}x" if value >= 100 else f"{value:.2f}x"


def mean_row(blanks: int, values: Sequence[float], show: Callable[[float], str] = ratio) -> None:
    if values:
        row("geometric mean", *[""] * blanks, show(statistics.geometric_mean(values)))


@functools.lru_cache(maxsize=4)
def workload(name: str, size: int) -> Workload:
    return KERNELS[name].make(size)


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.simt = options.build / "simt"
        self.stopwatch = Stopwatch(options.build / "test-bin/stopwatch", options.runs,
                                   0 if options.tiny else 1.5)
        self.twins = [name for name in options.kernels if KERNELS[name].oclgrind_size]
        self.modes = [mode for mode in options.modes if mode != "check" or self.has_checker()]

    def has_checker(self) -> bool:
        return "--check" in output_of([str(self.simt), "run", "--help"]).stdout

    def size(self, name: str, wanted: int = 0) -> int:
        return KERNELS[name].tiny_size if self.options.tiny else wanted or KERNELS[name].size

    def trial(self, name: str, size: int, mode: str, jobs: int = 1) -> Trial:
        folder = self.folder / f"{name}-{size}"
        folder.mkdir(exist_ok=True)
        return simt_trial(self.simt, [*MODES[mode], "--jobs", str(jobs)], workload(name, size),
                          folder)

    def speed(self) -> None:
        for mode in self.modes:
            table(f"Speed with {' '.join(MODES[mode])}", "kernel, size", "warp instructions",
                  "start-up", "time", "millions a second")
            rates = []
            for name in self.options.kernels:
                trial = self.trial(name, self.size(name), mode)
                timing, instructions = self.stopwatch.compare([trial])[0], trial.instructions
                rate = instructions / timing.seconds / 1e6
                rates += [rate] if name in self.twins else []
                row(f"{name} {self.size(name)}", f"{instructions:,}", milliseconds(timing.start_up),
                    timing, f"{rate:.1f}")
                if self.twins and name == self.twins[-1]:
                    mean_row(3, rates, "{:.1f}".format)

    def against(self) -> None:
        """Each mode beside another build of simt, such as the last release."""
        table(f"Time over that of {self.options.against}", "kernel, size", *self.modes)
        columns: list[list[float]] = [[] for _ in self.modes]
        for name in self.options.kernels:
            for mode, column in zip(self.modes, columns):
                ours = self.trial(name, self.size(name), mode)
                simt = str(self.options.against)
                theirs = Trial([simt, *ours.command[1:]], [simt, *ours.start_up_command[1:]])
                mine, other = self.stopwatch.compare([ours, theirs])
                column.append(mine.seconds / other.seconds)
            row(f"{name} {self.size(name)}", *(ratio(column[-1]) for column in columns))
        row("geometric mean", *(ratio(statistics.geometric_mean(column)) for column in columns))

    def compare(self, peer: str, mode: str, pairs: Pairs) -> None:
        """PoCL compiles to native code, so its ratio is turned over to stay above 1."""
        is_slower = peer != "PoCL"
        table(f"simt {' '.join(MODES[mode])} beside {peer}", "kernel, size", "its start-up",
              "its time", "simt's start-up", "simt's time", "its / simt's" if is_slower
              else "simt's / its")
        ratios = []
        for (name, size), (theirs, ours) in pairs.items():
            ratios.append((theirs.seconds / ours.seconds) ** (1 if is_slower else -1))
            row(f"{name} {size}", milliseconds(theirs.start_up), theirs,
                milliseconds(ours.start_up), ours, ratio(ratios[-1]))
        mean_row(4, ratios)

    def oclgrind(self) -> None:
        if not shutil.which("oclgrind-kernel"):
            print("\nOclgrind is left out. To add it: apt-get install oclgrind")
            return
        print("\nBoth sides run smaller sizes here, where Oclgrind would take many minutes.")
        sizes = [(name, self.size(name, KERNELS[name].oclgrind_size)) for name in self.twins]
        stopwatch = Stopwatch(self.stopwatch.program, min(self.options.runs, 3),
                              self.stopwatch.seconds)
        for flags, modes in OCLGRIND_RIVALS:
            wanted = [mode for mode in modes if mode in self.modes]
            timings = {key: stopwatch.compare([oclgrind_trial(flags, workload(*key), self.folder),
                                               *(self.trial(*key, mode) for mode in wanted)])
                       for key in sizes if wanted}
            for place, mode in enumerate(wanted, 1):
                self.compare(" ".join(["Oclgrind", *flags]), mode,
                             {key: (each[0], each[place]) for key, each in timings.items()})

    def pocl(self) -> None:
        pocl = Pocl.find()
        if not pocl:
            print("\nPoCL is left out. To add it: apt-get install pocl-opencl-icd")
            return
        sizes = [(name, self.size(name)) for name in self.twins]
        self.compare("PoCL", "fast", {key: (pocl.run(workload(*key), self.stopwatch),
                                            self.stopwatch.compare([self.trial(*key, "fast")])[0])
                                      for key in sizes})

    def threads(self) -> None:
        for mode in (mode for mode in self.modes if mode != "toy"):
            table(f"Host threads with {' '.join(MODES[mode])}", "kernel, size", "one", "two",
                  "speed-up")
            ratios = []
            for name in self.twins:
                size = self.size(name, KERNELS[name].growth_sizes[1])
                one, two = self.stopwatch.compare(
                    [self.trial(name, size, mode, jobs) for jobs in (1, 2)])
                ratios.append(one.seconds / two.seconds)
                row(f"{name} {size}", one, two, ratio(ratios[-1]))
            mean_row(2, ratios)

    def first(self) -> None:
        table("The first program, as a whole process with the default options", "program", "time",
              "against empty", "peak memory")
        empty = self.stopwatch.measure([str(self.options.build / "empty")])
        row("empty C program", empty, "", megabytes(empty.peak_bytes))
        for machine in "toy", "h100":
            command = [str(self.simt), "run", str(EXAMPLES / "first.s"), "--machine", machine]
            if output_of(command).stdout != "y = 10\n":
                raise SystemExit("error: the first program gave the wrong result")
            timing = self.stopwatch.measure(command)
            row(f"first.s on {machine}", timing, ratio(timing.seconds / empty.seconds),
                megabytes(timing.peak_bytes))

    def growth(self) -> None:
        for mode in (mode for mode in self.modes if mode in ("fast", "v100")):
            table(f"More work with {' '.join(MODES[mode])}", "kernel, sizes", "peak memory",
                  "instructions", "time", "time for 10x")
            ratios = []
            for name in self.twins:
                tiny = KERNELS[name].tiny_size
                sizes = (tiny, 2 * tiny) if self.options.tiny else KERNELS[name].growth_sizes
                trials = [self.trial(name, size, mode) for size in sizes]
                less, more = (trial.instructions for trial in trials)
                small, large = self.stopwatch.compare(trials)
                ratios.append(10 * (large.seconds / small.seconds) / (more / less))
                row(f"{name} {sizes[0]}-{sizes[1]}",
                    f"{small.peak_bytes / 1e6:.1f}-{megabytes(large.peak_bytes)}",
                    ratio(more / less), ratio(large.seconds / small.seconds), ratio(ratios[-1]))
            mean_row(3, ratios)

    def huge(self) -> None:
        n = 1 << (12 if self.options.tiny else 28)
        table(f"saxpy on {n:,} elements, run once, as a whole process", "options", "time",
              "its data", "peak memory")
        for mode in (mode for mode in self.modes if mode in ("fast", "v100")):
            last = self.folder / "last.s"
            # A second launch faults unless the last element is right.
            last.write_text(".kernel verify\nload r0, [y + (N - 1) * 4]\n"
                            'set.ne.f32 r1, r0, 2 * N - 1\n@r1 trap "wrong result"\n'
                            ".launch verify<<<1, 1>>>()\n")
            seconds, peak_bytes = self.stopwatch.once(
                [str(self.simt), "run", str(EXAMPLES / "saxpy.s"), str(last), "-D", f"N={n}",
                 "--jobs", "1", *MODES[mode]])
            row(" ".join(MODES[mode]), f"{seconds:.2f} s", megabytes(8 * n), megabytes(peak_bytes))


SECTIONS = {section.__name__: section for section in (
    Bench.speed, Bench.first, Bench.threads, Bench.growth, Bench.pocl, Bench.oclgrind, Bench.huge)}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default="build", help="the folder that holds simt")
    lists = {"sections": list(SECTIONS), "kernels": list(KERNELS), "modes": list(MODES)}
    for name, choices in lists.items():
        parser.add_argument(f"--{name}", nargs="+", choices=choices, default=choices,
                            metavar="NAME", help=f"some of: {', '.join(choices)}")
    parser.add_argument("--runs", type=int, default=5, help="the least runs behind a median")
    parser.add_argument("--against", type=Path, metavar="SIMT",
                        help="only time each mode beside this other build of simt")
    parser.add_argument("--tiny", action="store_true",
                        help="sizes that test the benchmark but measure nothing")
    options = parser.parse_args()
    if options.runs < 2:
        parser.error("a spread needs at least two runs")
    return options


def describe_host() -> str:
    processors = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", processors.read_text() if processors.exists() else "")
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} threads"


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        print(f"{output_of([str(bench.simt), '--version']).stdout.strip()} on {describe_host()}")
        sections = [SECTIONS[name] for name in options.sections]
        for section in [Bench.against] if options.against else sections:
            section(bench)


if __name__ == "__main__":
    main()
