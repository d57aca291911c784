"""Times the debugger on a tiled matmul: running to the end, stepping back, and its history."""
import argparse
import re
import statistics
import subprocess
import time
from pathlib import Path

MATMUL = Path(__file__).resolve().parents[1] / "examples" / "matmul.s"
STEPS = 20


class Debugger:
    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(command, text=True, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def ask(self, command: str) -> str:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(f"{command}\necho <done>\\n\n")
        self.process.stdin.flush()
        answer = ""
        while (line := self.process.stdout.readline()) != "<done>\n":
            if not line or line.startswith("error:"):
                raise SystemExit(f"error: '{command}' failed: {answer}{line}")
            answer += line
        return answer

    def seconds(self, command: str) -> float:
        start = time.perf_counter()
        self.ask(command)
        return time.perf_counter() - start

    def number(self, command: str, before: str) -> int:
        match = re.search(r"(\d+) " + before, self.ask(command))
        assert match
        return int(match[1])


def seconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def show_steps(debugger: Debugger, command: str, where: str) -> None:
    times = [debugger.seconds(command) for _ in range(STEPS)]
    print(f"  {command} {where}: first {times[0]:.3f} s, median of {STEPS} "
          f"{statistics.median(times):.3f} s, slowest {max(times):.3f} s")


def measure(simt: str, machine: str, size: int, runs: int) -> None:
    arguments = [str(MATMUL), "--quiet", "--machine", machine, "-D", f"N={size}"]
    # Every warp tests this condition at each tile, and it never holds.
    unhit = "break step if blockIdx.x < 0"
    pairs = [(seconds_of([simt, "run", *arguments]),
              seconds_of([simt, "debug", *arguments, "--batch", "-ex", unhit, "-ex", "continue"]))
             for _ in range(runs)]
    plain, debugged = (statistics.median(times) for times in zip(*pairs))

    debugger = Debugger([simt, "debug", *arguments])
    debugger.ask("continue")
    instructions = debugger.number("info cycle", "warp instruction")
    history = debugger.number("info history", "bytes")
    print(f"{machine}: {instructions:,} warp instructions")
    print(f"  run {plain:.2f} s, continue {debugged:.2f} s: {debugged / plain:.2f} times as long")
    show_steps(debugger, "reverse-stepi", "from the end")
    debugger.ask("continue")
    middle = size // 2
    print(f"  origin c[{middle}][0]: {debugger.seconds(f'origin c[{middle}][0]'):.2f} s")
    show_steps(debugger, "reverse-stepi", "from there")
    show_steps(debugger, "reverse-step", "from there")
    history = max(history, debugger.number("info history", "bytes"))
    print(f"  history: {history / 2**20:.0f} MiB")
    debugger.process.communicate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--size", type=int, default=1024, help="the side of the matrices")
    parser.add_argument("--runs", type=int, default=3, help="of each whole run; the median counts")
    parser.add_argument("--machines", nargs="+", default=["toy", "v100"])
    options = parser.parse_args()
    for machine in options.machines:
        measure(str(options.build / "simt"), machine, options.size, options.runs)


if __name__ == "__main__":
    main()
