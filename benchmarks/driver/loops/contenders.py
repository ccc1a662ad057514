"""Compiles a kernel in each contender's way."""

import platform
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from ..command import ROOT
from ..programs import Failure
from .kernels import Kernel

SOURCES = ROOT / "benchmarks/loops"
BASELINE = "clang"
# Each contender, with the serial build whose result it should reproduce.
CONTENDERS = {
    "spwave": BASELINE,
    "polly": BASELINE,
    "gcc": "gcc-serial",
    "openmp": BASELINE,
}


def commands(prefix: Path, threads: int) -> dict[str, list[str]]:
    """The compiler and flags of every contender and serial build."""
    clang, gcc = ["clang-22", "-O2"], ["gcc", "-O3"]
    # At -O2, Polly does not recognize the matrix product.
    polly = ["clang-22", "-O3"]
    for flag in "-polly", "-polly-parallel", "-polly-omp-backend=LLVM":
        polly += ["-mllvm", flag]
    return {
        BASELINE: clang,
        "spwave": [*clang, f"--config={prefix}/share/spwave/spwave.cfg"],
        "polly": polly,
        "gcc": [*gcc, f"-ftree-parallelize-loops={threads}"],
        "gcc-serial": gcc,
        "openmp": [*clang, "-fopenmp"],
    }


@dataclass(frozen=True)
class Builder:
    commands: dict[str, list[str]]
    folder: Path

    def build_support(self) -> None:
        """Compiles what all programs share. Comes before any `build`."""
        sources = sorted(SOURCES.glob("support/*.c"))
        self._compile(BASELINE, ["-c", *sources])

    def build(self, kernel: Kernel, name: str) -> str:
        """Returns the name of the program, which is in the folder."""
        program = f"{kernel.name}-{name}"
        source = SOURCES / kernel.group / f"{kernel.name}.c"
        support = sorted(self.folder.glob("*.o"))
        # -fopenmp would link libomp too, but select the hand-written kernel.
        libraries = ["-lm", "-l:libomp.so.5"] if name == "polly" else ["-lm"]
        self._compile(name, [source, *support, *libraries, "-o", program])
        return program

    def _compile(self, name: str, arguments: Sequence[object]) -> None:
        command = [*self.commands[name], *_alignment(self.commands[name][0])]
        command += [f"-I{SOURCES}/support", *map(str, arguments)]
        try:
            done = subprocess.run(
                command, cwd=self.folder, capture_output=True, text=True
            )
        except FileNotFoundError:
            raise Failure(f"{command[0]} is not installed") from None
        if done.returncode:
            raise Failure(f"{shlex.join(command)} failed:\n{done.stderr.strip()}")


def _alignment(compiler: str) -> list[str]:
    """Otherwise, where a short loop happens to lie can decide its speed."""
    flags = ["-falign-loops=32"]
    if platform.machine() == "x86_64":
        to_assembler = "-Wa," if compiler == "gcc" else ""
        flags.append(f"{to_assembler}-mbranches-within-32B-boundaries")
    return flags
