#!/usr/bin/env python3
"""Builds Debian source packages with and without SpWave, and runs their tests.

The two builds run side by side, so that a busy machine slows both alike. See
docs/testing.md.
"""

import argparse
import concurrent.futures
import difflib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
from recipes import RECIPES  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
COMPILERS = {"CC": "clang-22", "CXX": "clang++-22", "FC": "flang-22"}
# Notes each command, so that it can be repeated, and its processor time.
WRAPPER = """#!/bin/bash
{{ printf '%q ' "$PWD" {command} "$@"; echo; }} >> {log}
{command} "$@" && times >> {log}.times
"""


class Failure(Exception):
    pass


def fetch(name, work):
    """Unpacks a source package, and leaves the system's package lists alone."""
    target = work / name / "source"
    if target.exists():
        return target
    state = work / "apt"
    settings = [
        f"-oDir::Etc::SourceList={state}/sources.list",
        f"-oDir::Etc::SourceParts={state}/lists/partial",
        f"-oDir::State::Lists={state}/lists",
        f"-oDir::Cache={state}",
    ]
    if not state.exists():
        (state / "lists/partial").mkdir(parents=True)
        line = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
        listing = ["indextargets", "--format", line, "Origin: Debian", "Label: Debian"]
        lines = subprocess.check_output(["apt-get", *listing], text=True).splitlines()
        (state / "sources.list").write_text("\n".join(sorted(set(lines))) + "\n")
        subprocess.run(["apt-get", "-qq", *settings, "update"], check=True)
    target.parent.mkdir(exist_ok=True)
    download = ["apt-get", "-qq", *settings, "source", "--download-only", name]
    subprocess.run(download, cwd=target.parent, check=True)
    (description,) = target.parent.glob("*.dsc")
    # apt has checked the files against the archive's signed index.
    unpack = ["dpkg-source", "-q", "--no-check", "-x", description, target]
    subprocess.run(unpack, check=True)
    return target


class Tree:
    """One build of a package."""

    def __init__(self, source, name, flags):
        self.path = source.with_name(name)
        self.commands = self.path / "commands.txt"
        self.environment = dict(os.environ)
        shutil.rmtree(self.path, ignore_errors=True)
        shutil.copytree(source, self.path, symlinks=True)
        for variable, compiler in COMPILERS.items():
            wrapper = self.path / compiler
            command = shlex.join([compiler, *flags])
            log = shlex.quote(str(self.commands))
            wrapper.write_text(WRAPPER.format(command=command, log=log))
            wrapper.chmod(0o755)
            self.environment[variable] = str(wrapper)

    def run(self, step, script, **variables):
        """Returns the script's output and its elapsed time."""
        log, start = self.path / f"{step}.log", time.monotonic()
        with log.open("wb") as file:
            status = subprocess.call(
                ["bash", "-e", "-o", "pipefail", "-c", script],
                cwd=self.path,
                env=self.environment | variables,
                stdout=file,
                stderr=subprocess.STDOUT,
            )
        if status:
            raise Failure(f"{step} fails; see {log}")
        output = log.read_text(errors="replace").replace(str(self.path), "")
        return output, time.monotonic() - start

    def build(self, recipe):
        """Returns the processor time of the compilers."""
        self.run("configure", recipe.configure)
        times = Path(f"{self.commands}.times")
        self.commands.write_text("")
        times.write_text("")
        self.run("build", recipe.build)
        spans = re.findall(r"(\d+)m([\d.]+)s", times.read_text())
        return sum(60 * int(minutes) + float(rest) for minutes, rest in spans)

    def transformed_objects(self):
        """Yields each object with a transformed loop, and its directory and command."""
        for line in self.commands.read_text().splitlines():
            if " -c " not in line:
                continue
            directory, *command = shlex.split(line)
            target = Path(command[-1]).with_suffix(".o").name
            if "-o" in command:
                target = command[command.index("-o") + 1]
            target = Path(directory, target)
            if target.exists() and b"spwave_enter" in target.read_bytes():
                yield target, directory, command


def compile_again(target, directory, command):
    """Compiles once more, now with the verifier, and expects the same bytes."""
    before, times = target.read_bytes(), target.stat()
    verify = [] if "flang" in command[0] else ["-fverify-intermediate-code"]
    result = subprocess.run([*command, *verify], cwd=directory, capture_output=True)
    if result.returncode or target.read_bytes() != before:
        raise Failure(f"{target} is not reproduced\n{result.stderr.decode()}")
    os.utime(target, ns=(times.st_atime_ns, times.st_mtime_ns))


def count_loops(tree):
    executors = set()
    for target, _, _ in tree.transformed_objects():
        symbols = subprocess.check_output(["nm", target], text=True).split()
        executors.update((target, s) for s in symbols if ".spwave.executor" in s)
    return len(executors)


def count_scheduled(reports):
    places = set()
    for report in reports.iterdir():
        for loop in json.loads(report.read_text())["loops"]:
            if loop["scheduled_calls"]:
                places.add((loop["function"], loop["copy"]))
    return len(places)


def check(name, options):
    recipe, source = RECIPES[name], fetch(name, options.work)
    flags = shlex.split(options.flags)
    plain = Tree(source, "plain", flags)
    tested = Tree(source, "spwave", [*flags, f"--config={options.config}"])
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        before, after = pool.map(lambda tree: tree.build(recipe), [plain, tested])
        objects = list(tested.transformed_objects())
        list(pool.map(lambda entry: compile_again(*entry), objects))
    print(
        f"{name} ({recipe.language}): {count_loops(tested)} loops transformed in "
        f"{len(objects)} reproducible objects; compiles in {after:.1f} s against "
        f"{before:.1f} s ({after / before - 1:+.1%})",
        flush=True,
    )

    expected, serial = plain.run("test", recipe.test)
    for schedule in options.schedules.split(","):
        # A report slows short loops, so the timed run goes without.
        reports = tested.path / f"reports-{schedule}"
        reports.mkdir()
        actual, seconds = tested.run(
            f"test-{schedule}",
            recipe.test,
            SPWAVE_SCHEDULE=schedule,
            SPWAVE_REPORT="" if schedule == "auto" else f"{reports}/%p.json",
        )
        if actual != expected:
            lines = expected.splitlines(True), actual.splitlines(True)
            difference = "".join(list(difflib.unified_diff(*lines))[:20])
            raise Failure(f"results differ under {schedule}\n{difference}")
        remark = f"{count_scheduled(reports)} loops ran scheduled"
        if schedule == "auto":
            remark = f"{seconds:.1f} s against {serial:.1f} s"
        print(f"  {schedule}: same results, {remark}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("packages", nargs="*", help=f"of {', '.join(RECIPES)} (default: all)")
    add("--flags", default="-O2", help="compiler flags (default: -O2)")
    add("--schedules", default="auto,scramble", help="default: auto,scramble")
    add("--work", type=Path, default=ROOT / "build/packages", help="where to build")
    add(
        "--config",
        type=Path,
        default=ROOT / "build/share/spwave/spwave.cfg",
        help="SpWave's configuration file (default: the one in build/)",
    )
    options = parser.parse_args()
    if unknown := set(options.packages) - set(RECIPES):
        parser.error(f"there is no recipe for {', '.join(sorted(unknown))}")
    if not options.config.is_file():
        parser.error(f"{options.config} is missing; build SpWave or give --config")
    options.work, options.config = options.work.resolve(), options.config.resolve()

    names, failed = options.packages or list(RECIPES), 0
    for name in names:
        try:
            check(name, options)
        except (Failure, subprocess.CalledProcessError) as failure:
            print(f"FAIL: {name}: {failure}", flush=True)
            failed += 1
    print(f"{len(names) - failed} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
