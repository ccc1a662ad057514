"""Runs programs that hold the kernels, and compares them with a serial build."""

import dataclasses
import json
import os
import subprocess
import sys

KERNELS = """direct segments traced scratch undone recorded independent reduction
    histogram cursors fission pipeline""".split()
FORCED = ["p2p", "levelset", "scramble"]
SCHEDULES = [*FORCED, "auto"]


def calls_under(schedule):
    """Enough calls to have a kernel scheduled, and then to reuse its schedule."""
    return 250 if schedule == "auto" else 4


@dataclasses.dataclass
class Run:
    what: str
    status: int
    output: str
    errors: list
    loops: list  # Or None, if there is no report.

    def require(self, condition, claim):
        if not condition:
            lines = [f"Expected {claim}", self.what, f"status {self.status}"]
            lines += [self.output, *self.errors, *map(str, self.loops or [])]
            sys.exit("\n".join(lines))

    def scheduled(self):
        return {loop["function"] for loop in self.loops if loop["scheduled_calls"]}

    def reasons(self):
        return {loop["serial_reason"] for loop in self.loops}

    def require_scheduled(self, kernels=KERNELS):
        self.require(self.scheduled() == set(kernels), f"schedules for {kernels}")


class Programs:
    """PREFIX.serial and PREFIX.spwave, which runs with PREFIX.preload.so."""

    def __init__(self, prefix):
        self.prefix = prefix
        self.expected = {}

    def attempt(self, schedule, arguments, launcher=(), report=True, **variables):
        """Runs the transformed program. The launcher is a prefix of its command."""
        path = f"{self.prefix}.json"
        if os.path.exists(path):
            os.remove(path)
        variables = {
            "SPWAVE_SCHEDULE": schedule,
            "SPWAVE_REPORT": path if report else "",
            "OMP_NUM_THREADS": 2,
            "OMP_WAIT_POLICY": "passive",
            "LD_PRELOAD": f"{self.prefix}.preload.so",
        } | variables
        variables = {name: str(value) for name, value in variables.items()}
        command = [*launcher, *self.command("spwave", arguments)]
        result = subprocess.run(
            command, env=os.environ | variables, capture_output=True, text=True
        )
        loops = None
        if os.path.exists(path) and os.path.getsize(path):
            with open(path, encoding="utf-8") as file:
                loops = json.load(file)["loops"]
        errors = result.stderr.splitlines()
        what = f"{variables} {command}"
        return Run(what, result.returncode, result.stdout, errors, loops)

    def command(self, build, arguments):
        """In an argument, {} stands for the name of the build."""
        return [f"{self.prefix}.{build}", *(str(a).format(build) for a in arguments)]

    def check(self, run, arguments, allowed=()):
        """Requires the serial output, and on stderr only lines that start so."""
        command = tuple(self.command("serial", arguments))
        if command not in self.expected:
            self.expected[command] = subprocess.check_output(
                command, stderr=subprocess.DEVNULL, text=True
            )
        run.require(run.status == 0, "success")
        run.require(run.output == self.expected[command], self.expected[command])
        run.require(all(e.startswith(allowed) for e in run.errors), "no complaint")
        return run

    def run(self, schedule, arguments, allowed=(), **options):
        run = self.attempt(schedule, arguments, **options)
        return self.check(run, arguments, allowed)
