"""Prints tables as Markdown, and writes them as CSV."""

import csv
import math
from pathlib import Path
from typing import Any, Optional, Sequence


def cell(value: Optional[float], style: str) -> str:
    if value is None:
        return "-"
    return "never" if math.isinf(value) else format(value, style)


def print_table(title: str, header: Sequence[str], rows: list[list[str]]) -> None:
    widths = [max(3, *map(len, column)) for column in zip(header, *rows)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"\n{title}\n")
    for row in [header, rule, *rows]:
        rest = (text.rjust(width) for text, width in zip(row[1:], widths[1:]))
        print("|", " | ".join([row[0].ljust(widths[0]), *rest]), "|")


def write_csv(path: Path, rows: list[dict[str, Any]]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    print(f"\nWrote {path}")
