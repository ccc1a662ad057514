"""Runs --whole: SpWave against the serial loops, timed from the first call."""

import math
from argparse import Namespace
from dataclasses import asdict, dataclass
from statistics import geometric_mean

from .inputs import Input
from .programs import Failure, Programs
from .progress import Progress
from .tables import print_table, write_csv

CALLS = {"grids": 150, "files": 500}
ROUNDS = 2


@dataclass(frozen=True)
class Result:
    """One row of the CSV file. Times are of all calls, in each side's best round."""

    input: str
    group: str
    kernel: str
    calls: int
    serial_seconds: float
    seconds: float
    speed_up: float


def run(
    options: Namespace, programs: Programs, inputs: list[Input], progress: Progress
) -> None:
    results = []
    for source in inputs:
        progress.begin(source.name)
        try:
            results += _measure(options, programs, source)
        except Failure as failure:
            progress.fail(str(failure))
    progress.clear()
    if results:
        _present(results)
        write_csv(options.output / "whole.csv", [asdict(row) for row in results])


def _measure(options: Namespace, programs: Programs, source: Input) -> list[Result]:
    pattern = source.prepare(programs)
    calls = options.calls or CALLS[source.group]
    results = []
    for kernel in options.kernels or ("gs", "trsv"):
        runs = [
            programs.run("bench-sweeps", "whole", pattern, kernel, calls)
            for _ in range(math.ceil(ROUNDS * options.effort))
        ]
        if not all(raw["correct"] for raw in runs):
            raise Failure(f"{kernel}: WRONG RESULT")
        serial = min(raw["serial_seconds"] for raw in runs)
        own = min(raw["seconds"] for raw in runs)
        results.append(
            Result(source.name, source.group, kernel, calls, serial, own, serial / own)
        )
    return results


def _present(results: list[Result]) -> None:
    rows = [
        [r.input, r.kernel, str(r.calls), f"{r.serial_seconds:.3f}"]
        + [f"{r.seconds:.3f}", f"{r.speed_up:.2f}"]
        for r in results
    ]
    header = ["input", "kernel", "calls", "serial, s", "SpWave, s", "speed-up"]
    print_table("Whole runs, with identical results", header, rows)
    rows = []
    for group in dict.fromkeys(result.group for result in results):
        own = [result.speed_up for result in results if result.group == group]
        figures = geometric_mean(own), min(own), max(own)
        rows.append([group, str(len(own)), *(f"{value:.2f}" for value in figures)])
    header = ["inputs", "runs", "geomean", "worst", "best"]
    print_table("Speed-up over serial", header, rows)
