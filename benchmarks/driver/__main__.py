"""Builds the programs and runs the chosen mode."""

import tempfile
from argparse import Namespace
from pathlib import Path

from . import comparison, scaling, simulation, whole
from .command import ROOT, build_targets, run_command
from .inputs import Grid, Input, name_files
from .measure import CONTENDERS, KERNELS, SOLVERS, Session
from .options import parse
from .programs import Failure, Programs
from .progress import Progress

# Three arrays of this many doubles take 768 MB, which is more than caches hold.
TRIAD_ELEMENTS = 32_000_000


def build(options: Namespace) -> Path:
    if options.programs:
        return Path(options.programs).resolve()
    build_targets("bench-sweeps", *["bench-model"] * options.simulate)
    return ROOT / "build/benchmarks"


def choose_inputs(options: Namespace) -> list[Input]:
    grids: list[Grid] = comparison.GRIDS
    if options.grid or options.no_grids:
        grids = list(dict.fromkeys(options.grid or []))
    elif options.scaling or options.simulate:
        grids = scaling.GRIDS if options.scaling else simulation.GRIDS
    return [*grids, *name_files(sum(options.matrices, []))]


def choose_pairs(options: Namespace, has_mkl: bool) -> list[tuple[str, str]]:
    """Each kernel, with each contender that is to run it."""
    if not has_mkl and "mkl" in (options.contenders or ()):
        raise Failure("MKL was not found: set MKLROOT")
    pairs = []
    for kernel in options.kernels or (["gs"] if options.scaling else KERNELS):
        usual = SOLVERS if kernel == "pcg" else CONTENDERS
        names = options.contenders or (scaling.CONTENDERS if options.scaling else usual)
        pairs += [(kernel, name) for name in names if has_mkl or name != "mkl"]
    return [pair for pair in pairs if pair != ("pcg", "limit")]


def race(
    options: Namespace, programs: Programs, inputs: list[Input], progress: Progress
) -> None:
    machine = programs.run("bench-sweeps", "machine", TRIAD_ELEMENTS)
    pairs = choose_pairs(options, machine["mkl"])
    print(
        f"Threads: {machine['threads']}. "
        f"STREAM triad: {machine['triad'] / 1e9:.1f} GB/s. "
        f"MKL: {'found' if machine['mkl'] else 'not found; set MKLROOT to add it'}.",
        flush=True,
    )
    session = Session(programs, machine["triad"], options.effort, options.iterations)
    if results := session.run_all(inputs, pairs, progress):
        present = scaling.present if options.scaling else comparison.present
        present(results, options.output)


def main() -> None:
    options = parse()
    inputs = choose_inputs(options)
    options.output.mkdir(parents=True, exist_ok=True)
    folder = build(options)
    progress = Progress(len(inputs))
    with tempfile.TemporaryDirectory() as scratch:
        programs = Programs(folder, Path(scratch))
        if options.simulate:
            simulation.run(programs, inputs, options.output, progress)
        elif options.whole:
            whole.run(options, programs, inputs, progress)
        else:
            race(options, programs, inputs, progress)
    progress.raise_failures()


if __name__ == "__main__":
    run_command("benchmarks/run", main)
