"""usage: compare.py PREFIX PLUGIN-FLAG COMPILER ARGUMENT...

Builds a program with and without SpWave, and fails unless the two print the same
under each forced schedule. Then prints a line for each transformed loop that ran:
"FILE:LINE: scheduled" if every call was, and otherwise "FILE:LINE: serial: REASON".
"""

import json
import os
import subprocess
import sys
from pathlib import Path

prefix, plugin, *command = sys.argv[1:]
subprocess.run([*command, "-o", prefix + ".serial"], check=True)
subprocess.run([*command, "-g1", plugin, "-o", prefix + ".spwave"], check=True)


def run(suffix, **settings):
    return subprocess.run(
        [prefix + suffix],
        env={**os.environ, **settings},
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout.splitlines()


expected = run(".serial")
report = Path(prefix + ".json")
reasons = {}
for schedule in ("p2p", "scramble:1", "scramble:2"):
    # A program with no transformed loop writes no report.
    report.write_text('{"loops": []}')
    actual = run(
        ".spwave", SPWAVE_SCHEDULE=schedule, OMP_NUM_THREADS="2", SPWAVE_REPORT=report
    )
    if actual != expected:
        sys.exit(f"wrong under {schedule}: {set(actual) ^ set(expected)}")
    for loop in json.loads(report.read_text())["loops"]:
        place = Path(loop["file"]).name, loop["line"]
        reasons.setdefault(place, None)
        if loop["scheduled_calls"] != loop["calls"]:
            reasons[place] = loop["serial_reason"]

for (file, line), reason in sorted(reasons.items()):
    print(f"{file}:{line}:", "scheduled" if reason is None else f"serial: {reason}")
