"""Generated grids and Matrix Market files."""

import argparse
import lzma
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Union

from .programs import Failure, Programs

SUFFIXES = (".mtx", ".mtx.xz")


@dataclass(frozen=True)
class Grid:
    points: int
    side: int
    unknowns: int = 1
    group = "grids"

    @property
    def name(self) -> str:
        unknowns = f"x{self.unknowns}" if self.unknowns > 1 else ""
        return f"{self.points}pt-{self.side}^{2 if self.points == 5 else 3}{unknowns}"

    def prepare(self, programs: Programs) -> str:
        return f"grid:{self.points}:{self.side}:{self.unknowns}"


@dataclass(frozen=True)
class File:
    name: str
    path: Path
    group = "files"

    def prepare(self, programs: Programs) -> str:
        """Parses the file once. The result lasts until the next is prepared."""
        text, pattern = self.path, programs.scratch / "pattern"
        if text.suffix == ".xz":
            text = programs.scratch / "unpacked.mtx"
            try:
                with lzma.open(self.path) as packed, text.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
            except (OSError, EOFError, lzma.LZMAError) as error:
                raise Failure(f"cannot unpack: {error}") from error
        programs.run("bench-sweeps", "prepare", text, pattern)
        return str(pattern)


Input = Union[Grid, File]


def parse_grid(text: str) -> Grid:
    if not re.fullmatch(r"(5|7|27)(:[1-9][0-9]{0,5}){1,2}", text):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not POINTS:SIDE[:UNKNOWNS] with 5, 7 or 27 points"
        )
    return Grid(*map(int, text.split(":")))


def find_matrices(text: str) -> list[Path]:
    """A file, or the matrices that are directly in a folder."""
    path = Path(text)
    try:
        if not path.is_dir():
            path.stat()
            return [path]
        found = sorted(p for p in path.iterdir() if p.name.endswith(SUFFIXES))
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{text}: {error.strerror}") from error
    if not found:
        raise argparse.ArgumentTypeError(f"{text} has no .mtx or .mtx.xz files")
    return found


def name_files(paths: list[Path]) -> list[File]:
    """Files go by their stems, or by their paths where those are the same."""
    paths = list(dict.fromkeys(paths))
    stems = [path.name.removesuffix(".xz").removesuffix(".mtx") for path in paths]
    return [
        File(stem if stems.count(stem) == 1 else str(path), path)
        for stem, path in zip(stems, paths)
    ]
