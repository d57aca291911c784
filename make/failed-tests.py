#!/usr/bin/env python3
"""failed-tests.py RESULTS: prints each failed test in lit's JSON results, with its output."""
import json
import sys

with open(sys.argv[1], encoding="utf-8") as results:
    for test in json.load(results)["tests"]:
        if test["code"] in ("FAIL", "XPASS", "UNRESOLVED", "TIMEOUT"):
            print(f"== {test['code']}: {test['name']}\n{test['output']}")
