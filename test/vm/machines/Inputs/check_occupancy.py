"""Asks `simt machine` about every row of occupancy.csv, and prints those that differ."""
import csv
import json
import os
import subprocess

with open(os.path.join(os.path.dirname(__file__), "occupancy.csv")) as file:
    rows = list(csv.DictReader(line for line in file if not line.startswith("#")))

matches = 0
for row in rows:
    answer = subprocess.check_output(
        ["simt", "machine", row["machine"], "--threads", row["threads"], "--registers",
         row["registers"], "--shared", row["shared_bytes"], "--json", "-"])
    block = json.loads(answer)["block"]
    if block["blocks_per_sm"] == int(row["blocks_per_sm"]):
        matches += 1
    else:
        print(row, block)
print(f"{matches} of {len(rows)} rows match")
