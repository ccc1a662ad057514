"""Prints a line for each rank's run report.

    ranks.py REPORT...

The line names the sweeps that were scheduled, and gives the most threads that any
loop had.
"""

import json
import re
import sys

for path in sys.argv[1:]:
    with open(path, encoding="utf-8") as file:
        loops = json.load(file)["loops"]
    scheduled = " ".join(loop["function"] for loop in loops if loop["scheduled_calls"])
    sweeps = ",".join(sorted(re.findall(r"\w+Sweep", scheduled))) or "none"
    threads = max(1, *(loop["threads"] for loop in loops))
    print(f"{path}: scheduled={sweeps} threads={threads}")
