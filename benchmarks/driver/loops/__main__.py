"""Builds SpWave, and races the chosen contenders on the chosen kernels."""

import os
import tempfile
from dataclasses import asdict
from pathlib import Path

from ..command import ROOT, build_targets, run_command
from ..programs import Programs
from ..progress import Progress
from ..tables import write_csv
from .contenders import Builder, commands
from .kernels import KERNELS
from .options import parse
from .race import Race
from .table import present


def main() -> None:
    options = parse()
    kernels = [k for k in KERNELS if {k.name, k.group} & set(options.kernels)]
    options.output.mkdir(parents=True, exist_ok=True)
    if not options.prefix:
        build_targets("SpWave", "spwave_rt")
    prefix = (options.prefix or ROOT / "build").resolve()
    os.environ["OMP_NUM_THREADS"] = str(options.threads)
    print(
        f"Threads: {options.threads}. Scale: {options.scale:g}. "
        f"Rounds: {options.rounds}.",
        flush=True,
    )

    results = []
    progress = Progress(len(kernels))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        builder = Builder(commands(prefix, options.threads), folder)
        builder.build_support()
        programs = Programs(folder, folder)
        race = Race(builder, programs, progress, options.scale, options.rounds)
        for kernel in kernels:
            progress.begin(kernel.name)
            results += race.run(kernel, options.contenders)
    progress.clear()

    if results:
        present(results)
        write_csv(options.output / "loops.csv", [asdict(row) for row in results])
    progress.raise_failures()


if __name__ == "__main__":
    run_command("benchmarks/loops/run", main)
