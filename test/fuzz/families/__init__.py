"""Generators of C loops that are free of undefined behaviour, one for each seed."""

from .cursor import Cursor
from .extreme import Extreme
from .fission import Fission
from .flat import Flat
from .histogram import Histogram
from .nest import Nest
from .reduction import Reduction
from .sparse import Sparse

FAMILIES = {
    "sparse": Sparse,
    "flat": Flat,
    "reduction": Reduction,
    "nest": Nest,
    "histogram": Histogram,
    "cursor": Cursor,
    "fission": Fission,
    "extreme": Extreme,
}


def program(family, seeds):
    """A C file that defines `loops` for Inputs/driver.c."""
    generator = FAMILIES[family]
    table = "".join(f"  {{{seed}, loop_{seed}}},\n" for seed in seeds)
    functions = "\n".join(generator(seed).source() for seed in seeds)
    return (
        f"{generator.PRELUDE}\n{functions}\n"
        f"const struct loop loops[] = {{\n{table}  {{0, 0}},\n}};\n"
    )
