#!/usr/bin/env python3
"""Compares generated loops built with and without SpWave.

Loop number SEED is the same in every run, and so is its input. A failure prints
the command that repeats it alone. See docs/testing.md.
"""

import argparse
import collections
import itertools
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
import generator  # noqa: E402

HERE = Path(__file__).resolve().parent
CALLS = 12  # Of each loop, in each run.
FLAGS = [
    "-O2",
    "-O1",
    "-O3 -march=native",
    "-Os",
    "-O2 -g -fno-strict-aliasing",
    "-O2 -march=native -ffp-contract=fast",
]
RUNS = "scramble:1@1,scramble:2@2,levelset@3,p2p@1,p2p@2,p2p@4,auto@2,serial@1"


class Failure(Exception):
    """`seed` is the loop at fault, if that is known."""

    def __init__(self, message, seed=None):
        super().__init__(message)
        self.seed = seed


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=1, help="the first loop (default: 1)")
    add("--loops", type=int, default=240, help="how many loops (default: 240)")
    add("--batch", type=int, default=40, help="loops in a program (default: 40)")
    add(
        "--flags",
        action="append",
        help="compiler flags, as --flags='-O2 -g'; batches take turns if repeated "
        f"(default: {', '.join(FLAGS)})",
    )
    add("--runs", default=RUNS, help=f"SCHEDULE@THREADS,... (default: {RUNS})")
    add(
        "--min-share",
        type=float,
        default=0.5,
        help="fail unless this share of the loops ran scheduled (default: 0.5)",
    )
    add("--keep", type=Path, help="a directory in which to leave the last program")
    add("--clang", default="clang-22", help="the compiler (default: clang-22)")
    add(
        "--config",
        type=Path,
        default=HERE.parents[1] / "build/share/spwave/spwave.cfg",
        help="SpWave's configuration file (default: the one in build/)",
    )
    add("--timeout", type=float, help="seconds to allow each command (default: any)")
    options = parser.parse_args()
    if options.loops < 1 or options.batch < 1:
        parser.error("--loops and --batch must be positive")
    options.runs = [run.split("@") for run in options.runs.split(",")]
    if any(len(run) != 2 for run in options.runs):
        parser.error("each of --runs must be SCHEDULE@THREADS")
    if not options.config.is_file():
        parser.error(f"{options.config} is missing; build SpWave or give --config")
    return options


class Fuzzer:
    def __init__(self, options, directory):
        self.options = options
        self.directory = directory
        self.inspectors = {}  # For each loop that ran scheduled.
        self.driver = directory / "driver.o"
        self.compile("-O2", "-c", HERE / "Inputs/driver.c", "-o", self.driver)

    def execute(self, command, environment=None):
        try:
            return subprocess.run(
                command,
                env=environment,
                capture_output=True,
                text=True,
                timeout=self.options.timeout,
            )
        except subprocess.TimeoutExpired as expired:
            raise Failure(f"{command[0]} timed out") from expired

    def compile(self, *arguments):
        result = self.execute([self.options.clang, "-w", *arguments])
        if result.returncode:
            raise Failure(f"the compiler failed:\n{result.stderr}")

    def build(self, name, flags):
        program, source = self.directory / name, self.directory / "loops.c"
        self.compile(
            *flags, f"-I{HERE / 'Inputs'}", source, self.driver, "-lm", "-o", program
        )
        return [program, str(CALLS)]

    def note_scheduled(self, report):
        for loop in json.loads(report.read_text())["loops"]:
            # An inner loop is entered more often than its function is called.
            if loop["scheduled_calls"] and loop["calls"] <= CALLS:
                self.inspectors[loop["function"]] = loop["inspector"]

    def compare(self, program, expected, schedule, threads):
        report = self.directory / "report.json"
        report.unlink(missing_ok=True)
        settings = {
            "SPWAVE_SCHEDULE": schedule,
            "SPWAVE_REPORT": str(report),
            "OMP_NUM_THREADS": threads,
            "OMP_WAIT_POLICY": "passive",
        }
        result = self.execute(program, {**os.environ, **settings})
        where = f"under {schedule}@{threads}"
        for want, got in itertools.zip_longest(expected, result.stdout.splitlines()):
            if want and want != got:
                seed, call, _ = want.split()
                what = "differs" if got else f"ends with status {result.returncode}"
                raise Failure(f"call {call} {what} {where}\n{result.stderr}", int(seed))
        if result.returncode or result.stderr:
            raise Failure(f"status {result.returncode} {where}\n{result.stderr}")
        if report.exists():
            self.note_scheduled(report)

    def check(self, seeds, flags):
        (self.directory / "loops.c").write_text(generator.program(seeds))
        flags = shlex.split(flags)
        reference = self.execute(self.build("plain", flags))
        if reference.returncode or reference.stderr:
            raise Failure(f"the build without SpWave fails\n{reference.stderr}")
        plugin = [f"--config={self.options.config}", "-fverify-intermediate-code"]
        program = self.build("transformed", flags + plugin)
        for schedule, threads in self.options.runs:
            self.compare(program, reference.stdout.splitlines(), schedule, threads)

    def count_failures(self, seeds, flags):
        """Checks a batch. Halves it if it fails and no one loop is to blame."""
        try:
            self.check(seeds, flags)
            return 0
        except Failure as failure:
            if failure.seed is None and len(seeds) > 1:
                half = len(seeds) // 2
                found = self.count_failures(seeds[:half], flags)
                found += self.count_failures(seeds[half:], flags)
                if found:
                    return found
            culprits = seeds if failure.seed is None else [failure.seed]
            print(f"FAIL: seed {culprits[0]}: {str(failure).strip()}")
            print(
                f"  repeat: {sys.argv[0]} --seed {culprits[0]} --loops {len(culprits)} "
                f"--flags={shlex.quote(flags)} --min-share 0 --keep failure",
                flush=True,
            )
            rest = [seed for seed in seeds if seed not in culprits]
            return 1 + (self.count_failures(rest, flags) if rest else 0)


def fuzz(options, directory):
    fuzzer = Fuzzer(options, directory)
    seeds = range(options.seed, options.seed + options.loops)
    starts = range(0, options.loops, options.batch)
    failures = 0
    for start, flags in zip(starts, itertools.cycle(options.flags or FLAGS)):
        end = start + options.batch
        failures += fuzzer.count_failures(seeds[start:end], flags)

    share = len(fuzzer.inspectors) / options.loops
    forms = sorted(collections.Counter(fuzzer.inspectors.values()).items())
    print(f"{options.loops} loops, {failures} failed, {share:.0%} ran scheduled")
    print("latest inspectors:", ", ".join(f"{n} {form}" for form, n in forms))
    if share < options.min_share:
        print(f"FAIL: fewer than {options.min_share:.0%} ran scheduled")
    return failures == 0 and share >= options.min_share


def main():
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as temporary:
        directory = (options.keep or Path(temporary)).resolve()
        directory.mkdir(parents=True, exist_ok=True)
        try:
            return 0 if fuzz(options, directory) else 1
        except (Failure, OSError) as error:
            sys.exit(f"fuzz.py: {error}")


if __name__ == "__main__":
    sys.exit(main())
