"""Builds each application three ways, and prints a table of speed-ups."""

import argparse
import os
import re
import statistics
import tempfile
import time
from pathlib import Path

from ..command import ROOT, build_targets, run_command
from ..options import some_of
from ..programs import Failure
from ..progress import Progress
from ..tables import print_table
from .recipes import NAMES, Recipe, hpcg, nas, require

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


def run(recipe: Recipe, program: Path) -> tuple[float, list[str]]:
    """The seconds and the results. HPCG writes its own to a file."""
    with tempfile.TemporaryDirectory() as scratch:
        start = time.monotonic()
        text = require([program, *recipe.arguments], Path(scratch))
        seconds = time.monotonic() - start
        text += "".join(file.read_text() for file in sorted(Path(scratch).iterdir()))
    results = [line for line in text.splitlines() if re.search(recipe.results, line)]
    times = re.findall(recipe.timer, text) if recipe.timer else [seconds]
    if not results or not times:
        raise Failure(f"{program.name} has printed no results")
    return float(times[-1]), results


def race(name: str, options: argparse.Namespace, scratch: Path) -> list[float]:
    """The best times of the serial build, of SpWave's and of OpenMP's."""
    config = (options.prefix or ROOT / "build").resolve() / "share/spwave/spwave.cfg"
    builds = []
    variants: list[list[str]] = [[], [f"--config={config}"], ["-fopenmp"]]
    for index, flags in enumerate(variants):
        openmp = "-fopenmp" in flags
        if name == "HPCG":
            recipe = hpcg(options.hpcg.resolve(), openmp)
        else:
            recipe = nas(name, options.nas, openmp, scratch)
        program = scratch / f"{name}.{index}"
        compiler = ["clang++-22", "-O2", "-w", *flags, *recipe.flags]
        require([*compiler, *recipe.sources, "-o", program], scratch)
        builds.append((recipe, program))

    rounds = [[run(*build) for build in builds] for _ in range(options.rounds)]
    if any(serial[1] != spwave[1] for serial, spwave, _ in rounds):
        raise Failure("SpWave's results differ from the serial ones")
    return [min(seconds for seconds, _ in runs) for runs in zip(*rounds)]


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
            gains.append([serial / seconds for seconds in others])
            rows.append([name, *(f"{figure:.2f}" for figure in [serial, *gains[-1]])])
    progress.clear()

    if rows:
        means = (f"{statistics.geometric_mean(column):.2f}" for column in zip(*gains))
        print_table(
            f"Speed-up on {options.threads} threads",
            ["Program", "Serial, seconds", "SpWave", "OpenMP"],
            [*rows, ["Geometric mean", "", *means]],
        )
    progress.raise_failures()


if __name__ == "__main__":
    run_command("benchmarks/applications/run", main)
