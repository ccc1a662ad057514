"""Starts the compiled programs, each of which prints one JSON object."""

import json
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Figures = dict[str, Any]


class Failure(Exception):
    """A measurement could not be taken."""


@dataclass(frozen=True)
class Programs:
    folder: Path
    scratch: Path

    def run(
        self, name: str, *args: object, schedule: str = "", report: bool = False
    ) -> Figures:
        """If asked to, adds the loops of SpWave's report as "loops"."""
        path = self.scratch / "report.json"
        path.unlink(missing_ok=True)
        environment = dict(
            os.environ,
            SPWAVE_SCHEDULE=schedule,
            SPWAVE_REPORT=str(path) if report else "",
        )
        done = subprocess.run(
            [str(self.folder / name), *map(str, args)],
            env=environment,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode < 0:
            raise Failure(signal.strsignal(-done.returncode))
        if done.returncode:
            raise Failure(done.stderr.strip() or f"exit status {done.returncode}")
        # Libraries may print too, as MKL does under MKL_VERBOSE.
        lines = [line for line in done.stdout.splitlines() if line.startswith("{")]
        figures: Figures = json.loads(lines[-1])
        if report:
            figures["loops"] = json.loads(path.read_text())["loops"]
        return figures
