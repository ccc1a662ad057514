"""Builds each application three ways, and prints a table of speed-ups."""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from ..command import ROOT, build_targets, run_command
from ..options import some_of
from ..programs import Failure
from ..progress import Progress
from ..tables import print_table
from .costs import HEADINGS, weigh
from .recipes import NAMES, Recipe, build, hpcg, nas, run

DESCRIPTION = """\
Builds unmodified serial applications with and without SpWave, and their authors'
OpenMP versions, and times all three. Fails if SpWave changes a result.
"""


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "benchmarks/applications/run", description=DESCRIPTION
    )
    add = parser.add_argument
    add("--nas", type=Path, metavar="FOLDER", help="a checkout of GMAP/NPB-CPP")
    add("--hpcg", type=Path, metavar="FOLDER", help="one of hpcg-benchmark/hpcg")
    add("--only", type=some_of(NAMES), default=NAMES, help=", ".join(NAMES))
    add("--rounds", type=int, default=3, help="keep the best of so many runs")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)))
    add("--prefix", type=Path, help="use the SpWave that is built or installed there")
    add("--costs", action="store_true", help="weigh compiling and measuring instead")
    options = parser.parse_args()
    for folder, part in (
        (options.nas, "NPB-SER/sys/setparams.cpp"),
        (options.hpcg, "src/main.cpp"),
        (options.prefix, "share/spwave/spwave.cfg"),
    ):
        if folder and not (folder / part).is_file():
            parser.error(f"there is no {part} in {folder}")
    options.only = [
        name
        for name in options.only
        if (options.hpcg if name == "HPCG" else options.nas)
    ]
    if not options.only:
        parser.error("give the sources of an application, with --nas or --hpcg")
    if options.rounds < 1 or options.threads < 1:
        parser.error("--rounds and --threads must be at least 1")
    return options


def recipe_of(
    name: str, openmp: bool, options: argparse.Namespace, scratch: Path
) -> Recipe:
    if name == "HPCG":
        return hpcg(options.hpcg.resolve(), openmp)
    return nas(name, options.nas, openmp, scratch)


def race(name: str, options: argparse.Namespace, scratch: Path) -> list[float]:
    """The best time of the serial build, and the speed-ups of SpWave and OpenMP."""
    configs = (options.prefix or ROOT / "build").resolve() / "share/spwave"
    if options.costs:
        recipe = recipe_of(name, False, options, scratch)
        return weigh(recipe, configs, options.rounds, scratch)
    builds = []
    variants: list[list[str]] = [[], [f"--config={configs}/spwave.cfg"], ["-fopenmp"]]
    for index, flags in enumerate(variants):
        recipe = recipe_of(name, "-fopenmp" in flags, options, scratch)
        builds.append((recipe, scratch / f"{name}.{index}"))
        build(recipe, flags, builds[-1][1])

    rounds = [[run(*each) for each in builds] for _ in range(options.rounds)]
    if any(serial[1] != spwave[1] for serial, spwave, _ in rounds):
        raise Failure("SpWave's results differ from the serial ones")
    serial, *others = (min(seconds for seconds, _ in runs) for runs in zip(*rounds))
    return [serial, *(serial / seconds for seconds in others)]


def main() -> None:
    options = parse()
    if not options.prefix:
        build_targets("SpWave", "spwave_rt")
    os.environ["OMP_NUM_THREADS"] = str(options.threads)

    progress, rows, gains = Progress(len(options.only)), [], []
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.only:
            progress.begin(name)
            try:
                serial, *others = race(name, options, Path(scratch))
            except Failure as failure:
                progress.fail(str(failure))
                continue
            gains.append(others)
            rows.append([name, *(f"{figure:.2f}" for figure in [serial, *gains[-1]])])
    progress.clear()

    headings = HEADINGS if options.costs else ["SpWave", "OpenMP"]
    if rows:
        means = (f"{statistics.geometric_mean(column):.2f}" for column in zip(*gains))
        print_table(
            f"{'Costs' if options.costs else 'Speed-up'} on {options.threads} threads",
            ["Program", "Serial, seconds", *headings],
            [*rows, ["Geometric mean", "", *means]],
        )
    progress.raise_failures()


if __name__ == "__main__":
    run_command("benchmarks/applications/run", main)
