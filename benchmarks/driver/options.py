"""The command line."""

import argparse
from pathlib import Path
from typing import Callable, Iterable

from .command import ROOT
from .inputs import find_matrices, parse_grid
from .measure import CONTENDERS, KERNELS
from .whole import CALLS

DESCRIPTION = """\
Installs missing packages, builds SpWave in build/, and times it against serial
loops, hand-written OpenMP and MKL, on generated grids and on your matrices.
Prints tables, and writes CSV and a plot. Fails if any result is wrong.
"""
EPILOG = """\
OMP_NUM_THREADS applies as usual. MKL takes part if it is found, as through
MKLROOT. benchmarks/README.md explains the contenders and the figures.
"""


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "benchmarks/run",
        description=DESCRIPTION,
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "matrices",
        nargs="*",
        type=find_matrices,
        metavar="PATH",
        help="a .mtx or .mtx.xz file, or a folder of them",
    )
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--scaling",
        action="store_true",
        help="costs per nonzero on grids of 100,000 to 10 million rows",
    )
    mode.add_argument(
        "--simulate",
        action="store_true",
        help="simulated efficiency on 2 to 64 threads, and the model's calibration",
    )
    mode.add_argument(
        "--whole",
        action="store_true",
        help="SpWave's speed-up from the first call, with every overhead included",
    )
    grids = parser.add_mutually_exclusive_group()
    grids.add_argument(
        "--grid",
        action="append",
        type=parse_grid,
        metavar="POINTS:SIDE[:UNKNOWNS]",
        help="a grid in place of the usual ones, such as 7:50; may be repeated",
    )
    grids.add_argument("--no-grids", action="store_true", help="only the given files")
    for option, names in ("--contenders", CONTENDERS), ("--kernels", KERNELS):
        add(option, type=some_of(names), metavar="A,B", help=", ".join(names))
    add(
        "--effort",
        type=float,
        default=1,
        metavar="FACTOR",
        help="scales the time spent on each measurement of sweeps (default: 1)",
    )
    add(
        "--iterations",
        type=int,
        default=60,
        metavar="N",
        help="the most that PCG runs (default: %(default)s)",
    )
    add(
        "--calls",
        type=int,
        metavar="N",
        help="the length of a run under --whole "
        f"(default: {CALLS['grids']} on grids, {CALLS['files']} on files)",
    )
    add(
        "--output",
        type=Path,
        default=ROOT / "build/benchmarks/results",
        metavar="FOLDER",
        help="for CSV and plots (default: build/benchmarks/results)",
    )
    add(
        "--programs",
        type=Path,
        metavar="FOLDER",
        help="build nothing, and use the bench-* programs there",
    )
    options = parser.parse_intermixed_args()
    if not 0 < options.effort <= 1000:
        parser.error("--effort must be above 0 and at most 1000")
    if not 0 < options.iterations <= 10**6:
        parser.error("--iterations must be from 1 to a million")
    if options.calls is not None and not (options.whole and 0 < options.calls <= 10**6):
        parser.error("--calls needs --whole, and must be from 1 to a million")
    if options.whole and (options.contenders or "pcg" in (options.kernels or ())):
        parser.error("--whole measures only gs and trsv, and only with SpWave")
    if options.no_grids and not options.matrices:
        parser.error("--no-grids needs a PATH")
    if options.scaling and "pcg" in (options.kernels or ()):
        parser.error("--scaling measures sweeps, not pcg")
    if options.simulate and (options.kernels or options.contenders):
        parser.error("--simulate has no choice of kernels or contenders")
    if options.kernels == ["pcg"] and options.contenders == ["limit"]:
        parser.error("the limit solves nothing, so it cannot run pcg")
    return options


def some_of(names: Iterable[str]) -> Callable[[str], list[str]]:
    def convert(text: str) -> list[str]:
        for name in text.split(","):
            if name not in names:
                raise argparse.ArgumentTypeError(
                    f"'{name}' is not one of {', '.join(names)}"
                )
        return [name for name in names if name in text.split(",")]

    return convert
