"""Draws with matplotlib, if that is installed."""

import importlib
import math
import sys
from pathlib import Path
from typing import Any, Optional

# For each panel's title, and each series in it, the value at each label or x.
Panels = dict[str, dict[str, dict[Any, float]]]


def bars(path: Path, panels: Panels, label: str) -> None:
    """Groups of bars that rise or fall from one."""
    series = [item for panel in panels.values() for item in panel.items()]
    names = list(dict.fromkeys(name for name, _ in series))
    groups = list(dict.fromkeys(key for _, values in series for key in values))
    figure = _figure(max(7, 2 + 0.6 * len(groups)), 1 + 2.8 * len(panels))
    if figure is None:
        return
    column = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, (title, panel) in zip(column, panels.items()):
        width = 0.8 / len(panel)
        for place, (name, values) in enumerate(panel.items()):
            axes.bar(
                [x - 0.4 + (place + 0.5) * width for x in range(len(groups))],
                [values.get(group, math.nan) - 1 for group in groups],
                width,
                bottom=1,
                color=f"C{names.index(name)}",
                label=name,
            )
        axes.axhline(1, color="black", linewidth=0.8)
        axes.set(title=title, ylabel=label)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    column[-1].set_xticks(range(len(groups)), groups, rotation=40, ha="right")
    _save(figure, path)


def lines(path: Path, panels: Panels, x_label: str, base: int) -> None:
    """Curves over a logarithmic axis."""
    figure = _figure(1 + 4.5 * len(panels), 4)
    if figure is None:
        return
    row = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, (title, panel) in zip(row, panels.items()):
        for name, values in panel.items():
            axes.plot(*zip(*sorted(values.items())), marker="o", label=name)
        axes.set_xscale("log", base=base)
        axes.set(title=title, xlabel=x_label, ylim=(0, None))
        axes.legend()
    _save(figure, path)


def _figure(width: float, height: float) -> Optional[Any]:
    # It may have been installed since this program started.
    importlib.invalidate_caches()
    try:
        module = importlib.import_module("matplotlib.figure")
    except ImportError:
        print("No plot: matplotlib is not installed", file=sys.stderr)
        return None
    return module.Figure(figsize=(width, height), constrained_layout=True)


def _save(figure: Any, path: Path) -> None:
    figure.savefig(path, dpi=110)
    print(f"Wrote {path}")
