"""blame.py FILE: runs `simt profile` and prints each line's stalls by reason, and other waits."""
import sys

from command import simt_json

report = simt_json("profile", *sys.argv[1:]).json
source = open(sys.argv[1]).read().splitlines()
for line in report["launches"][0]["lines"]:
    waits = {**line["stall_reasons"], "ready": line["ready_cycles"]}
    words = [f"{reason} {cycles}" for reason, cycles in waits.items() if cycles]
    print(" ".join(source[line["line"] - 1].split()), "=>", ", ".join(words) or "none")
