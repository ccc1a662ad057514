"""Ordinary loops of every shape, around a value that a family chooses.

These serve the families that test rounding. Results are stored as they are, so
that a last bit shows. About half of the loops are `risky`: they hold one thing that
LLVM may compute otherwise in another copy of the loop. The rest are their plain
neighbours.
"""

import contextlib
from dataclasses import dataclass

from .arithmetic import Arithmetic
from .kernel import PRELUDE

PRAGMA = """
#ifdef IGNORE_PRAGMAS
#define PRAGMA(...)
#else
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#endif
"""


@dataclass
class Site:
    """The place in an innermost loop at which a value is wanted."""

    x: str  # Two operands that change with each iteration.
    y: str
    fixed: str  # One that does not.
    counter: str
    position: str  # A subscript that no other iteration has,
    extent: str  # and the caller's bound on it.
    summed: bool  # Whether the value will be added to something.
    column: bool = False  # Whether the counter is less than the width.


class Shapes(Arithmetic):
    """A family defines `value(site)`, which may emit statements first."""

    PRELUDE = PRELUDE + PRAGMA
    BATCH = 20
    SHARE = 0.4
    SHAPES = dict(flat=4, total=1, rows=3, scatter=2, grid=3, product=2, descent=2)

    def __init__(self, seed):
        super().__init__(seed, ["f64", "f64", "f32"])
        self.risky = self.chance(0.5)
        self.calls = 0
        self.index = self.pick(["i32", "i32", "i64"])
        self.content = "VALUES"
        self.clique = ""  # None keeps all arrays apart.
        self.row_length = self.pick([3, 3, 12])
        self.helpers = []

    def generate(self, **weights):
        shapes = weights or self.SHAPES
        self.weighted(*((shapes[name], getattr(self, name)) for name in shapes))

    # Parameters.

    def length(self):
        return self.scalar(self.index, "n", "draw_length()")

    def height(self):
        return self.scalar(self.index, "n", "draw_size(0, 100)")

    def width(self):
        return self.scalar(self.index, "m", "draw_size(1, 75)")

    def reals(self, high, name="a"):
        return self.array(self.kind, high, self.content, self.clique, name)

    def keys(self, high, most="n"):
        return self.array("i32", high, "KEYS", None, "key", most=most)

    def copy_keys(self, target, source):
        """Has the caller make two arrays of keys equal."""
        to, origin = (f"({self.entry(array)})->base" for array in (target, source))
        size = f"({source.fields['high']} + 1) * sizeof(i32)"
        self.preparations.append(f"__builtin_memcpy({to}, {origin}, {size});")

    def real_parameter(self):
        return self.scalar(self.kind, self.fresh("p"), "draw(300, 900) / 1000.3")

    # Statements.

    def before_loop(self, innermost, independent, total):
        """Where a family may put a pragma. `total` names a sum that is carried."""

    def counting(self, counter, first, end, step):
        start = f"for ({self.index} {counter} ="
        if step < 0:
            return self.block(f"{start} {end} - 1; {counter} >= {first}; {counter}--)")
        return self.block(f"{start} {first}; {counter} < {end}; {counter} += {step})")

    def loop(self, counter, first, end, innermost, independent=True, total=None):
        self.before_loop(innermost, independent, total)
        return self.counting(counter, first, end, self.pick([1] * 7 + [-1, -1, 2]))

    def guard(self, site):
        tests = [self.value_test(site.y), f"{site.counter} > 2"]
        return self.sometimes(0.15, lambda: self.pick(tests))

    def add(self, target, previous, site):
        with self.guard(site):
            value = self.value(site)
            forms = [f"{previous} + {value}"] * 2 + [f"{previous} - {value}"]
            self.emit(f"{target} = {self.pick(forms + [f'{value} + {previous}'])};")

    def store(self, target, site):
        if site.summed:
            return self.add(target, target, site)
        with self.guard(site):
            self.emit(f"{target} = {self.value(site)};")

    def magnitude(self, value):
        return f"fabs{self.suffix}({value})"

    @contextlib.contextmanager
    def function(self, head):
        """Sends what is emitted to a function that precedes the kernel."""
        outside = self.lines, self.depth
        self.lines, self.depth = [], 0
        yield
        self.helpers += [f"{head} {{", *self.lines, "}"]
        self.lines, self.depth = outside

    def own_name(self, prefix):
        """A name that no other loop of the program has."""
        return f"{self.fresh(prefix)}_{self.seed}"

    def definition(self):
        return self.helpers + super().definition()

    # Shapes.

    def flat_site(self, n, summed):
        x, y = (self.reals("n")[self.pick(["i"] * 5 + [f"{n} - i"])] for _ in "xy")
        return Site(x, y, str(self.real_parameter()), "i", "i", "n", summed)

    def flat(self):
        n = self.length()
        site, out = self.flat_site(n, self.chance(0.3)), self.reals("n", "out")
        with self.loop("i", self.pick([0, 0, 1, 3]), n, True):
            self.store(out[self.pick(["i"] * 5 + [f"{n} - i"])], site)

    def total(self):
        """A sum, with enough work beside it to be worth replaying."""
        n = self.length()
        site, out = self.flat_site(n, True), self.reals("n + 1", "out")
        total = self.variable(self.pick(["0", self.number()]), "total")
        with self.loop("i", 0, n, True, total=total):
            if self.chance(0.8):
                root = f"sqrt{self.suffix}({self.magnitude(site.x)})"
                self.emit(f"{out['i']} = {root} / (2 + {self.magnitude(site.y)});")
            self.add(total, total, site)
        self.emit(f"{out[n]} = {total};")

    def sparse_site(self):
        """Returns the height, a row's bounds, the vector and a site in the row."""
        n, entries = self.scalar(self.index, "n", "draw_size(0, 250)"), "entries"
        self.draws.append(f"long entries = {self.row_length} * n;")
        starts = self.array(self.index, "n", "STARTS", None, "ptr", most=entries)
        vector, values = self.reals("n", "x"), self.reals(entries, "val")
        x, fixed = vector[self.keys(entries)["j"]], self.reals("n", "b")["i"]
        site = Site(values["j"], x, fixed, "j", "j", entries, True)
        return n, (starts["i"], starts["i + 1"]), vector, site

    def rows(self):
        """A sparse product or a sweep."""
        (n, bounds, vector, site), sweep = self.sparse_site(), self.chance(0.5)
        with self.loop("i", 0, n, False, independent=not sweep):
            total = self.variable(self.pick(["0", site.fixed, self.number()]), "sum")
            with self.loop("j", *bounds, True, total=total):
                self.add(total, total, site)
            if sweep:
                self.emit(f"{vector['i']} = {total} / (1 + {self.magnitude(total)});")
            else:
                self.emit(f"{self.reals('n', 'out')['i']} = {total};")

    def scatter(self):
        if self.chance(0.5):
            n = self.length()
            site = self.flat_site(n, True)
            with self.loop("i", 0, n, True, independent=False):
                self.store(self.reals("n", "out")[self.keys("n")["i"]], site)
            return
        n, bounds, _, site = self.sparse_site()
        with self.loop("i", 0, n, False, independent=False):
            with self.loop("j", *bounds, True, independent=False):
                self.store(self.reals("n", "out")[self.keys("entries")["j"]], site)

    def dense_site(self, summed):
        n, m = self.height(), self.width()
        cell, extent = f"i * {m} + j", "(n + 1) * m"
        per_row = self.reals("n", "b")["i"]
        operands = [self.reals(extent)[cell], self.reals("m", "x")["j"]]
        site = Site(*operands, per_row, "j", cell, extent, summed, column=True)
        return n, m, site

    def grid(self):
        n, m, site = self.dense_site(self.chance(0.3))
        with self.loop("i", 0, n, False):
            with self.loop("j", 0, m, True):
                self.store(self.reals(site.extent, "out")[site.position], site)

    def product(self):
        """A dense matrix and a vector."""
        n, m, site = self.dense_site(True)
        with self.loop("i", 0, n, False):
            total = self.variable(self.pick(["0", site.fixed, self.number()]), "sum")
            with self.loop("j", 0, m, True, total=total):
                self.add(total, total, site)
            self.emit(f"{self.reals('n', 'out')['i']} = {total};")

    def pivots(self):
        """Whether a row takes its fixed operand from the first column of its parent."""
        return self.chance(0.3)

    def descent(self):
        """Each row of a matrix is made from another."""
        n, m, site = self.dense_site(True)
        out = self.reals(site.extent, "out")
        parent = self.keys("n")["i"] if self.chance(0.7) else "(i - 1)"
        first = int(self.pivots())
        if first:
            site.fixed = out[f"{parent} * {m}"]
        with self.loop("i", 1, n, False, independent=False):
            with self.loop("j", first, m, True):
                self.add(out[site.position], out[f"{parent} * {m} + j"], site)
