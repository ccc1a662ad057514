"""Checks that a process behaves the same with SpWave as without it.

    same.py SERIAL SPWAVE [ARGUMENT...]

Runs SPWAVE under auto, and under p2p with two threads unless the environment has
another number. Prints the output and the status, and then what the second run has
written to stderr and which of its loops were scheduled.
"""

import json
import os
import subprocess
import sys

PATIENCE_SECONDS = 120


def run(command, **variables):
    done = subprocess.run(
        command,
        env={"OMP_NUM_THREADS": "2"} | os.environ | variables,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    return f"{done.stdout}status {done.returncode}", done.stderr


def main(serial, spwave, *arguments):
    expected, _ = run([serial, *arguments])
    report = f"{spwave}.json"
    for schedule in "auto", "p2p":
        if os.path.exists(report):
            os.remove(report)
        actual, errors = run(
            [spwave, *arguments],
            SPWAVE_SCHEDULE=schedule,
            SPWAVE_REPORT=report if schedule == "p2p" else "",
        )
        if actual != expected:
            sys.exit(f"The output under {schedule} differs:\n{expected}\n{actual}")
    print(expected, errors, sep="\n", end="")
    if os.path.exists(report):
        with open(report, encoding="utf-8") as file:
            for loop in json.load(file)["loops"]:
                team = f"{loop['threads']} threads"
                how = team if loop["scheduled_calls"] else "serial"
                print(f"{loop['function']}: {how}: {loop['serial_reason']}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
