"""Runs random programs on random machines, in simt and in the slow model, and compares them.

A case that differs is left in the folder as SEED.s and SEED.yaml. After editing those, `--again`
compares them as they are.
"""
import argparse
import itertools
import json
import math
import os
import random
import re
import subprocess
import sys
from pathlib import Path

from timing_model.gpu import GPU
from timing_model.machine import read_machine
from timing_model.program import Program
from random_machine import random_machine
from random_program import random_program

# Every other key of --json must be what the model says, or 0 if it says nothing.
NOT_PREDICTED = {"format", "version", "machine", "model", "findings", "occupancy_limit"}


class Disagreement(Exception):
    pass


def flatten(value, prefix=""):
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = dict(enumerate(value))
    if not isinstance(value, dict):
        return {prefix[:-1]: value}
    return {path: leaf for key, part in value.items() if key not in NOT_PREDICTED
            for path, leaf in flatten(part, f"{prefix}{key}.").items()}


def compare_statistics(expected, found):
    expected, found = flatten(expected), flatten(found)
    wrong = []
    for key in sorted(expected.keys() | found.keys()):
        ours, theirs = expected.get(key, 0), found.get(key)
        close = isinstance(theirs, float) and math.isclose(ours, theirs, rel_tol=1e-12)
        if ours != theirs and not close:
            wrong.append(f"{key} is {theirs}, but {ours} in the model")
    if wrong:
        raise Disagreement("; ".join(wrong))


def compare_traces(expected, text):
    """The first instruction that differs says far more than the totals do."""
    lines = re.findall(r"^ *\d+ +\d+ .*", text, re.MULTILINE)
    for issue, line in itertools.zip_longest(expected, lines):
        ours = "{} {} {} {:08x}".format(*issue) if issue else "nothing"
        if not line or ours.split() != line.split()[:4]:
            raise Disagreement(f"the trace has '{line and line.strip()}', but the model {ours}")


def compare_output(expected, found):
    for index, (ours, theirs) in enumerate(itertools.zip_longest(expected.split(), found.split())):
        if ours != theirs:
            raise Disagreement(f"word {index} of the output is {theirs}, but {ours} in the model")


class Case:
    def __init__(self, simt, folder, seed):
        self.simt, self.seed = simt, seed
        self.source, self.machine, self.json = (
            folder / f"{seed}.{ending}" for ending in ("s", "yaml", "json"))

    def write(self, built_in, crowded):
        rng = random.Random(self.seed)
        if built_in:
            command = [self.simt, "machine", built_in, "--yaml", "--set", "sms=3"]
            description = subprocess.check_output(command, text=True)
        else:
            description = random_machine(rng, crowded)
        self.machine.write_text(description)
        self.source.write_text(random_program(rng, read_machine(description), crowded))

    def run(self, *options, statuses=(0,), cpu="host"):
        command = [self.simt, "run", self.source, "--machine", self.machine, "--json", self.json,
                   "--quiet", *options]
        result = subprocess.run(command, capture_output=True, text=True,
                                env={**os.environ, "SIMT_CPU": cpu})
        if result.returncode not in statuses:
            raise Disagreement(f"{' '.join(options)} exits with {result.returncode}: "
                               + result.stderr[-600:])
        return result, json.loads(self.json.read_text())

    def compare(self):
        gpu = GPU(read_machine(self.machine.read_text()), Program(self.source.read_text()))
        gpu.run_program()
        for option, cpu in (("--trace", "host"), ("--jobs=1", "host"), ("--jobs=3", "host"),
                            ("--trace", "plain")):
            result, statistics = self.run(option, cpu=cpu)
            if option == "--trace":
                compare_traces(gpu.trace, result.stderr)
            compare_statistics(gpu.statistics(), statistics)
            compare_output(gpu.output(), result.stdout)
        _, statistics = self.run("--check", statuses=(0, 5))
        compare_statistics(gpu.statistics(), {**statistics, "status": "ok"})
        self.compare_stopped(gpu.trace)
        return len(gpu.trace), gpu.now

    def compare_stopped(self, trace):
        """A limit lets exactly the instructions before it issue."""
        count = random.Random(self.seed).randrange(1, len(trace))
        cycle = max(1, trace[count][0])
        for option, issued in ((f"--max-instructions={count}", trace[:count]),
                               (f"--max-cycles={cycle}", [i for i in trace if i[0] < cycle])):
            _, statistics = self.run(option, "--jobs=3", statuses=(4,))
            expected = {"warp_instructions": len(issued),
                        "thread_instructions": sum(bin(issue[3]).count("1") for issue in issued)}
            compare_statistics({option: expected}, {option: {k: statistics[k] for k in expected}})

    def remove(self):
        for path in (self.source, self.machine, self.json):
            path.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--simt", default="simt")
    parser.add_argument("--machine", help="a built-in machine, in place of random ones")
    parser.add_argument("--crowded", action="store_true", help="many SMs and blocks, but slower")
    parser.add_argument("--again", action="store_true")
    parser.add_argument("--keep-going", action="store_true", help="past the first that differs")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    agreed = []
    for seed in range(options.first, options.first + options.count):
        case = Case(options.simt, options.folder, seed)
        if not options.again:
            case.write(options.machine, options.crowded)
        try:
            agreed.append(case.compare())
        except Disagreement as disagreement:
            print(f"{case.source} differs: {disagreement}", flush=True)
            if not options.keep_going:
                break
        else:
            if not options.again:
                case.remove()
    print(f"{len(agreed)} of {options.count} programs agree, over "
          f"{sum(issued for issued, _ in agreed)} instructions and "
          f"{sum(cycles for _, cycles in agreed)} cycles")
    return len(agreed) != options.count


if __name__ == "__main__":
    sys.exit(main())
