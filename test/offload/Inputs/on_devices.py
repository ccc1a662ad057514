"""Checks that a program prints the same on both stand-ins for a GPU as without SpWave.

    on_devices.py DRIVERS SERIAL SPWAVE [--only DEVICE] [--schedule NAME] [ARGUMENT...]

DRIVERS has a folder for each, with its libcuda.so. For FileCheck this then prints
the program's output, and a line for each loop, on which the devices have to agree:

    sweep: calls=3 device=3 levels=23 launches=5 in=10240 out=4096 why=""
"""

import argparse
import json
import os
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "Inputs"))
from compare import require_equal, run  # noqa: E402

NAMES = {"host": "host", "gpu": "Simulated GPU"}
FOLDERS = {"host": "no-driver", "gpu": "driver"}


def describe(loop, device, with_bytes):
    if "device" not in loop:
        return f"{loop['function']}: calls={loop['calls']} CPU only"
    if loop["device_calls"] and loop["device"] != NAMES[device]:
        sys.exit(f"{loop['function']} ran on {loop['device']}, not on {device}")
    moved = f"in={loop['bytes_to_device']} out={loop['bytes_from_device']} "
    return (
        f"{loop['function']}: calls={loop['calls']} device={loop['device_calls']} "
        f"levels={loop['device_levels']} launches={loop['device_launches']} "
        f"{moved * with_bytes}why=\"{loop['device_reason']}\""
    )


def main(drivers, serial, spwave, only, schedule, arguments):
    expected = run([serial, *arguments])
    report = Path(f"{spwave}.json")
    summaries = []
    for device in [only] if only else NAMES:
        report.unlink(missing_ok=True)
        folders = [os.environ.get("LD_LIBRARY_PATH"), f"{drivers}/{FOLDERS[device]}"]
        actual = run(
            [spwave, *arguments],
            SPWAVE_SCHEDULE=schedule,
            SPWAVE_REPORT=str(report),
            LD_LIBRARY_PATH=os.pathsep.join(filter(None, folders)),
            OMP_WAIT_POLICY="passive",
        )
        require_equal(expected, actual, f"The output under {device}")
        loops = json.loads(report.read_text())["loops"]
        loops.sort(key=lambda loop: (loop["function"], loop["line"], loop["copy"]))
        # Where the arrays lie in their pages decides the exact bytes.
        summaries.append([describe(loop, device, False) for loop in loops])
    require_equal(summaries[0], summaries[-1], "The report")
    print(*expected, *(describe(loop, device, True) for loop in loops), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for name in "drivers", "serial", "spwave":
        parser.add_argument(name)
    parser.add_argument("--only", choices=NAMES)
    parser.add_argument("--schedule", default="device")
    parser.add_argument("arguments", nargs="*")
    main(**vars(parser.parse_intermixed_args()))
