"""Fails each of the runtime's allocations in turn: alone, and with all after it.

    allocations.py PREFIX SCHEDULE KERNEL... [--library LIBRARY] [--report] [--every]

The kernel "all" stands for each in turn. With a library, the programs are
loaders. Of the allocations that share a call stack, only the first fails, unless
--every is given. It prints how many each kernel has.
"""

import argparse
import sys

from runs import KERNELS, Programs, calls_under

NO_REPORT = (
    "spwave: warning: no memory",
    "spwave: warning: cannot write SPWAVE_REPORT",
)


def fewest_calls(programs, schedule, arguments):
    """Under auto, the fifth scheduled call builds a second schedule."""
    if schedule != "auto":
        return 3
    (loop,) = programs.run(schedule, [calls_under(schedule), *arguments]).loops
    waiting = loop["calls"] - loop["scheduled_calls"]
    return waiting + (6 if loop["inspections"] else 2)


def sweep(programs, kernel, options):
    """Returns what the runs printed on stderr."""
    schedule, report = options.schedule, options.report
    arguments = [options.library or kernel]
    arguments = [fewest_calls(programs, schedule, arguments), *arguments]
    unharmed = programs.run(schedule, arguments)
    unharmed.require_scheduled([kernel])

    def run(**variables):
        allowed = ("failed on", "stack", *NO_REPORT)
        return programs.run(schedule, arguments, allowed, report=report, **variables)

    stacks = run(FAIL_FIRST=sys.maxsize, LIST_STACKS=1).errors
    firsts = {}
    for _, stack, number in map(str.split, stacks):
        firsts.setdefault(number if options.every else stack, number)

    notes, reasons = set(), set()
    for number in firsts.values():
        onwards = run(FAIL_FIRST=number)
        once = run(FAIL_FIRST=number, FAIL_LAST=number)
        notes.update(once.errors, onwards.errors)
        if once.loops is not None:
            reasons |= once.reasons()
        elif report:
            once.require(once.errors[-1].startswith(NO_REPORT), "a warning")

    unharmed.require("failed on the caller" in notes, "failures")
    if report:
        unharmed.require("memory ran out" in reasons, f"a reason among {reasons}")
    print(f"{kernel}: failed {len(firsts)} of {len(stacks)} allocations")
    return notes


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("prefix")
    parser.add_argument("schedule")
    parser.add_argument("kernels", nargs="+")
    parser.add_argument("--library")
    parser.add_argument("--report", action="store_true")
    parser.add_argument("--every", action="store_true")
    options = parser.parse_args()
    programs = Programs(options.prefix)
    notes = set()
    for kernel in KERNELS if options.kernels == ["all"] else options.kernels:
        notes |= sweep(programs, kernel, options)
    if "failed on a worker" not in notes:
        sys.exit("No allocation failed on a worker")


if __name__ == "__main__":
    main()
