"""What the commands share: building the project, and ending on an error."""

import subprocess
import sys
from pathlib import Path
from typing import Callable

from .programs import Failure

ROOT = Path(__file__).resolve().parents[2]


def build_targets(*targets: str) -> None:
    if subprocess.call([ROOT / "benchmarks/compile", *targets]):
        raise Failure("the build failed")


def run_command(name: str, main: Callable[[], None]) -> None:
    """Runs `main`, and turns a failure into a message and an exit status."""
    try:
        main()
    except (Failure, OSError) as error:
        sys.exit(f"{name}: {error}")
    except KeyboardInterrupt:
        print(file=sys.stderr)
        sys.exit(130)
