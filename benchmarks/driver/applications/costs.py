"""What compiling, measuring and advice cost, and how good the report's estimate is."""

import dataclasses
import json
import os
from pathlib import Path

from ..programs import Failure
from .recipes import Recipe, build, run

HEADINGS = [
    "Compile time",
    "With a profile",
    "Speed-up",
    "With a profile",
    "Estimated",
    "Time, measured",
    "Time, advised",
]


def least(rounds: list[list[float]]) -> list[float]:
    return [min(column) for column in zip(*rounds)]


def weigh(recipe: Recipe, configs: Path, rounds: int, scratch: Path) -> list[float]:
    """The seconds of the whole serial process, and a figure for each heading."""
    recipe = dataclasses.replace(recipe, timer=None)
    report, profile = scratch / "run.json", scratch / "profile.json"
    usual = f"--config={configs}/spwave.cfg"
    variants: dict[str, list[str]] = {
        "serial": [],
        "usual": [usual],
        "profiled": [usual, "-mllvm", f"-spwave-options=profile={profile}"],
    }
    build(recipe, [usual], scratch / "usual")
    os.environ["SPWAVE_REPORT"] = str(profile)
    expected = run(recipe, scratch / "usual")[1]
    compiling = [
        [build(recipe, flags, scratch / name) for name, flags in variants.items()]
        for _ in range(rounds)
    ]
    plain, *with_spwave = least(compiling)
    for name in "advise", "measure":
        build(recipe, [f"--config={configs}/spwave-{name}.cfg"], scratch / name)

    def time(name: str) -> float:
        os.environ["SPWAVE_REPORT"] = "" if name in variants else str(report)
        seconds, results = run(recipe, scratch / name)
        if results != expected:
            raise Failure(f"the results of the {name} build differ")
        return seconds

    names = [*variants, "advise", "measure"]
    times = [[time(name) for name in names] for _ in range(rounds)]
    serial, parallel, profiled, advised, measured = least(times)
    latest = json.loads(report.read_text())
    return [
        serial,
        *(seconds / plain for seconds in with_spwave),
        serial / parallel,
        serial / profiled,
        1 + latest["saved_seconds"] / latest["seconds"],
        measured / parallel,
        advised / parallel,
    ]
