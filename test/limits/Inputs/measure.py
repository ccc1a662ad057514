"""Checks a program's output and memory against its build without SpWave.

    measure.py PREFIX SCHEDULE MEBIBYTES CASE...

For each case, PREFIX.spwave must print what PREFIX.serial does, and its peak
resident memory may be at most MEBIBYTES higher. For FileCheck it prints how the
first loop of each case ran.
"""

import json
import os
import subprocess
import sys


def run(command, **variables):
    """Returns the output, and the peak resident memory in MiB."""
    environment = os.environ | variables
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command} ended with wait status {status}")
    return output, usage.ru_maxrss // 1024


def measure(prefix, schedule, allowance, case):
    report = f"{prefix}.json"
    if os.path.exists(report):
        os.remove(report)
    expected, serial_peak = run([f"{prefix}.serial", case])
    actual, peak = run(
        [f"{prefix}.spwave", case],
        SPWAVE_SCHEDULE=schedule,
        SPWAVE_REPORT=report,
        OMP_NUM_THREADS="2",
        OMP_WAIT_POLICY="passive",
    )
    if actual != expected:
        sys.exit(f"{case}: the output is {actual}, not {expected}")
    extra = peak - serial_peak
    if extra > allowance:
        sys.exit(f"{case}: SpWave took {extra} MiB, and may take {allowance}")
    with open(report, encoding="utf-8") as file:
        loop = json.load(file)["loops"][0]
    scheduled = loop["scheduled_calls"] == loop["calls"]
    print(f"{case}: {'scheduled' if scheduled else loop['serial_reason']}")
    print(f"{case}: {extra} MiB", file=sys.stderr)


if __name__ == "__main__":
    prefix, schedule, allowance, *cases = sys.argv[1:]
    for case in cases:
        measure(prefix, schedule, int(allowance), case)
