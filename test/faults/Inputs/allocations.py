"""Fails each of the runtime's allocations in turn: alone, and with all after it.

    allocations.py PREFIX SCHEDULE KERNEL... [--library LIBRARY] [--report]

The kernel "all" stands for each in turn. With a library, the programs are
loaders. It prints how many allocations each kernel has.
"""

import argparse
import itertools

from runs import KERNELS, Programs, calls_under

NO_REPORT = (
    "spwave: warning: no memory to write SPWAVE_REPORT",
    "spwave: warning: cannot write SPWAVE_REPORT",
)


def fewest_calls(programs, schedule, arguments):
    """Under auto, the fifth scheduled call builds a second schedule."""
    if schedule != "auto":
        return 3
    (loop,) = programs.run(schedule, [calls_under(schedule), *arguments]).loops
    waiting = loop["calls"] - loop["scheduled_calls"]
    return waiting + (6 if loop["inspections"] else 2)


def sweep(programs, schedule, kernel, arguments, report):
    arguments = [fewest_calls(programs, schedule, arguments), *arguments]
    unharmed = programs.run(schedule, arguments)
    unharmed.require_scheduled([kernel])

    def run(**variables):
        allowed = ("failed on", *NO_REPORT)
        return programs.run(schedule, arguments, allowed, report=report, **variables)

    notes, reasons = set(), set()
    for number in itertools.count(1):
        onwards = run(FAIL_FIRST=number)
        if not onwards.errors:
            break
        once = run(FAIL_FIRST=number, FAIL_LAST=number)
        notes.update(once.errors, onwards.errors)
        if once.loops is not None:
            reasons |= once.reasons()
        elif report:
            once.require(once.errors[-1].startswith(NO_REPORT), "a warning")

    unharmed.require("failed on the caller" in notes, "failures")
    if unharmed.loops[0]["inspections"]:
        unharmed.require("failed on a worker" in notes, "failures on a worker")
    if report:
        unharmed.require("memory ran out" in reasons, f"a reason among {reasons}")
    print(f"{kernel}: {number - 1} allocations")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("prefix")
    parser.add_argument("schedule")
    parser.add_argument("kernels", nargs="+")
    parser.add_argument("--library")
    parser.add_argument("--report", action="store_true")
    options = parser.parse_args()
    programs = Programs(options.prefix)
    for kernel in KERNELS if options.kernels == ["all"] else options.kernels:
        arguments = [options.library or kernel]
        sweep(programs, options.schedule, kernel, arguments, options.report)


if __name__ == "__main__":
    main()
