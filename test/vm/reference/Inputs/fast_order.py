"""Checks that a fast run has one order, whether its warps issue together or one at a time.

The programs are racy, so any other order shows in their output. The plain model and a trace both
make warps issue one at a time, and a limit cuts a round short.
"""
import argparse
import json
import random
import re
import subprocess
import sys
from pathlib import Path

from compare import Case, Disagreement, compare_output, compare_statistics


def compare_with_trace(case, *options, statuses=(0,)):
    """Gives the masks in the trace."""
    traced, expected = case.run("--fast", "--trace", *options, statuses=statuses, cpu="plain")
    watched, _ = case.run("--fast", "--trace", *options, statuses=statuses)
    compare_output(traced.stderr, watched.stderr)
    masks = re.findall(r"^ *0 +\d+ +\d+ ([0-9a-f]{8})", traced.stderr, re.MULTILINE)
    totals = {"warp_instructions": len(masks),
              "thread_instructions": sum(bin(int(mask, 16)).count("1") for mask in masks)}
    for cpu in "host", "avx2", "generic":
        result, statistics = case.run("--fast", *options, statuses=statuses, cpu=cpu)
        compare_statistics({**expected, **totals}, statistics)
        compare_output(traced.stdout, result.stdout)
    return masks


def compare_profiles(case):
    """The fast path tells the profiler of a round at a time, and the plain model of each warp."""
    command = [case.simt, "profile", case.source, "--machine", case.machine, "--fast", "--json",
               case.json]
    profiles = []
    for cpu in "plain", "host":
        subprocess.run(["env", f"SIMT_CPU={cpu}", *command], check=True, capture_output=True)
        profiles.append(json.loads(case.json.read_text()))
    compare_statistics(*profiles)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--simt", default="simt")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for seed in range(options.first, options.first + options.count):
        case = Case(options.simt, options.folder, seed)
        case.write("toy", crowded=False)
        try:
            masks = compare_with_trace(case)
            compare_profiles(case)
            count = random.Random(seed).randrange(1, len(masks))
            cut = compare_with_trace(case, f"--max-instructions={count}", statuses=(4,))
            if cut != masks[:count]:
                raise Disagreement(f"a limit of {count} instructions changes the trace")
        except Disagreement as disagreement:
            sys.exit(f"{case.source} differs: {disagreement}")
        case.remove()
    print(f"{options.count} programs agree")


if __name__ == "__main__":
    main()
