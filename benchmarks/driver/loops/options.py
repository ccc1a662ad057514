"""The command line."""

import argparse
import os
from pathlib import Path

from ..command import ROOT
from ..options import some_of
from .contenders import CONTENDERS
from .kernels import GROUPS, KERNELS

# The kernels index with int, which this is far from overflowing.
MAX_SCALE = 100
QUICK_SCALE = 0.01

DESCRIPTION = """\
Installs missing packages, builds SpWave in build/, and times it against Polly,
GCC's parallelizer and hand-written OpenMP, on affine loops and on loops that
need private copies. Prints a table, and writes CSV. Fails if any result is
wrong, or if SpWave's is not identical to the serial one.
"""


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "benchmarks/loops/run",
        description=DESCRIPTION,
        epilog="benchmarks/README.md explains the kernels and the contenders.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    names = [*GROUPS, *(kernel.name for kernel in KERNELS)]
    for option, choices in ("--kernels", names), ("--contenders", list(CONTENDERS)):
        add(
            option,
            type=some_of(choices),
            default=choices,
            metavar="A,B",
            help=", ".join(choices),
        )
    size = parser.add_mutually_exclusive_group()
    size.add_argument(
        "--scale",
        type=float,
        default=1,
        metavar="FACTOR",
        help="scales the amount of data in each kernel (default: 1)",
    )
    size.add_argument(
        "--quick",
        action="store_const",
        const=QUICK_SCALE,
        dest="scale",
        help=f"--scale {QUICK_SCALE}, which checks results but is too small to time",
    )
    add(
        "--rounds",
        type=int,
        default=3,
        metavar="N",
        help="run each program N times, and keep the best (default: %(default)s)",
    )
    add(
        "--threads",
        type=int,
        default=len(os.sched_getaffinity(0)),
        metavar="N",
        help="overrides OMP_NUM_THREADS (default: every processor, %(default)s)",
    )
    add(
        "--output",
        type=Path,
        default=ROOT / "build/benchmarks/results",
        metavar="FOLDER",
        help="for CSV (default: build/benchmarks/results)",
    )
    add(
        "--prefix",
        type=Path,
        metavar="FOLDER",
        help="install nothing, and use the SpWave that is built or installed there",
    )
    options = parser.parse_args()
    if not 0 < options.scale <= MAX_SCALE:
        parser.error(f"--scale must be above 0 and at most {MAX_SCALE}")
    if not 0 < options.rounds <= 1000:
        parser.error("--rounds must be from 1 to 1000")
    if not 0 < options.threads <= 1024:
        parser.error("--threads must be from 1 to 1024")
    if options.prefix and not (options.prefix / "share/spwave/spwave.cfg").is_file():
        parser.error(f"there is no share/spwave/spwave.cfg in {options.prefix}")
    return options
