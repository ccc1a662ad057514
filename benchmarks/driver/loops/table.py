"""Presents the speed-ups, with a geometric mean for each group."""

from statistics import geometric_mean
from typing import Optional

from ..tables import cell, print_table
from .contenders import CONTENDERS
from .race import Result

DIFFERS = "†"


def present(results: list[Result]) -> None:
    contenders = [c for c in CONTENDERS if any(r.contender == c for r in results)]
    rows = []
    for group in dict.fromkeys(result.group for result in results):
        rows += _group_rows([r for r in results if r.group == group], contenders)
    header = ["kernel", "serial, s", *contenders]
    print_table("Speed-up over clang's serial build", header, rows)
    if not all(result.identical for result in results):
        print(f"\n{DIFFERS} Not bit-identical to the same compiler's serial build.")


def _group_rows(results: list[Result], contenders: list[str]) -> list[list[str]]:
    """The mean covers the kernels that all contenders ran."""
    rows, complete = [], []
    for kernel in dict.fromkeys(result.kernel for result in results):
        own = {r.contender: r for r in results if r.kernel == kernel}
        serial = cell(next(iter(own.values())).serial_seconds, ".3f")
        rows.append([kernel, serial, *(_speed_up(own.get(c)) for c in contenders)])
        if len(own) == len(contenders):
            complete.append(own)
    if complete:
        means = [
            geometric_mean(own[name].speed_up for own in complete)
            for name in contenders
        ]
        label = f"geomean, {results[0].group} ({len(complete)})"
        rows.append([label, "", *(cell(mean, ".2f") for mean in means)])
    return rows


def _speed_up(result: Optional[Result]) -> str:
    mark = f"{DIFFERS} " if result and not result.identical else ""
    return mark + cell(result.speed_up if result else None, ".2f")
