"""Checks that a program prints the same with SpWave as without it.

    compare.py [--by-line] SERIAL SPWAVE [ARGUMENT...]

Runs SPWAVE under every schedule. For FileCheck it then prints the program's
output, and a line for each loop on which all forced schedules have to agree:

    sweep: calls=3 scheduled=3 inspections=1 inspector=direct levels=23

`failed="PROPERTY"` and `serial="REASON"` follow where the report has them. Last
comes a line for each loop that has run from a tape under `packed`:

    sweep: packed=3 packings=1

And for each that has had a pipeline or owners under `scramble:7`:

    factor: pipelined=143
    scatter: owners

With --by-line it prints only "FILE:LINE: scheduled" for a loop whose every call
was, and "FILE:LINE: serial: REASON" for any other, in the order of the source.
"""

import argparse
import difflib
import json
import os
import subprocess
import sys

# Each schedule with its number of threads.
FORCED = [
    ("levelset", 2),
    ("p2p", 2),
    ("p2p", 3),
    ("scramble", 1),
    ("scramble:8", 2),
    ("packed", 1),
    ("packed", 3),
]
# These take a pipeline or owners where a loop allows them.
WITH_EXTRAS = [("scramble:7", 2), ("pipeline", 3)]


def run(command, **variables):
    """Returns the lines that the command prints, without its timing."""
    output = subprocess.check_output(command, env=os.environ | variables, text=True)
    return [line for line in output.splitlines() if not line.startswith("seconds ")]


def require_equal(expected, actual, what):
    if expected != actual:
        difference = difflib.unified_diff(expected, actual, lineterm="")
        sys.exit("\n".join([f"{what} differs:", *difference]))


def describe(loop, levels):
    text = (
        f"{loop['function']}: calls={loop['calls']} "
        f"scheduled={loop['scheduled_calls']} inspections={loop['inspections']} "
        f"inspector={loop['inspector'] or 'none'} levels={levels}"
    )
    for label, key in ("failed", "failed_property"), ("serial", "serial_reason"):
        if loop[key]:
            text += f' {label}="{loop[key]}"'
    return text


def describe_extras(loop):
    if loop["inspector"] == "owners":
        return f"{loop['function']}: owners"
    return loop["pipelined"] and f"{loop['function']}: pipelined={loop['pipelined']}"


def describe_by_line(loops):
    """Copies of one loop, as after inlining, share a line."""
    verdicts = {}
    for loop in loops:
        place = os.path.basename(loop["file"]), loop["line"]
        verdicts.setdefault(place, "scheduled")
        if loop["scheduled_calls"] != loop["calls"]:
            verdicts[place] = f"serial: {loop['serial_reason']}"
    return [f"{file}:{line}: {text}" for (file, line), text in sorted(verdicts.items())]


def main(serial, spwave, arguments, by_line):
    expected = run([serial, *arguments])

    def loops_under(schedule, threads):
        report = f"{spwave}.json"
        if os.path.exists(report):
            os.remove(report)
        actual = run(
            [spwave, *arguments],
            SPWAVE_SCHEDULE=schedule,
            SPWAVE_REPORT=report,
            OMP_NUM_THREADS=str(threads),
            OMP_WAIT_POLICY="passive",
        )
        require_equal(expected, actual, f"The output under {schedule}")
        with open(report, encoding="utf-8") as file:
            loops = json.load(file)["loops"]
        return sorted(loops, key=lambda loop: (loop["function"], loop["copy"]))

    loops_under("auto", 2)
    if any(loop["scheduled_calls"] for loop in loops_under("serial", 2)):
        sys.exit("A loop was scheduled under serial")

    reports = [loops_under(*setting) for setting in FORCED]
    levels = [loop["levels"] for loop in reports[0]]
    summaries = [list(map(describe, loops, levels)) for loops in reports]
    for (schedule, _), summary in zip(FORCED, summaries):
        require_equal(summaries[0], summary, f"The report under {schedule}")
    extras = [loops_under(*setting) for setting in WITH_EXTRAS]
    for (schedule, _), loops in zip(WITH_EXTRAS, extras):
        ran = describe_by_line(loops)
        require_equal(describe_by_line(reports[0]), ran, f"What ran under {schedule}")
    tapes = [
        f"{loop['function']}: packed={loop['packed_calls']} packings={loop['packings']}"
        for loop in reports[-1]
        if loop["packed_calls"]
    ]
    tapes += filter(None, map(describe_extras, extras[0]))
    lines = describe_by_line(reports[0]) if by_line else expected + summaries[0] + tapes
    print(*lines, sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--by-line", action="store_true")
    parser.add_argument("serial")
    parser.add_argument("spwave")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    main(**vars(parser.parse_args()))
