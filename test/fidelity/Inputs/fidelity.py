"""Runs the kernels behind Inputs/measured.csv, and prints the model beside each measurement.

Exits with 1 if the stream and chase rows are further off than docs/fidelity.md promises.
"""
import argparse
import csv
import json
import math
import os
import subprocess
import sys
import tempfile
from typing import Any, Dict, List, Sequence, Tuple

INPUTS = os.path.dirname(os.path.abspath(__file__))
MAX_MEAN_ERROR = 0.06
MAX_ROW_ERROR = 0.20

# How the cards that were measured differ from the built-in machines.
CARDS = {"v100": ["clock_mhz=1380"], "a100": [], "h100": ["dram.gb_per_s=4000"]}
STREAM_ARRAYS = {"init": 1, "read": 1, "scale": 2, "triad": 4}

Row = Dict[str, str]


class Card:
    """Runs simt on one machine."""

    def __init__(self, simt: str, name: str, settings: Sequence[str]) -> None:
        self.simt = simt
        self.machine = [name] + [word for setting in CARDS[name] + list(settings)
                                 for word in ("--set", setting)]
        self.sms = self.call("machine", *self.machine)[1]["sms"]

    def call(self, *arguments: str) -> Tuple[str, Any]:
        """Gives what was printed, and the JSON."""
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "result.json")
            done = subprocess.run([self.simt, *arguments, "--json", path],
                                  capture_output=True, text=True)
            if done.returncode != 0:
                sys.exit(f"simt {' '.join(arguments)} failed:\n{done.stderr}")
            with open(path) as file:
                return done.stdout, json.load(file)

    def run(self, source: str, *options: str, **constants: int) -> Tuple[str, Any]:
        defines = [f"-D{name}={value}" for name, value in constants.items()]
        return self.call("run", os.path.join(INPUTS, source), "--machine", *self.machine,
                         *defines, *options)


def stream(card: Card, row: Row, waves: int) -> float:
    """GB/s. The real runs were long enough to hide the cost of a launch, so it is left out."""
    threads, blocks_per_sm = int(row["threads_per_block"]), int(row["blocks_per_sm"])
    blocks = waves * card.sms * blocks_per_sm
    _, result = card.run("stream.s", "--launch", f"{row['kernel']}<<<{blocks}, {threads}>>>()",
                         "--set", f"sm.max_blocks={blocks_per_sm}", "--set", "launch_cycles=0",
                         N=blocks * threads)
    return STREAM_ARRAYS[row["kernel"]] * 8 * blocks * threads / result["seconds"] / 1e9


def chase(card: Card, row: Row) -> float:
    """Cycles a load. A cycle too long to go round is far larger than L2, so it always misses."""
    lines = int(row["case"].split()[0]) * 1024 // 128
    step = round(lines * 0.618)
    while math.gcd(step, lines) != 1:
        step += 1
    timed = 4096
    printed, _ = card.run("chase.s", LINES=lines, STEP=step, WARM=min(lines, 20000), TIMED=timed)
    return int(printed) / timed


def stride(card: Card, row: Row) -> float:
    """Cycles for one warp's load, from how much longer more rounds take."""
    threads = int(row["threads_per_block"])
    launches = [word for rounds in (1, 8, 40)
                for word in ("--launch", f"stride<<<1, {threads}>>>({rounds})")]
    _, result = card.run("stride.s", *launches, STRIDE=int(row["case"].split()[1]))
    _, short, long = result["launches"]  # The first only fills L2.
    loads = long["global"]["load_requests"] - short["global"]["load_requests"]
    return (long["cycles"] - short["cycles"]) / loads


def predict(card: Card, row: Row, waves: int) -> float:
    if row["kernel"] == "chase":
        return chase(card, row)
    return stride(card, row) if row["kernel"] == "stride" else stream(card, row, waves)


def read_rows() -> List[Row]:
    with open(os.path.join(INPUTS, "measured.csv")) as file:
        return list(csv.DictReader(line for line in file if not line.startswith("#")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("machines", nargs="*", metavar="MACHINE", default=list(CARDS))
    parser.add_argument("--simt", default="simt")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE",
                        help="change a key of every machine, to see what a mechanism is worth")
    parser.add_argument("--waves", type=int, default=64,
                        help="how many times over a stream's blocks fill the machine")
    options = parser.parse_args()
    for name in options.machines:
        if name not in CARDS:
            parser.error(f"there are measurements for {', '.join(CARDS)}, but not for {name}")

    cards = {name: Card(options.simt, name, options.set) for name in options.machines}
    errors = []
    print(f"{'machine':8}{'kernel':8}{'case':12}{'model':>9}{'measured':>10}{'error':>9}")
    for row in read_rows():
        if row["machine"] not in cards:
            continue
        model = predict(cards[row["machine"]], row, options.waves)
        error = model / float(row["measured"]) - 1
        decimals = len(row["measured"].partition(".")[2])
        case = row["case"] or f"{row['blocks_per_sm']} x {row['threads_per_block']}"
        print(f"{row['machine']:8}{row['kernel']:8}{case:12}{model:9.{decimals}f}"
              f"{row['measured']:>10}{error:+9.1%}  {row['unit']}", flush=True)
        if row["kernel"] != "stride":
            errors.append(abs(error))

    mean = sum(errors) / len(errors)
    print(f"{len(errors)} stream and chase rows: mean error {mean:.1%}, worst {max(errors):.1%}")
    if mean > MAX_MEAN_ERROR or max(errors) > MAX_ROW_ERROR:
        print(f"That is over the bounds of {MAX_MEAN_ERROR:.0%} and {MAX_ROW_ERROR:.0%}.")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
