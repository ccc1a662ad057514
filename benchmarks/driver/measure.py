"""Races the contenders against the serial loops, and derives the figures."""

import math
from dataclasses import dataclass
from typing import Optional, Sequence

from .inputs import Input
from .programs import Failure, Figures, Programs
from .progress import Progress

SCHEDULES = ("auto", "p2p", "packed", "levelset")
CONTENDERS = (*SCHEDULES, "openmp", "lanes", "mkl", "limit")
# Those that a user would choose among for a solver.
SOLVERS = ("auto", "openmp", "mkl")
KERNELS = {
    "gs": "Symmetric Gauss-Seidel",
    "trsv": "Triangular solves",
    "pcg": "Whole PCG solver",
}


@dataclass(frozen=True)
class Result:
    """One row of the CSV file. Times are of one sweep, or of a whole solve."""

    input: str
    group: str
    kernel: str
    contender: str
    serial_seconds: float
    seconds: float
    speed_up: float
    rows: Optional[int] = None
    nonzeros: Optional[int] = None
    set_up_sweeps: Optional[float] = None
    break_even_calls: Optional[float] = None
    extra_bytes: Optional[int] = None
    extra_share_of_matrix: Optional[float] = None
    share_of_triad: Optional[float] = None
    iterations: Optional[int] = None


@dataclass(frozen=True)
class Session:
    programs: Programs
    triad: float  # In bytes per second.
    effort: float
    iterations: int

    def run_all(
        self,
        inputs: Sequence[Input],
        pairs: Sequence[tuple[str, str]],
        progress: Progress,
    ) -> list[Result]:
        """Measures each pair of a kernel and a contender on one input at a time."""
        results = []
        for source in inputs:
            progress.begin(source.name)
            try:
                pattern = source.prepare(self.programs)
            except Failure as failure:
                progress.fail(str(failure))
                continue
            for kernel, name in pairs:
                progress.show(f"{kernel} {name}")
                try:
                    raw = self._run(pattern, kernel, name)
                except Failure as failure:
                    progress.fail(f"{kernel} {name}: {failure}")
                    continue
                if "skipped" in raw:
                    progress.note(f"{kernel} {name}: skipped, {raw['skipped']}")
                elif kernel == "pcg":
                    results.append(_solve_result(source, name, raw))
                else:
                    results.append(self._race_result(source, kernel, name, raw))
        progress.clear()
        return results

    def _run(self, pattern: str, kernel: str, name: str) -> Figures:
        schedule = name if name in SCHEDULES else ""
        contender = "spwave" if schedule else name
        args: tuple[object, ...] = ("race", pattern, kernel, contender, self.effort)
        if kernel == "pcg":
            args = ("solve", pattern, contender, self.iterations)

        def once(report: bool) -> Figures:
            raw = self.programs.run(
                "bench-sweeps", *args, schedule=schedule, report=report
            )
            if "skipped" not in raw and not raw["correct"]:
                raise Failure("WRONG RESULT")
            return raw

        if not schedule or kernel == "pcg":
            return once(report=False)
        raw = once(report=True)
        if len(raw["loops"]) < 2:
            raise Failure("SpWave did not transform both sweeps")
        for loop in raw["loops"]:
            if schedule != "auto" and not loop["scheduled_calls"]:
                raise Failure(f"ran serially: {loop['serial_reason']}")
        # A report brings in calls that are too short to enter the runtime otherwise.
        if not any(loop["inspections"] for loop in raw["loops"]):
            raw.update(once(report=False))
        return raw

    def _race_result(
        self, source: Input, kernel: str, name: str, raw: Figures
    ) -> Result:
        # The program times steps of two sweeps, and sets up for both.
        serial = raw["serial_step"]
        step = serial / raw["speed_up"]
        loops = raw.get("loops", [])
        set_up = raw["set_up"] + sum(loop["inspect_seconds"] for loop in loops)
        extra = raw["extra_bytes"] + sum(
            loop["schedule_bytes"] + loop["tape_bytes"] for loop in loops
        )
        break_even = math.inf
        scheduled = not loops or any(loop["scheduled_calls"] for loop in loops)
        if step < serial and scheduled:
            break_even = math.ceil(set_up / (serial - step))
        real = name != "limit"
        return Result(
            source.name,
            source.group,
            kernel,
            name,
            serial_seconds=serial / 2,
            seconds=step / 2,
            speed_up=raw["speed_up"],
            rows=raw["rows"],
            nonzeros=raw["nonzeros"],
            set_up_sweeps=set_up / serial if real else None,
            break_even_calls=break_even if real else None,
            extra_bytes=extra if real else None,
            extra_share_of_matrix=extra / raw["matrix_bytes"] if real else None,
            share_of_triad=raw["traffic_bytes"] / step / self.triad,
        )


def _solve_result(source: Input, name: str, raw: Figures) -> Result:
    return Result(
        source.name,
        source.group,
        "pcg",
        name,
        serial_seconds=raw["serial_seconds"],
        seconds=raw["seconds"],
        speed_up=raw["serial_seconds"] / raw["seconds"],
        iterations=raw["iterations"],
    )
