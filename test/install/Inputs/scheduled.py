"""Runs a command, and fails unless one of its loops can be made to run in parallel."""

import json
import os
import subprocess
import sys
import tempfile

with tempfile.NamedTemporaryFile() as report:
    settings = {"SPWAVE_SCHEDULE": "p2p", "SPWAVE_REPORT": report.name}
    subprocess.run(sys.argv[1:], env=os.environ | settings, check=True)
    with open(report.name, encoding="utf-8") as written:
        text = written.read()
loops = json.loads(text)["loops"] if text else []
if not any(loop["scheduled_calls"] for loop in loops):
    sys.exit("no loop was scheduled")
