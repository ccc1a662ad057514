"""Presents the default mode: all contenders on all inputs."""

from dataclasses import asdict
from pathlib import Path
from statistics import geometric_mean, median
from typing import Iterable

from . import plots
from .inputs import Grid
from .measure import CONTENDERS, KERNELS, Result
from .tables import cell, print_table, write_csv

GRIDS = [Grid(5, 999), Grid(7, 49), Grid(7, 99), Grid(27, 63), Grid(27, 29, 3)]
COSTS = [
    ("set-up, sweeps", "set_up_sweeps", ".1f"),
    ("break-even, calls", "break_even_calls", ".0f"),
    ("extra memory", "extra_share_of_matrix", ".0%"),
    ("bandwidth, of triad", "share_of_triad", ".0%"),
]


def present(results: list[Result], output: Path) -> None:
    panels: plots.Panels = {}
    for kernel, title in KERNELS.items():
        own = [result for result in results if result.kernel == kernel]
        if not own:
            continue
        panels[title] = _speed_ups(own)
        _print_speed_ups(title, own, panels[title])
        if kernel != "pcg":
            _print_costs(title, own)
    write_csv(output / "comparison.csv", [asdict(result) for result in results])
    plots.bars(output / "comparison.png", panels, "speed-up over serial")


def _unique(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _by_contender(results: list[Result]) -> dict[str, list[Result]]:
    every = {name: [r for r in results if r.contender == name] for name in CONTENDERS}
    return {name: own for name, own in every.items() if own}


def _speed_ups(results: list[Result]) -> dict[str, dict[str, float]]:
    """By contender and input. Means cover the inputs that all contenders ran."""
    table = {
        name: {result.input: result.speed_up for result in own}
        for name, own in _by_contender(results).items()
    }
    common = [r for r in results if all(r.input in own for own in table.values())]
    groups = _unique(result.group for result in common)
    for group in groups + ["inputs"] * (len(groups) > 1):
        inputs = _unique(r.input for r in common if group in (r.group, "inputs"))
        for own in table.values():
            mean = geometric_mean(own[name] for name in inputs)
            own[f"geomean, {group} ({len(inputs)})"] = mean
    return table


def _print_speed_ups(
    title: str, results: list[Result], table: dict[str, dict[str, float]]
) -> None:
    inputs = [result.input for result in results]
    rows = []
    for name in _unique(inputs + [key for own in table.values() for key in own]):
        times = [1e3 * r.serial_seconds for r in results if r.input == name]
        serial = cell(median(times) if times else None, ".3f")
        speed_ups = (cell(own.get(name), ".2f") for own in table.values())
        rows.append([name, serial, *speed_ups])
    unit = "solve" if results[0].kernel == "pcg" else "sweep"
    header = ["input", f"serial, ms/{unit}", *table]
    print_table(f"{title}: speed-up over serial", header, rows)


def _print_costs(title: str, results: list[Result]) -> None:
    contenders = _by_contender(results)
    rows = []
    for label, field, style in COSTS:
        row = [label]
        for own in contenders.values():
            values = [getattr(result, field) for result in own]
            row.append(cell(None if None in values else median(values), style))
        rows.append(row)
    print_table(f"{title}: medians over the inputs", ["", *contenders], rows)
