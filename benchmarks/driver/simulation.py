"""Runs --simulate: the scheduler's model on many threads."""

from pathlib import Path
from typing import Sequence

from . import plots
from .inputs import Grid, Input
from .programs import Failure, Figures, Programs
from .progress import Progress
from .tables import print_table, write_csv

# A million rows each.
GRIDS = [Grid(7, 100), Grid(27, 100), Grid(27, 69, 3)]
TITLE = "Simulated efficiency of p2p"


def run(
    programs: Programs, inputs: Sequence[Input], output: Path, progress: Progress
) -> None:
    simulated: dict[str, Figures] = {}
    for source in inputs:
        progress.begin(source.name)
        try:
            pattern = source.prepare(programs)
            simulated[source.name] = programs.run("bench-model", pattern)
        except Failure as failure:
            progress.fail(str(failure))
    progress.clear()
    if simulated:
        _present_efficiencies(simulated, output)


def _present_efficiencies(simulated: dict[str, Figures], output: Path) -> None:
    print_table(
        f"{TITLE} on a Gauss-Seidel sweep, by threads (not measured)",
        ["input", *next(iter(simulated.values()))],
        [
            [name, *(f"{value:.0%}" for value in own.values())]
            for name, own in simulated.items()
        ],
    )
    curves = {
        name: {int(threads): value for threads, value in own.items()}
        for name, own in simulated.items()
    }
    write_csv(
        output / "simulated.csv",
        [
            {"input": name, "threads": threads, "simulated_efficiency": value}
            for name, curve in curves.items()
            for threads, value in curve.items()
        ],
    )
    plots.lines(output / "simulated.png", {TITLE: curves}, "threads", base=2)
