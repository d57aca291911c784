"""usage: memory.py MOST_BYTES ARGUMENT...: fails if --check adds more than that to a run's peak."""
import os
import subprocess
import sys


def peak_bytes(*options):
    process = subprocess.Popen(["simt", "run", "-q", "--fast", *sys.argv[2:], *options],
                               stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


added = peak_bytes("--check") - peak_bytes()
assert added <= int(sys.argv[1]), f"the checker took {added} bytes"
