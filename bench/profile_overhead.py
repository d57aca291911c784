"""Measures how much longer `simt profile` takes than `simt run`, which should be under twice.

The commands take turns, and each time is the median of its runs, start-up included. Every run must
give the same counts. Run it while the host is doing nothing else.
"""
import argparse
import json
import statistics
import tempfile
from pathlib import Path

from bench import milliseconds, ratio, row, table
from timing import Stopwatch
from workloads import EXAMPLES

# Each example's N: the usual one, and one for --tiny.
SIZES = {"saxpy": (1 << 22, 1024), "matmul": (384, 32), "mandelbrot": (1024, 32),
         "reduction": (1 << 22, 1024), "tensor_matmul": (512, 32)}
MODES = {"toy": ["--machine", "toy"], "h100": ["--machine", "h100"], "fast": ["--fast"]}


def median_seconds(stopwatch: Stopwatch, commands: list[list[str]]) -> list[float]:
    times: list[list[float]] = [[] for _ in commands]

    def run_each() -> None:
        for command, samples in zip(commands, times):
            samples.append(stopwatch.once(command)[0])

    stopwatch.repeat(run_each)
    return [statistics.median(samples) for samples in times]


def totals(path: Path) -> tuple[int, int]:
    report = json.loads(path.read_text())
    return report.get("cycles", 0), report["warp_instructions"]


def measure(options: argparse.Namespace, folder: Path, name: str, mode: str) -> list[float]:
    """Prints a row, and gives its two ratios."""
    ways = [["run"], ["profile"], ["profile", "--html", str(folder / "page.html")]]
    reports = [folder / f"{i}.json" for i in range(len(ways))]
    common = [str(EXAMPLES / f"{name}.s"), "-D", f"N={SIZES[name][options.tiny]}", *MODES[mode],
              *(["--jobs", str(options.jobs)] if options.jobs else [])]
    commands = [[str(options.build / "simt"), *way, *common, "--json", str(report)]
                for way, report in zip(ways, reports)]
    stopwatch = Stopwatch(options.build / "test-bin/stopwatch", options.runs, 0)
    run, *profiles = median_seconds(stopwatch, commands)
    if len({totals(report) for report in reports}) != 1:
        raise SystemExit(f"error: profiling changed the counts of {name}")
    ratios = [seconds / run for seconds in profiles]
    row(name, totals(reports[0])[1], milliseconds(run), *map(ratio, ratios))
    return ratios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--jobs", type=int, help="host threads; the default is simt's")
    parser.add_argument("--tiny", action="store_true", help="only check that it works")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for mode in options.modes:
            table(f"Profiling with {' '.join(MODES[mode])}", "kernel", "warp instructions", "run",
                  "profile", "with --html")
            rows = [measure(options, Path(folder), name, mode) for name in SIZES]
            row("geometric mean", "", "",
                *(ratio(statistics.geometric_mean(column)) for column in zip(*rows)))


if __name__ == "__main__":
    main()
