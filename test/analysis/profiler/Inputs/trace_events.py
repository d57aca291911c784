"""trace_events.py TRACE REPORT: checks a trace's form, and that it agrees with the statistics."""
import collections
import json
import sys

events = json.load(open(sys.argv[1]))["traceEvents"]
report = json.load(open(sys.argv[2]))
named = {(event["pid"], event["tid"]) for event in events if event["name"] == "thread_name"}
processes = {pid for pid, _ in named}
threads = {tid for _, tid in named}
assert len(threads) == len(named), "Perfetto names a thread by its number alone"
assert not threads & (processes | {0}), "it takes these for main threads and the idle task"
free_from, cycles, counts = collections.Counter(), collections.Counter(), collections.Counter()
for event in sorted((event for event in events if event["ph"] == "X"), key=lambda e: e["ts"]):
    track = event["pid"], event["tid"]
    assert track in named, event
    assert event["ts"] >= free_from[track], "slices of one track must not overlap"
    free_from[track] = event["ts"] + event["dur"]
    cycles[event["cat"]] += event["dur"]
    counts[event["cat"]] += 1

lines = [line for launch in report["launches"] for line in launch["lines"]]
assert cycles["launch"] == report["cycles"] == max(free_from.values())
assert cycles["issued"] == report["warp_instructions"]
assert counts["block"] == sum(launch["grid"][0] for launch in report["launches"])
for reason in ["memory", "dependency", "branch", "barrier"]:
    assert cycles[reason] == sum(line["stall_reasons"][reason] for line in lines), reason
assert cycles["unit"] + cycles["ready"] == sum(
    line["stall_reasons"]["unit"] + line["ready_cycles"] for line in lines)
