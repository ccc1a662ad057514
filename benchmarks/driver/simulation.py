"""Runs --simulate: the scheduler's model on many threads, and its calibration."""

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
    costs: dict[str, Figures] = {}
    for source in inputs:
        progress.begin(source.name)
        try:
            pattern = source.prepare(programs)
            for command, results in ("simulate", simulated), ("calibrate", costs):
                progress.show(command)
                results[source.name] = programs.run("bench-model", command, pattern)
        except Failure as failure:
            progress.fail(str(failure))
    progress.clear()
    if simulated:
        _present_efficiencies(simulated, output)
    if costs:
        _present_costs(costs, output)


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


def _present_costs(costs: dict[str, Figures], output: Path) -> None:
    def column(own: Figures) -> dict[str, str]:
        cells = {"unit of work, ns": f"{1e9 * own['unit']:.3f}"}
        for cost, constant in ("task", "TaskOverhead"), ("signal", "SignalLatency"):
            cells[f"{cost}, ns"] = f"{1e9 * own[cost]:.0f}"
            cells[f"{cost}, units"] = f"{own[cost] / own['unit']:.0f}"
            cells[f"model's {constant}, units"] = str(own[f"model_{cost}"])
        cells["efficiency"] = f"{own['efficiency']:.0%}"
        cells["model's efficiency"] = f"{own['simulated_efficiency']:.0%}"
        return cells

    columns = [column(own) for own in costs.values()]
    print_table(
        "Measured on two threads, beside the model",
        ["", *costs],
        [[label, *(own[label] for own in columns)] for label in columns[0]],
    )
    write_csv(
        output / "calibration.csv",
        [{"input": name, **own} for name, own in costs.items()],
    )
