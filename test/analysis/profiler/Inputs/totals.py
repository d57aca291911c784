"""totals.py SCRATCH STATUS ARGUMENT...: checks `simt profile` against `simt run`.

They must end alike, print the same and count the same, and the lines must add up to the totals.
"""
import math
import sys

from command import simt_json

scratch, status, *arguments = sys.argv[1:]
ADDED = ["lines", "loc_lines", "limits", "stalls"]


def run(command, *more):
    done = simt_json(command, *arguments, *more, status=int(status))
    return done.json, done.out


def total(lines, key):
    group, _, member = key.rpartition(".")
    return sum((line[group] if group else line)[member] for line in lines)


def check_lines(launch, lines):
    for key in ["warp_instructions", "thread_instructions", "divergent_branches", "flops",
                "shared.requests", "shared.passes"]:
        assert total(lines, key) == total([launch], key), key
    # Every lane that has a thread is either active or charged to some line.
    if status == "0" and math.prod(launch["block"]) % 32 == 0:
        idle = 32 * launch["warp_instructions"] - launch["thread_instructions"]
        assert total(lines, "idled_lanes") == idle
    for space in ["global", "local"]:
        for member in ["requests", "bytes", "sectors"]:
            expected = sum(count for key, count in launch[space].items() if key.endswith(member))
            assert total(lines, f"{space}.{member}") == expected, (space, member)
    if "cycles" in launch:
        assert total(lines, "stalls") == launch["stalls"]
        assert all(line["stalls"] == sum(line["stall_reasons"].values()) for line in lines)
        # Whenever a scheduler waits for one of these, at least one warp does.
        waits = ["memory", "dependency", "unit", "branch"]
        assert status != "0" or launch["stalls"] >= sum(launch["slots"][wait] for wait in waits)
    else:
        assert not any("stalls" in line for line in lines)


plain = run("run")
report, output = run("profile", "--jobs", "1")
threads = "1" if "--fast" in arguments else "3"
assert (report, output) == run("profile", "--jobs", threads, "--html", f"{scratch}.html")
assert report["launches"]
for launch in report["launches"]:
    check_lines(launch, launch["lines"])
    if launch["loc_lines"]:
        check_lines(launch, launch["loc_lines"])
    for key in ADDED:
        launch.pop(key, None)
assert (report, output) == plain
