"""Checks that simt computes what the thread-by-thread evaluator does, in every mode."""
import argparse
import sys

from random_programs import generate, run
from thread_evaluator import evaluate

OTHER_BUILDS = [{"SIMT_CPU": cpu} for cpu in ("generic", "avx2", "plain")]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder")
parser.add_argument("registers", choices=["named", "numbered", "mixed"])
parser.add_argument("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "END"))
parser.add_argument("--live", type=int, default=12)
parser.add_argument("--no-calls", action="store_true")
arguments = parser.parse_args()

limits = [255] if arguments.registers == "numbered" else [16, 32, 255]
runs = 0
for seed in range(*arguments.seeds):
    program = generate(seed, arguments.live, arguments.registers, calls=not arguments.no_calls)
    expected = evaluate(program)
    modes = [([], None), (["--fast"], None),
             ([], OTHER_BUILDS[seed % 3]), (["--fast"], OTHER_BUILDS[(seed + 1) % 3])]
    trials = [(limit, mode) for limit in limits for mode in modes]
    if len(limits) > 1:
        trials.append((17 + seed * 7 % 24, modes[1]))  # Odd limits leave half a pair over.
    for limit, (options, environment) in trials:
        actual = run(program, arguments.folder, f"--max-registers={limit}", *options,
                     environment=environment)
        runs += 1
        for part, ours, theirs in zip(expected._fields, expected, actual):
            if ours != theirs:
                sys.exit(f"seed {seed}: `{part}` is wrong for {arguments.folder}/program.s with "
                         f"--max-registers={limit} {options} {environment or ''}")
print(f"{runs} runs agree")
