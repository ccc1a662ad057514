"""How each application is built from its public sources, and how it is read."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from ..programs import Failure

# The size of each, as the suite names it.
NAS_CLASSES = dict.fromkeys(["CG", "EP", "BT", "SP", "MG", "LU", "FT", "IS"], "A")
NAS_CLASSES["EP"] = "W"
# These run for hundreds of time steps, which are all alike.
SHORTENED, TIME_STEPS = {"BT", "SP", "LU"}, 20
NAMES = [*NAS_CLASSES, "HPCG"]


@dataclass(frozen=True)
class Recipe:
    sources: list[Path]
    flags: list[str]
    results: str  # Matches the lines that must equal the serial program's.
    timer: Optional[str] = None  # Finds the seconds. Without it, the whole run counts.
    arguments: tuple[str, ...] = ()


def require(command: list[object], folder: Path) -> str:
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise Failure(f"{Path(str(command[0])).name} failed:\n{done.stdout}")
    return done.stdout


def run(recipe: Recipe, program: Path) -> tuple[float, list[str]]:
    """The seconds and the results. HPCG writes its own to a file."""
    with tempfile.TemporaryDirectory() as scratch:
        start = time.monotonic()
        text = require([program, *recipe.arguments], Path(scratch))
        seconds = time.monotonic() - start
        text += "".join(file.read_text() for file in sorted(Path(scratch).iterdir()))
    results = [line for line in text.splitlines() if re.search(recipe.results, line)]
    times = re.findall(recipe.timer, text) if recipe.timer else [seconds]
    if not results or not times:
        raise Failure(f"{program.name} has printed no results")
    return float(times[-1]), results


def build(recipe: Recipe, flags: list[str], program: Path) -> float:
    """Returns the processor time that it took."""
    compiler = ["clang++-22", "-O2", "-w", *flags, *recipe.flags]
    before = os.times()
    require([*compiler, *recipe.sources, "-o", program], program.parent)
    return sum(os.times()[2:4]) - sum(before[2:4])


def nas(name: str, checkout: Path, openmp: bool, scratch: Path) -> Recipe:
    """Works on a copy, since the suite writes its parameters among its sources."""
    version = "NPB-OMP" if openmp else "NPB-SER"
    root = scratch / version
    if not root.exists():
        shutil.copytree(checkout / version, root)
        require(
            ["clang++-22", "-w", "-fopenmp", "sys/setparams.cpp", "-o", "setparams"],
            root,
        )
    require([root / "setparams", name.lower(), NAS_CLASSES[name]], root / name)
    if name in SHORTENED:
        header = root / name / "npbparams.hpp"
        steps = r"((?:NITER|ITMAX|INORM)_DEFAULT\s+)\d+"
        header.write_text(re.sub(steps, rf"\g<1>{TIME_STEPS}", header.read_text()))

    common = root / "common"
    sources = [*(root / name).glob("*.cpp"), *common.glob("c_*.cpp")]
    # EP calls its random number generator in another file.
    link_time = ["-flto", "-fuse-ld=lld"] if name == "EP" else []
    return Recipe(
        [*sorted(sources), common / "wtime.cpp"],
        ["-std=c++14", "-mcmodel=medium", f"-I{common}", *link_time],
        results=r"\d\.\d{9}|^ *\d+ +\d+$|Verification",
        timer=r"Time in seconds = *(\S+)",
    )


def hpcg(checkout: Path, openmp: bool) -> Recipe:
    serial = [] if openmp else ["-DHPCG_NO_OPENMP"]
    return Recipe(
        sorted(checkout.glob("src/*.cpp")),
        ["-DHPCG_NO_MPI", *serial, f"-I{checkout / 'src'}"],
        results=r"Residual \[",
        arguments=("64", "64", "64", "0"),
    )
