"""Loop pragmas, some of which let LLVM reorder a floating-point sum."""

from .kernel import NOINLINE
from .shapes import Shapes

REORDERING = [
    "vectorize(enable)",
    "vectorize(enable)",
    "vectorize_width(4)",
    "vectorize_width(2) interleave_count(2)",
    "vectorize(enable) vectorize_predicate(enable)",
    "interleave(enable)",
    "interleave_count(4)",
]
OTHERS = [
    "vectorize(disable)",
    "interleave(disable)",
    "unroll(disable)",
    "unroll(enable)",
    "unroll_count(3)",
    "unroll_count(4)",
    "distribute(enable)",
]


class Pragmas(Shapes):
    FLAGS = [
        f"{flags} -fopenmp-simd"
        for flags in ["-O2", "-O3 -march=native", "-O1", "-O2 -march=native", "-Os"]
    ]

    def __init__(self, seed):
        super().__init__(seed)
        self.row_length = self.pick([3, 12, 40])
        self.restricted = self.pick([0, 0.5, 1, 1, 1])
        self.simd = self.chance(0.25)
        if self.simd:
            self.clique = None
        if self.chance(0.15):
            self.rows_by_helper()
        else:
            self.generate(flat=1, total=1, rows=9, scatter=1, grid=1, product=2)

    def before_loop(self, innermost, independent, total):
        if self.chance(0.05 if innermost else 0.8):
            return
        may_reorder = self.risky or not total
        if self.simd and independent and may_reorder:
            clauses = f" reduction(+ : {total})" if total else ""
            self.emit(f"PRAGMA(omp simd{clauses}{self.pick(['', ' simdlen(4)'])})")
        else:
            hints = REORDERING if may_reorder and self.chance(0.9) else OTHERS
            self.emit(f"PRAGMA(clang loop {self.pick(hints)})")

    def value(self, site):
        """A store beside the sum makes vectorization depend on what may alias."""
        term = self.pick([f"{site.x} * {site.y}"] * 3 + [site.x, f"{site.x} / 3"])
        if self.chance(0.55):
            kept = self.reals(site.extent, "kept")[site.position]
            return f"({kept} = {term})"
        if self.chance(0.4):
            marks = self.array(self.index, site.extent, clique=None, name="mark")
            self.emit(f"{marks[site.position]} = i;")
        return term

    def rows_by_helper(self):
        name, kind, index = self.own_name("row"), self.kind, self.index
        self.clique, pointer = None, f"{kind} *{self.pick(['', 'restrict '])}"
        arrays = f"const {pointer}a, const {pointer}x, const i32 *key, {pointer}kept"
        head = f"{NOINLINE}{kind} {name}({index} first, {index} end, {arrays})"
        with self.function(head):
            total = self.variable("0", "sum")
            with self.loop("j", "first", "end", True, total=total):
                store = self.pick(["", "kept[j] = "])
                self.emit(f"{total} += {store}a[j] * x[key[j]];")
            self.emit(f"return {total};")
        n, (first, end), vector, site = self.sparse_site()
        values, kept = self.reals(site.extent), self.reals(site.extent, "kept")
        arrays = f"{values}, {vector}, {self.keys(site.extent)}, {kept}"
        with self.loop("i", 0, n, False):
            self.emit(f"{self.reals('n')['i']} = {name}({first}, {end}, {arrays});")
