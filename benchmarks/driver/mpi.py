"""Times each buffer of the mpitranspose example, with and without SpWave."""

import argparse
import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from .command import ROOT, build_targets, run_command
from .options import some_of
from .programs import Failure
from .progress import Progress
from .tables import print_table

BUFFERS = ["unsorted", "lists", "histogram"]
COMPILE = "mpicxx.mpich -cxx=clang++-22 -std=c++17 -O2".split()
LAUNCH = "mpiexec.mpich -launcher fork -hosts 127.0.0.1 -localhost 127.0.0.1".split()
HEADER = [
    "Buffer",
    "Ranks",
    "Plain, ms",
    "SpWave, ms",
    "Speed-up",
    "Plain peak, MB",
    "SpWave peak, MB",
    "Sent, MB",
]
DESCRIPTION = """\
Builds the transposition across MPI ranks with and without SpWave, and prints each
buffer's time, peak memory and bytes sent. Fails if any two results differ.
"""

Output = dict[str, str]


def count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(
            f"needs an integer from 1 to {2**31 - 1}, not '{text}'"
        )
    return int(text)


def counts(text: str) -> list[int]:
    return [count(part) for part in text.split(",")]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("benchmarks/mpi/run", description=DESCRIPTION)
    add = parser.add_argument
    add("--buffers", type=some_of(BUFFERS), default=BUFFERS, help=", ".join(BUFFERS))
    add("--ranks", type=counts, default=[1, 2, 4], help="default: 1,2,4")
    add("--rows", type=count, default=100_000, help="default: %(default)s")
    add("--columns", type=count, help="default: half the rows")
    add("--repeat", type=count, default=4, help="transpositions in a run")
    add("--rounds", type=count, default=2, help="keep the best of so many runs")
    add("--prefix", type=Path, help="use the SpWave that is built or installed there")
    options = parser.parse_args()
    options.columns = options.columns or (options.rows + 1) // 2
    if options.prefix and not (options.prefix / "share/spwave/spwave.cfg").is_file():
        parser.error(f"there is no share/spwave/spwave.cfg in {options.prefix}")
    return options


def execute(*command: object) -> str:
    done = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise Failure(done.stderr.strip() or f"exit status {done.returncode}")
    return done.stdout


def build(prefix: Path, scratch: Path) -> list[Path]:
    """The program without SpWave, and with it."""
    sources = sorted((ROOT / "examples/mpi/transpose").glob("*.cpp"))
    config = prefix.resolve() / "share/spwave/spwave.cfg"
    execute(*COMPILE, *sources, "-o", scratch / "plain")
    execute(*COMPILE, f"--config={config}", *sources, "-o", scratch / "spwave")
    return [scratch / "plain", scratch / "spwave"]


def run(program: Path, buffer: str, ranks: int, options: argparse.Namespace) -> Output:
    arguments = ["--buffer", buffer, "--repeat", options.repeat]
    arguments += ["--rows", options.rows, "--columns", options.columns]
    lines = execute(*LAUNCH, "-n", ranks, program, *arguments).splitlines()
    return dict(line.split(" ", 1) for line in lines if " " in line)


def figures(rounds: list[list[Output]]) -> list[str]:
    """The cells of a row, from the fastest run of each build."""
    best = [min(runs, key=lambda one: float(one["seconds"])) for runs in zip(*rounds)]
    plain, spwave = (1000 * float(one["seconds"]) for one in best)
    return [
        f"{plain:.1f}",
        f"{spwave:.1f}",
        f"{plain / spwave:.2f}",
        *(f"{int(one['peak_bytes']) / 1e6:.0f}" for one in best),
        f"{int(best[0]['sent_bytes']) / 1e6:.1f}",
    ]


def main() -> None:
    options = parse()
    if not shutil.which(COMPILE[0]):
        raise Failure("MPICH is missing; on Debian, install mpich and libmpich-dev")
    if not options.prefix:
        build_targets("SpWave", "spwave_rt")
    os.environ.setdefault("UCX_TLS", "self,sm")  # Shared memory only.

    cases = list(itertools.product(options.ranks, options.buffers))
    progress, rows, checksums = Progress(len(cases)), [], set[str]()
    with tempfile.TemporaryDirectory() as scratch:
        programs = build(options.prefix or ROOT / "build", Path(scratch))
        for ranks, buffer in cases:
            progress.begin(f"{buffer}, -n {ranks}")
            rounds = [
                [run(program, buffer, ranks, options) for program in programs]
                for _ in range(options.rounds)
            ]
            checksums.update(one["checksum"] for runs in rounds for one in runs)
            rows.append([buffer, str(ranks), *figures(rounds)])
    progress.clear()

    size = f"{options.rows:,} x {options.columns:,}"
    processors = len(os.sched_getaffinity(0))
    print_table(f"Transposing {size} on {processors} processors", HEADER, rows)
    if len(checksums) > 1:
        raise Failure("the results differ")


if __name__ == "__main__":
    run_command("benchmarks/mpi/run", main)
