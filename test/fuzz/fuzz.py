#!/usr/bin/env python3
"""Compares generated loops built with and without SpWave.

Loop number SEED of a family is the same in every run, and so is its input. A
failure prints the command that repeats it alone. See docs/testing.md.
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
import families  # noqa: E402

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
SANITIZED = "-O0 -fsanitize=undefined,address -fno-sanitize-recover=all"


class Failure(Exception):
    """`seed` is the loop at fault, if that is known."""

    def __init__(self, message, seed=None):
        super().__init__(message)
        self.seed = seed


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    names = ",".join(families.FAMILIES)
    add("--family", default=names, help=f"NAME,... (default: {names})")
    add("--seed", type=int, default=1, help="the first loop (default: 1)")
    add("--loops", type=int, default=120, help="loops of each family (default: 120)")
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
        help="fail unless this share of each family ran scheduled (default: 0.5)",
    )
    add(
        "--self-check",
        action="store_true",
        help="check the generator, not SpWave: compare a sanitized build with an "
        "optimized one",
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
    options.family = options.family.split(",")
    if not set(options.family) <= set(families.FAMILIES):
        parser.error(f"each of --family must be one of {names}")
    if not options.self_check and not options.config.is_file():
        parser.error(f"{options.config} is missing; build SpWave or give --config")
    return options


class Fuzzer:
    """Checks the loops of one family."""

    def __init__(self, options, directory, family):
        self.options = options
        self.directory = directory
        self.family = family
        self.inspectors = {}  # For each function in which a loop ran scheduled.
        self.whole = set()  # The functions in which that was an outermost loop.
        sources = ["driver.c", families.FAMILIES[family].DRIVER]
        self.driver = [self.driver_object(source) for source in sources]

    def driver_object(self, source):
        target = (self.directory / source).with_suffix(".o")
        if not target.exists():
            self.compile("-O2", "-c", HERE / "Inputs" / source, "-o", target)
        return target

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
            *flags, f"-I{HERE / 'Inputs'}", source, *self.driver, "-lm", "-o", program
        )
        return [program, str(CALLS)]

    def note_scheduled(self, report):
        for loop in json.loads(report.read_text())["loops"]:
            if loop["scheduled_calls"]:
                self.inspectors[loop["function"]] = loop.get("inspector") or "none"
                # An inner loop is entered more often than its function is called.
                if loop["calls"] <= CALLS:
                    self.whole.add(loop["function"])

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
        if self.options.self_check:
            where = "when optimized"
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
        (self.directory / "loops.c").write_text(families.program(self.family, seeds))
        plain = shlex.split(flags)
        tested = plain + [f"--config={self.options.config}"]
        runs = self.options.runs
        if self.options.self_check:
            tested = plain + ["-ffp-contract=off"]
            plain = SANITIZED.split() + ["-ffp-contract=off"]
            runs = [("serial", "1")]
        reference = self.execute(self.build("plain", plain))
        if reference.returncode or reference.stderr:
            raise Failure(f"the build without SpWave fails\n{reference.stderr}")
        program = self.build("transformed", tested + ["-fverify-intermediate-code"])
        for schedule, threads in runs:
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
            mode = "--self-check" if self.options.self_check else "--min-share 0"
            print(f"FAIL: {self.family} {culprits[0]}: {str(failure).strip()}")
            print(
                f"  repeat: {sys.argv[0]} --family {self.family} --seed {culprits[0]} "
                f"--loops {culprits[-1] - culprits[0] + 1} "
                f"--flags={shlex.quote(flags)} {mode} --keep failure",
                flush=True,
            )
            rest = [seed for seed in seeds if seed not in culprits]
            return 1 + (self.count_failures(rest, flags) if rest else 0)


def summary(options, name, loops, failed, scheduled, whole):
    line = f"{name}: {loops} loops, {failed} failed"
    if options.self_check:
        return line
    return f"{line}, {scheduled / loops:.0%} ran scheduled, {whole / loops:.0%} whole"


def fuzz(options, directory):
    seeds = range(options.seed, options.seed + options.loops)
    starts = range(0, options.loops, options.batch)
    turns = itertools.cycle(options.flags or FLAGS)
    totals, forms, enough = collections.Counter(), collections.Counter(), True
    for family in options.family:
        fuzzer = Fuzzer(options, directory, family)
        counts = {"loops": options.loops, "failed": 0}
        for start, flags in zip(starts, turns):
            end = start + options.batch
            counts["failed"] += fuzzer.count_failures(seeds[start:end], flags)
        counts.update(scheduled=len(fuzzer.inspectors), whole=len(fuzzer.whole))
        print(summary(options, family, **counts), flush=True)
        share = counts["scheduled"] / options.loops
        if share < options.min_share and not options.self_check:
            print(f"FAIL: {family}: fewer than {options.min_share:.0%} ran scheduled")
            enough = False
        totals.update(counts)
        forms.update(fuzzer.inspectors.values())

    print(summary(options, "all", **totals))
    if forms:
        print("latest inspectors:", ", ".join(f"{forms[f]} {f}" for f in sorted(forms)))
    return enough and not totals["failed"]


def main():
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as temporary:
        directory = (options.keep or Path(temporary)).resolve()
        directory.mkdir(parents=True, exist_ok=True)
        for stale in (HERE / "Inputs").glob("*.c"):
            (directory / stale.name).with_suffix(".o").unlink(missing_ok=True)
        try:
            return 0 if fuzz(options, directory) else 1
        except (Failure, OSError) as error:
            sys.exit(f"fuzz.py: {error}")


if __name__ == "__main__":
    sys.exit(main())
