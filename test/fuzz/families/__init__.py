"""Generators of loops that are free of undefined behaviour, one for each seed."""

import collections

from .contraction import Contraction
from .cursor import Cursor
from .extreme import Extreme
from .factor import Factor
from .fission import Fission
from .flat import Flat
from .fortran import Fortran
from .grid import Grid
from .helpers import Helpers
from .histogram import Histogram
from .library import Library
from .linked import Linked
from .nest import Nest
from .pragmas import Pragmas
from .reduction import Reduction
from .relaxed import Relaxed
from .sparse import Sparse
from .tables import Tables
from .workspace import Workspace

FAMILIES = {
    "sparse": Sparse,
    "factor": Factor,
    "flat": Flat,
    "reduction": Reduction,
    "nest": Nest,
    "workspace": Workspace,
    "grid": Grid,
    "histogram": Histogram,
    "cursor": Cursor,
    "fission": Fission,
    "extreme": Extreme,
    "library": Library,
    "tables": Tables,
    "helpers": Helpers,
    "linked": Linked,
    "contraction": Contraction,
    "pragmas": Pragmas,
    "fortran": Fortran,
    "relaxed": Relaxed,
}


def program(family, seeds):
    """The text of each file. `loops.c` defines `loops` for Inputs/driver.c."""
    generator, parts = FAMILIES[family], collections.defaultdict(list)
    for seed in seeds:
        for name, text in generator(seed).files().items():
            parts[name].append(text)
    table = "".join(f"  {{{seed}, loop_{seed}}},\n" for seed in seeds)
    parts["loops.c"].append(f"const struct loop loops[] = {{\n{table}  {{0, 0}},\n}};")
    return {
        name: "\n".join([generator.PRELUDE] * name.endswith(".c") + texts) + "\n"
        for name, texts in parts.items()
    }
