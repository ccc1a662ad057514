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
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
import families  # noqa: E402
from builder import CALLS, Builder, Failure, is_relaxed  # noqa: E402

HERE = Path(__file__).resolve().parent
RUNS = (
    "scramble:1@2,scramble:2@1,levelset@3,p2p@1,p2p@2,p2p@4,packed@1,packed@3,"
    "pipeline@3,"
    "auto@2,serial@1"
)
DEVICE_RUNS = "device@2,p2p@2"
SEED_IN_NAME = re.compile(r"_(\d+)(?:\.|$)")


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    names = ",".join(families.FAMILIES)
    add("--family", help=f"NAME,... (default: {names})")
    add("--seed", type=int, default=1, help="the first loop (default: 1)")
    add("--loops", type=int, default=120, help="loops of each family (default: 120)")
    add("--batch", type=int, help="loops in a program (default: by family)")
    add(
        "--flags",
        action="append",
        help="compiler flags, as --flags='-O2 -g'; batches take turns if repeated "
        "(default: by family)",
    )
    add("--runs", help=f"SCHEDULE@THREADS,... (default: {RUNS})")
    add(
        "--min-share",
        type=float,
        help="fail unless this share of each family ran scheduled (default: by family)",
    )
    add(
        "--self-check",
        action="store_true",
        help="check the generator, not SpWave: compare a sanitized build with an "
        "optimized one",
    )
    add(
        "--aarch64",
        action="store_true",
        help="cross-compile the C families, and run them under qemu-aarch64",
    )
    add(
        "--offload",
        action="store_true",
        help=f"build with that option, run under {DEVICE_RUNS}, and count a loop "
        "as scheduled only if it ran on a device",
    )
    add("--keep", type=Path, help="a directory in which to leave the last program")
    add("--clang", default="clang-22", help="the compiler (default: clang-22)")
    add(
        "--config",
        type=Path,
        help="SpWave's configuration file (default: the one in build/, or with "
        "--aarch64 the one that test/aarch64/run leaves in build/aarch64/)",
    )
    add("--timeout", type=float, help="seconds to allow each command (default: any)")
    options = parser.parse_args()
    if options.loops < 1 or (options.batch is not None and options.batch < 1):
        parser.error("--loops and --batch must be positive")
    runs = options.runs or (DEVICE_RUNS if options.offload else RUNS)
    options.runs = [run.split("@") for run in runs.split(",")]
    if any(len(run) != 2 for run in options.runs):
        parser.error("each of --runs must be SCHEDULE@THREADS")
    known = list(families.FAMILIES)
    if options.aarch64:
        known.remove("fortran")
        if options.self_check:
            parser.error("--self-check runs on the host alone")
    options.family = options.family.split(",") if options.family else known
    if not set(options.family) <= set(known):
        parser.error(f"each of --family must be one of {','.join(known)}")
    if not options.config:
        folder = "aarch64" if options.aarch64 else "share/spwave"
        options.config = HERE.parents[1] / "build" / folder / "spwave.cfg"
    options.config = options.config.resolve()
    if not shutil.which(options.clang):
        parser.error(f"there is no {options.clang}; give --clang")
    options.clang = os.path.abspath(shutil.which(options.clang))
    if not options.self_check and not options.config.is_file():
        parser.error(f"{options.config} is missing; build SpWave or give --config")
    return options


class Fuzzer:
    """Checks the loops of one family."""

    def __init__(self, options, builder, family):
        self.options = options
        self.builder = builder
        self.family = family
        self.inspectors = {}  # For each seed of which a loop ran scheduled.
        self.whole = set()  # The seeds of which that was an outermost loop.

    def note_scheduled(self, report):
        for loop in json.loads(report.read_text())["loops"]:
            # The CPU has made up for it, but the kernel is faulty.
            if re.search("failed|cannot load", loop.get("device_reason", "")):
                raise Failure(loop["device_reason"])
            if loop.get("device_calls" if self.options.offload else "scheduled_calls"):
                seed = SEED_IN_NAME.search(loop["function"])[1]
                self.inspectors[seed] = loop.get("inspector") or "none"
                # An inner loop is entered more often than its function is called.
                if loop["calls"] <= CALLS:
                    self.whole.add(seed)

    def run(self, program, schedule, threads):
        report = self.builder.directory / "report.json"
        report.unlink(missing_ok=True)
        settings = {
            "SPWAVE_SCHEDULE": schedule,
            "SPWAVE_REPORT": str(report),
            "OMP_NUM_THREADS": threads,
            "OMP_WAIT_POLICY": "passive",
        }
        result = self.builder.execute(program, {**os.environ, **settings})
        if report.exists() and not result.returncode:
            self.note_scheduled(report)
        return result

    def differences(self, program, expected, schedule, threads):
        """Yields the seed and a message for each call with another result."""
        result = self.run(program, schedule, threads)
        where = f"under {schedule}@{threads}"
        if self.options.self_check:
            where = "when optimized"
        status = f"status {result.returncode} {where}\n{result.stderr}"
        for want, got in itertools.zip_longest(expected, result.stdout.splitlines()):
            if want and want != got:
                seed, call, _ = want.split()
                if not got:
                    raise Failure(f"call {call} ends with {status}", int(seed))
                yield int(seed), f"call {call} differs {where}"
        if result.returncode or result.stderr:
            raise Failure(status)

    def programs(self, seeds, flags):
        """The program that gives the right results, and the one under test."""
        generator = families.FAMILIES[self.family]
        files = families.program(self.family, seeds)
        builder, flags = self.builder, shlex.split(flags)
        sources = builder.write(files, generator.DRIVER)
        if self.options.self_check:
            return builder.sanitized_and_optimized(sources, flags)
        flags = builder.trained(sources, flags)
        if is_relaxed(flags):
            return [builder.transformed(sources, flags)] * 2
        return builder.plain(sources, flags), builder.transformed(sources, flags)

    def check(self, seeds, flags):
        """Returns a message for each seed whose results differ."""
        right, tested = self.programs(seeds, flags)
        reference = self.run(right, "serial", "1")
        if reference.returncode or reference.stderr:
            raise Failure(f"the reference run fails\n{reference.stderr}")
        expected, messages = reference.stdout.splitlines(), {}
        for run in [("serial", "1")] if self.options.self_check else self.options.runs:
            for seed, message in self.differences(tested, expected, *run):
                messages.setdefault(seed, message)
        return messages

    def print_failure(self, seeds, flags, message):
        mode = "--self-check" if self.options.self_check else "--min-share 0"
        if self.options.aarch64:
            mode += " --aarch64"
        if self.options.offload:
            mode += " --offload"
        print(f"FAIL: {self.family} {seeds[0]}: {message.strip()}")
        print(
            f"  repeat: {sys.argv[0]} --family {self.family} --seed {seeds[0]} "
            f"--loops {seeds[-1] - seeds[0] + 1} "
            f"--flags={shlex.quote(flags)} {mode} --keep failure",
            flush=True,
        )

    def count_failures(self, seeds, flags):
        """Checks a batch. Halves it if it fails and no one loop is to blame."""
        try:
            messages = self.check(seeds, flags)
        except Failure as failure:
            if failure.seed is None and len(seeds) > 1:
                half = len(seeds) // 2
                found = self.count_failures(seeds[:half], flags)
                found += self.count_failures(seeds[half:], flags)
                if found:
                    return found
            culprits = seeds if failure.seed is None else [failure.seed]
            self.print_failure(culprits, flags, str(failure))
            rest = [seed for seed in seeds if seed not in culprits]
            return 1 + (self.count_failures(rest, flags) if rest else 0)
        for seed in sorted(messages):
            self.print_failure([seed], flags, messages[seed])
        return len(messages)


def summary(options, name, loops, failed, scheduled, whole):
    line = f"{name}: {loops} loops, {failed} failed"
    if options.self_check:
        return line
    return f"{line}, {scheduled / loops:.0%} ran scheduled, {whole / loops:.0%} whole"


def fuzz(options, directory):
    seeds = range(options.seed, options.seed + options.loops)
    builder = Builder(options, directory)
    cycles = {}  # Families with the same flags go on where the last left off.
    totals, forms, enough = collections.Counter(), collections.Counter(), True
    for family in options.family:
        generator = families.FAMILIES[family]
        batch = options.batch or generator.BATCH
        choices = tuple(options.flags or generator.FLAGS)
        turns = cycles.setdefault(choices, itertools.cycle(choices))
        fuzzer = Fuzzer(options, builder, family)
        counts = {"loops": options.loops, "failed": 0}
        for start, flags in zip(range(0, options.loops, batch), turns):
            end = start + batch
            counts["failed"] += fuzzer.count_failures(seeds[start:end], flags)
        counts.update(scheduled=len(fuzzer.inspectors), whole=len(fuzzer.whole))
        print(summary(options, family, **counts), flush=True)
        least = generator.SHARE if options.min_share is None else options.min_share
        if counts["scheduled"] / options.loops < least and not options.self_check:
            print(f"FAIL: {family}: fewer than {least:.0%} ran scheduled")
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
        try:
            return 0 if fuzz(options, directory) else 1
        except (Failure, OSError) as error:
            sys.exit(f"fuzz.py: {error}")


if __name__ == "__main__":
    sys.exit(main())
