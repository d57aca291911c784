"""Timing a command several times, and taking its start-up off."""
import functools
import math
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

MOST_RUNS = 101


@dataclass
class Timing:
    seconds: float  # The median, without start-up.
    spread: float  # Half of the range between the quartiles, as a share of the median.
    start_up: float
    peak_bytes: int = 0

    @staticmethod
    def of(totals: Sequence[float], start_up: float, peak_bytes: int = 0) -> "Timing":
        seconds = statistics.median(totals) - start_up
        if seconds <= 0:
            seconds = math.nan  # Noise has hidden it, so no figure that follows from it is known.
        low, _, high = statistics.quantiles(totals, method="inclusive")
        return Timing(seconds, (high - low) / 2 / seconds, start_up, peak_bytes)

    def __str__(self) -> str:
        if math.isnan(self.seconds):
            return "lost in noise"
        return f"{self.seconds * 1000:.2f} ms ±{self.spread:.0%}"


@dataclass
class Trial:
    command: Sequence[str]
    start_up_command: Sequence[str] = ()
    instructions: int = 0  # That the command runs beyond its start-up, if they are known.


def output_of(command: Sequence[str]) -> "subprocess.CompletedProcess[str]":
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"error: this failed: {' '.join(command)}\n{done.stderr}")
    return done


@dataclass
class Stopwatch:
    program: Path
    runs: int
    seconds: float  # Something short is run more often, until this much time has been spent.

    def repeat(self, action: Callable[[], None]) -> None:
        end = time.monotonic() + self.seconds
        for run in range(max(self.runs, MOST_RUNS)):
            if run >= self.runs and time.monotonic() > end:
                break
            action()

    def once(self, command: Sequence[str]) -> tuple[float, int]:
        seconds, peak_bytes = output_of([str(self.program), *command]).stdout.split()
        return float(seconds), int(peak_bytes)

    def compare(self, trials: Sequence[Trial]) -> list[Timing]:
        """All the commands take turns, so that a change in the host's speed affects each."""
        wholes: list[list[tuple[float, int]]] = [[] for _ in trials]
        start_ups: list[list[float]] = [[] for _ in trials]

        def run_both(trial: Trial, whole: list[tuple[float, int]], start_up: list[float]) -> None:
            whole.append(self.once(trial.command))
            start_up.append(self.once(trial.start_up_command)[0] if trial.start_up_command else 0)

        one_turn = Stopwatch(self.program, 1, self.seconds / self.runs)
        for _ in range(self.runs):
            for parts in zip(trials, wholes, start_ups):
                one_turn.repeat(functools.partial(run_both, *parts))
        return [Timing.of([seconds for seconds, _ in whole], statistics.median(start_up),
                          max(peak_bytes for _, peak_bytes in whole))
                for whole, start_up in zip(wholes, start_ups)]

    def measure(self, command: Sequence[str], start_up_command: Sequence[str] = ()) -> Timing:
        return self.compare([Trial(command, start_up_command)])[0]
