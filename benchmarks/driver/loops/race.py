"""Runs a kernel's contenders in turns, and checks their results."""

import math
from dataclasses import dataclass
from typing import Sequence

from ..programs import Failure, Figures, Programs
from ..progress import Progress
from .contenders import BASELINE, CONTENDERS, Builder
from .kernels import Kernel

# How far rounding alone may move the weighted sum of a result.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Result:
    """One row of the CSV file. Times are of all calls, in the best round."""

    group: str
    kernel: str
    size: int
    calls: int
    contender: str
    serial_seconds: float
    seconds: float
    speed_up: float
    identical: bool


@dataclass(frozen=True)
class Race:
    builder: Builder
    programs: Programs
    progress: Progress
    scale: float
    rounds: int

    def run(self, kernel: Kernel, contenders: Sequence[str]) -> list[Result]:
        """A contender that fails is reported, and has no result."""
        runs = self._take_turns(kernel, contenders)
        results = []
        for name in contenders:
            if all(build in runs for build in (BASELINE, name, CONTENDERS[name])):
                try:
                    identical = _check(name, runs[name], runs[CONTENDERS[name]][0])
                except Failure as failure:
                    self.progress.fail(f"{name}: {failure}")
                    continue
                serial, own = _best(runs[BASELINE]), _best(runs[name])
                results.append(
                    Result(
                        kernel.group,
                        kernel.name,
                        kernel.scaled_size(self.scale),
                        kernel.calls,
                        name,
                        serial_seconds=serial,
                        seconds=own,
                        speed_up=serial / own,
                        identical=identical,
                    )
                )
        return results

    def _take_turns(
        self, kernel: Kernel, contenders: Sequence[str]
    ) -> dict[str, list[Figures]]:
        """The runs of each build that never failed."""
        timed = [BASELINE, *contenders]
        references = sorted({CONTENDERS[name] for name in contenders} - {BASELINE})
        runs: dict[str, list[Figures]] = {name: [] for name in references + timed}
        programs: dict[str, str] = {}
        arguments = kernel.scaled_size(self.scale), kernel.calls
        for name in references + timed * self.rounds:
            if name not in runs:
                continue
            self.progress.show(name)
            try:
                if name not in programs:
                    programs[name] = self.builder.build(kernel, name)
                runs[name].append(self.programs.run(programs[name], *arguments))
            except Failure as failure:
                self.progress.fail(f"{name}: {failure}")
                del runs[name]
        return runs


def _best(runs: list[Figures]) -> float:
    return min(float(run["seconds"]) for run in runs)


def _check(name: str, runs: list[Figures], serial: Figures) -> bool:
    """Whether every run gave the serial bits. Only SpWave has to."""
    identical = all(run["hash"] == serial["hash"] for run in runs)
    close = all(
        math.isclose(run["sum"], serial["sum"], rel_tol=TOLERANCE) for run in runs
    )
    if not close or (name == "spwave" and not identical):
        raise Failure("WRONG RESULT")
    return identical
