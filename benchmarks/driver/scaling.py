"""Presents --scaling: whether the costs for each nonzero stay flat."""

from dataclasses import asdict
from pathlib import Path

from . import plots
from .inputs import Grid
from .measure import Result
from .tables import print_table, write_csv

# From a hundred thousand rows to ten million.
GRIDS = [Grid(7, side) for side in (47, 68, 100, 147, 216)]
CONTENDERS = ("auto", "p2p")

TIME = "sweep, ns/nonzero"
INSPECTION = "set-up, ns/nonzero"
MEMORY = "schedule, bytes/nonzero"


def present(results: list[Result], output: Path) -> None:
    panels: plots.Panels = {TIME: {}, INSPECTION: {}, MEMORY: {}}
    rows = []
    for result in results:
        assert result.nonzeros
        serial = 1e9 * result.serial_seconds / result.nonzeros
        sweeps = result.set_up_sweeps or 0
        figures = {
            TIME: serial / result.speed_up,
            INSPECTION: serial * sweeps,
            # There is a schedule for each direction.
            MEMORY: (result.extra_bytes or 0) / 2 / result.nonzeros,
        }
        panels[TIME].setdefault(f"serial, {result.kernel}", {})[result.rows] = serial
        name = f"{result.contender}, {result.kernel}"
        for title, value in figures.items():
            panels[title].setdefault(name, {})[result.rows] = value
        numbers = (f"{value:.2f}" for value in (serial, *figures.values(), sweeps))
        rows.append([name, result.input, f"{result.rows:,}", *numbers])
    print_table(
        "Costs by size, for one direction of a sweep",
        ["", "input", "rows", "serial, ns/nonzero", *panels, "set-up, sweeps"],
        sorted(rows, key=lambda row: row[0]),
    )
    write_csv(output / "scaling.csv", [asdict(result) for result in results])
    plots.lines(output / "scaling.png", panels, "rows", base=10)
