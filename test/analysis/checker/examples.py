# RUN: %python %s clean %examples %t.s
# RUN: %python %s barriers %examples %t.s
# RUN: %python %s bugs %examples %t.s
"""usage: examples.py clean|barriers|bugs EXAMPLES SCRATCH_FILE"""
import re
import sys
from pathlib import Path

from findings import MODES, places, run

examples, scratch = Path(sys.argv[2]), sys.argv[3]

# The kind of each bug, and what its mended form prints, worked out by hand.
BUGS = {
    "absent_lane": ("shuffle", "largest = 19"),
    "below_sp": ("convention", f"y = {100 + 3**2}"),
    "lanes_in_step": ("race", f"total = {sum(range(32))}"),
    "lost_in_call": ("convention", f"y = {100 + 3**2}"),
    "lost_update": ("race", "count = 8"),
    "missing_barrier": ("race", f"m[0:8] = {list(range(0, 64, 8))}"),
    "missing_fence": ("race", "received = 42"),
    "next_array": ("bounds", f"y[30:32] = {[31 * 2, 0 * 2]}"),
    "reused_tile": ("race", f"x[60:64] = {[(i + 3) % 64 for i in range(60, 64)]}"),
    "split_barrier": ("barrier", f"y[60:64] = {[3 * i for i in range(60, 64)]}"),
    "uncleared_bins": ("uninitialized", f"counts = {[64 // 4] * 4}"),
    "unsaved_register": ("convention", f"y = {3**3}"),
    "unset_sum": ("uninitialized", f"total = {sum(range(8))}"),
}


def clean():
    """Checking finds nothing, and changes no output, cycle count or other statistic."""
    for path in examples.glob("*.s"):
        for mode in [], ["--fast"], ["--machine", "v100", "--shuffle", "3"]:
            plain = run(str(path), *mode)
            assert run(str(path), "--check-lanes", *mode) == plain, (path, mode)


def barriers():
    """Each barrier and fence of the examples is needed, so leaving it out makes a race."""
    removed = 0
    for path in examples.glob("*.s"):
        text = path.read_text()
        for match in re.finditer(r"^ +(barrier|fence)\b", text, re.M):
            Path(scratch).write_text(text[:match.start()] + text[match.end():])
            removed += 1
            found = [places(run(scratch, "--check", *mode)[0]) for mode in MODES]
            assert all(found), (path, match, found)
            assert {kind for each in found for _, kind in each} == {"race"}, (path, match, found)
    assert removed >= 8


def bugs():
    names = {path.stem for path in (examples / "bugs").glob("*.s")}
    assert names == {name + end for name in BUGS for end in ("", "_mended")}
    for name, (kind, output) in BUGS.items():
        path = examples / "bugs" / f"{name}.s"
        option = re.search(r"--check\S*", path.read_text())[0]
        for mode in MODES:
            report, _ = run(str(path), option, *mode)
            assert {kind for _, kind in places(report)} == {kind}, (name, mode, report)
            report, printed = run(str(path.with_name(f"{name}_mended.s")), "--check-lanes", *mode)
            assert (report["findings"], printed) == ([], output + "\n"), (name, mode, report)


{"clean": clean, "barriers": barriers, "bugs": bugs}[sys.argv[1]]()
