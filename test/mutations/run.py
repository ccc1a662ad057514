#!/usr/bin/env python3
"""Shows that the tests can fail, by removing one safeguard of SpWave at a time.

For each entry of the two tables, this patches a copy of one source file, links it
with the build's other objects into a scratch prefix, and runs lit tests against
that. A mutation is caught if each of its tests passes without it, and with it fails
because a program misbehaves. A different report, remark or IR does not count.

The build must be up to date. Neither it nor the checkout is changed.
"""

import argparse
import ctypes
import fcntl
import json
import os
import platform
import re
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent

PLUGIN, RUNTIME = "lib/spwave/libSpWavePass.so", "lib/libspwave_rt.so.2"
PREFIX_FILES = [
    PLUGIN,
    RUNTIME,
    "lib/libSpWave.so",
    "lib/spwave/ld.lld",
    "lib/libspwave_rt.so",
    "share/spwave/spwave.cfg",
    "share/spwave/spwave-lto.cfg",
]
LIBRARY_OF = {
    "analysis": PLUGIN,
    "transforms": PLUGIN,
    "pass": PLUGIN,
    "runtime": RUNTIME,
}

# What a failed test prints if a program has misbehaved.
SYMPTOMS = {
    "wrong result": [
        r"^The output under \S+ differs",  # compare.py
        r"^FAIL: .*: (dependence .* is not ordered|the results differ)",  # The oracle
        r"^FAIL: \w+ \d+: call \d+ differs",  # The fuzzer
    ],
    "fault": [r"died with <Signals\.SIG(SEGV|FPE): \d+>"],  # compare.py
    "crash": [r"^FAIL: \w+ \d+: clang\S* failed"],  # The fuzzer
    "stray allocation": [r"\b[1-9]\d* stray allocations"],  # faults/helper.test
}

# A mutant may loop for ever. That is an error and not a catch.
TIMEOUT_SECONDS = 300


class Failure(Exception):
    """Says why a mutation does not count as caught."""


@dataclass(frozen=True)
class Mutation:
    name: str
    removes: str
    file: str
    old: str
    new: str
    tests: list[str]
    symptom: str = "wrong result"
    threads: int = 1
    tracking: bool = False
    processor: str = ""

    def runs(self):
        """What Build.test needs to run each of the tests."""
        return [(test, self.threads) for test in self.tests]

    def patched_source(self):
        source = (ROOT / self.file).read_text()
        if (count := source.count(self.old)) != 1:
            raise Failure(f"{self.old!r} occurs {count} times in {self.file}")
        return source.replace(self.old, self.new)


def kernel_tracks_pages():
    """Asks for userfaultfd with asynchronous write protection, as the runtime does."""
    number = 323 if platform.machine() == "x86_64" else 282
    user_mode_only, uffdio_api, version, asynchronous = 1, 0xC018AA3F, 0xAA, 1 << 15
    descriptor = ctypes.CDLL(None).syscall(number, user_mode_only)
    if descriptor < 0:
        return False
    try:
        fcntl.ioctl(descriptor, uffdio_api, struct.pack("3Q", version, asynchronous, 0))
    except OSError:
        return False
    finally:
        os.close(descriptor)
    return True


def missing_for(mutation):
    """Says why this machine cannot show the mutation, if it cannot."""
    if mutation.tracking and not kernel_tracks_pages():
        return "this kernel cannot track pages"
    flags = Path("/proc/cpuinfo").read_text().split()
    if mutation.processor and mutation.processor not in flags:
        return f"this processor lacks {mutation.processor}"
    return None


def with_output(command, path):
    """Returns the command with another argument for -o, and the one that it had."""
    place = command.index("-o") + 1
    return [*command[:place], str(path), *command[place + 1:]], command[place]


class Build:
    """Makes variants of a build that CMake and Ninja have made, and tests them."""

    def __init__(self, directory):
        self.directory = directory
        self.require_current()
        entries = json.loads((directory / "compile_commands.json").read_text())
        self.compilations = {
            Path(entry["file"]).resolve(): shlex.split(entry["command"])
            for entry in entries
        }
        self.links = {name: self.find_link(name) for name in (PLUGIN, RUNTIME)}
        cache = (directory / "CMakeCache.txt").read_text()
        self.lit = re.search(r"^SPWAVE_LIT:\w+=(.*)", cache, re.MULTILINE)[1]

    def require_current(self):
        """A stale object beside a fresh one could misbehave with no mutation."""
        for folder, name in LIBRARY_OF.items():
            library = self.directory / name
            sources = [*ROOT.glob(f"{folder}/**/*.cpp"), *ROOT.glob(f"{folder}/**/*.h")]
            newest = max(source.stat().st_mtime for source in sources)
            if not library.exists() or library.stat().st_mtime < newest:
                sys.exit(f"{library} is missing or out of date: run scripts/test")

    def find_link(self, library):
        """Ninja's command has the form `: && LINK && :`."""
        command = self.run(["ninja", "-t", "commands", "-s", library])
        return shlex.split(command.split(" && ")[1])

    def run(self, command):
        done = subprocess.run(
            command, cwd=self.directory, capture_output=True, text=True
        )
        if done.returncode:
            raise Failure(f"{shlex.join(command)}\n{done.stdout}{done.stderr}")
        return done.stdout

    def install(self, prefix):
        for name in PREFIX_FILES:
            (prefix / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.directory / name, prefix / name)

    def install_mutant(self, mutation, prefix):
        original = ROOT / mutation.file
        if original not in self.compilations:
            raise Failure(f"the build does not compile {mutation.file}")
        self.install(prefix)
        source, mutant = prefix / original.name, prefix / "mutant.o"
        source.write_text(mutation.patched_source())
        command, replaced = with_output(self.compilations[original], mutant)
        command[command.index("-c") + 1] = str(source)
        # The precompiled headers were made at another level of optimization.
        self.run([*command, "-w", "-O0", "-Xclang", "-fno-validate-pch"])

        library = LIBRARY_OF[Path(mutation.file).parts[0]]
        command, _ = with_output(self.links[library], prefix / library)
        command[command.index(replaced)] = str(mutant)
        command = [word for word in command if "--dependency-file" not in word]
        self.run([*command, "-fuse-ld=lld"])

    def test(self, prefix, name, threads):
        """Returns whether a lit test passes, and what it prints."""
        # lit hands on few variables, so these come from a configuration of its own.
        site = str(self.directory / "test/lit.site.cfg.py")
        variables = {
            "OMP_THREAD_LIMIT": str(threads),
            "KMP_WARNINGS": "0",
            # A catch must not rest on the zeros that a heap happens to hold.
            "MALLOC_PERTURB_": "85",
        }
        (prefix / "lit.site.cfg.py").write_text(
            f"lit_config.load_config(config, {site!r})\n"
            f"config.environment.update({variables!r})\n"
        )
        results = prefix / "results.json"
        results.unlink(missing_ok=True)
        done = subprocess.run(
            ["timeout", str(TIMEOUT_SECONDS), self.lit, "-j1", "-o", results]
            + [f"--param=prefix={prefix}", prefix / name],
            capture_output=True,
            text=True,
        )
        if not results.exists():
            raise Failure(f"lit did not finish {name}\n{done.stderr}")
        (result,) = json.loads(results.read_text())["tests"]
        return result["code"] == "PASS", result["output"]


def catch(mutation, build, prefix, baselines):
    """Returns what the tests said of the mutant, or raises Failure."""
    build.install_mutant(mutation, prefix)
    symptom = re.compile("|".join(SYMPTOMS[mutation.symptom]), re.MULTILINE)
    evidence = []
    for run in mutation.runs():
        test = run[0]
        passes, output = baselines[run].result()
        if not passes:
            raise Failure(f"{test} fails without the mutation\n{output}")
        passes, output = build.test(prefix, *run)
        if passes:
            raise Failure(f"it survives {test}")
        if not (found := symptom.search(output)):
            raise Failure(f"{test} fails, but shows no {mutation.symptom}\n{output}")
        evidence.append(f"{test}: {found[0]}")
    return "; ".join(evidence)


def count_catches(mutations, build, scratch, jobs):
    def run_unpatched(number, run):
        prefix = scratch / f"unpatched-{number}"
        build.install(prefix)
        return build.test(prefix, *run)

    runs = dict.fromkeys(run for mutation in mutations for run in mutation.runs())
    caught = 0
    pool = ThreadPoolExecutor(jobs)
    try:
        # These start first, so a mutation may wait for them.
        baselines = {
            run: pool.submit(run_unpatched, number, run)
            for number, run in enumerate(runs)
        }
        outcomes = [
            pool.submit(catch, mutation, build, scratch / mutation.name, baselines)
            for mutation in mutations
        ]
        for mutation, outcome in zip(mutations, outcomes):
            try:
                print(f"caught {mutation.name}: {outcome.result()}", flush=True)
                caught += 1
            except Failure as failure:
                print(f"FAILED {mutation.name}: {mutation.removes}")
                print(f"  {failure}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    return caught


def choose_mutations():
    """Returns the options, and the mutations that they ask for."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="mutations to run (default: all)")
    add("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    add("--build", type=Path, default=ROOT / "build", help="the build directory")
    add("--test", action="append", help="a lit test to try in place of the table's")
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")

    table = {}
    for path in sorted(HERE.glob("*.toml")):
        table |= tomllib.loads(path.read_text())
    if unknown := [name for name in options.names if name not in table]:
        parser.error(f"no mutation {unknown[0]}: there are {', '.join(table)}")
    names = dict.fromkeys(options.names or table)
    mutations = [Mutation(name, **table[name]) for name in names]
    if options.test:
        mutations = [replace(old, tests=options.test) for old in mutations]
    return options, mutations


def main():
    options, mutations = choose_mutations()
    build = Build(options.build.resolve())
    for mutation in mutations:
        if lack := missing_for(mutation):
            print(f"skipped {mutation.name}: {lack}")
    mutations = [mutation for mutation in mutations if not missing_for(mutation)]
    with tempfile.TemporaryDirectory(prefix="spwave-mutations-") as scratch:
        caught = count_catches(mutations, build, Path(scratch), options.jobs)
    print(f"{caught} passed, {len(mutations) - caught} failed")
    return caught != len(mutations)


if __name__ == "__main__":
    sys.exit(main())
