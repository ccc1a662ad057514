#!/usr/bin/env python3
"""Runs acceptance cases under the option `offload`, on the two stand-ins for a GPU.

Each case must print what its serial build does, on the host device and on the
simulated GPU, and each of its transformed loops must have a remark on offloading.
With --require, every loop that a case names as scheduled must run on both too.
"""

import argparse
import glob
import json
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
COMPILERS = {".c": "clang-22", ".cpp": "clang++-22", ".f90": "flang-22"}
INPUTS = "grid7:12 fem:4 mixed:20 random:3000 unsym:3000 chain:200 chain:1"
STAND_INS = {
    "host": {"LD_LIBRARY_PATH": str(BUILD / "test/offload/no-driver")},
    "Simulated GPU": {"LD_LIBRARY_PATH": str(BUILD / "test/offload/driver")},
}


class Failure(Exception):
    pass


def directive(case, name, default=""):
    found = re.search(rf"^(?://|!) {name}: (.*)$", case.read_text(), re.M)
    return (found[1] if found else default).split()


def execute(command, **variables):
    try:
        return subprocess.run(
            command,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=300,
        )
    except subprocess.TimeoutExpired as error:
        raise Failure(error) from None


def build(case, folder, options):
    """Returns the serial program and SpWave's."""
    support = options.support
    words = (w.replace("$SUPPORT", str(support)) for w in directive(case, "flags"))
    flags = [flag for word in words for flag in sorted(glob.glob(word)) or [word]]
    command = [COMPILERS[case.suffix], "-O2", "-g1", f"-I{support}", case]
    command += [options.harness, "-lm", *flags, *options.flags.split()]
    if case.suffix == ".f90":
        command += ["-module-dir", folder]
    if directive(case, "link-time"):
        command += ["-flto", "-fuse-ld=lld"]
    plugin = [f"--config={BUILD}/share/spwave/spwave.cfg"]
    plugin += ["-mllvm", "-spwave-options=offload"]
    plugin += ["-Rpass=spwave", "-Rpass-missed=spwave"]
    programs = folder / "serial", folder / "spwave"
    for program, more in zip(programs, ([], plugin)):
        done = execute([*command, *more, "-o", program])
        if done.returncode:
            raise Failure(done.stderr[-2000:])
    verdicts = re.findall(r"loop (?:can run on a device|stays on the CPU)", done.stderr)
    if len(verdicts) != done.stderr.count("loop parallelized"):
        raise Failure("a transformed loop has no remark on offloading")
    return programs


def is_named(loop, name):
    place = f"{Path(loop['file']).name}:{loop['line']}"
    return name in loop["function"] or name == place


def check(case, folder, options):
    """Returns how many loops have run on a device."""
    serial, spwave = build(case, folder, options)
    report = folder / "report.json"
    schedule = "auto" if directive(case, "schedules") == ["auto"] else "device"
    devices = {options.gpu: {}} if options.gpu else STAND_INS
    offloaded = {device: [] for device in devices}
    for spec in directive(case, "inputs", INPUTS):
        arguments = [] if spec == "none" else [spec]
        want = execute([serial, *arguments])
        for device, variables in devices.items():
            report.unlink(missing_ok=True)
            got = execute(
                [spwave, *arguments],
                SPWAVE_SCHEDULE=schedule,
                SPWAVE_REPORT=str(report),
                OMP_NUM_THREADS="2",
                OMP_WAIT_POLICY="passive",
                **variables,
            )
            if (got.stdout, got.returncode) != (want.stdout, want.returncode):
                raise Failure(f"WRONG on {spec}, {device} (exit {got.returncode})")
            loops = json.loads(report.read_text())["loops"] if report.exists() else []
            for loop in loops:
                # The CPU has made up for it, but the kernel is faulty.
                if re.search("failed|cannot load", loop.get("device_reason", "")):
                    raise Failure(f"{loop['device_reason']}\n{got.stderr}")
                if loop.get("device_calls") and device in loop["device"]:
                    offloaded[device].append(loop)
    for name in directive(case, "scheduled") if options.require else []:
        for device, loops in offloaded.items():
            if not any(is_named(loop, name) for loop in loops):
                raise Failure(f"{name} never ran on the device '{device}'")
    return len({loop["id"] for loops in offloaded.values() for loop in loops})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("support", type=Path, help="the folder with harness.c")
    parser.add_argument("paths", type=Path, nargs="+", help="cases, or folders of them")
    parser.add_argument("--flags", default="", help="more flags for both builds")
    parser.add_argument("--require", action="store_true")
    parser.add_argument("--gpu", help="part of the name of a real GPU, to use instead")
    options = parser.parse_args()
    files = (f for p in options.paths for f in sorted([p, *p.rglob("*")]))
    cases = [file for file in files if file.suffix in COMPILERS]

    with tempfile.TemporaryDirectory() as scratch:
        options.harness = Path(scratch, "harness.o")
        source = options.support / "harness.c"
        subprocess.check_call(["clang-22", "-O2", "-c", source, "-o", options.harness])

        def attempt(case):
            try:
                return check(case, Path(tempfile.mkdtemp(dir=scratch)), options)
            except Failure as failure:
                print(f"FAIL {case}: {failure}", flush=True)
                return None

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            counts = [n for n in pool.map(attempt, cases) if n is not None]
    print(f"{sum(counts)} loops of {sum(map(bool, counts))} cases ran on a device")
    print(f"{len(counts)} passed, {len(cases) - len(counts)} failed")
    return not cases or len(counts) < len(cases)


if __name__ == "__main__":
    sys.exit(main())
