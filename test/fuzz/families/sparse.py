"""Sparse loops: sweeps, factorizations and their like.

The loops work on the arrays of Inputs/sparse.h. No subscript is negative, and
each carries an upper bound that keeps it within those arrays whatever the
pattern. Signed arithmetic stays within the same bounds, and every inner loop
moves a counter towards a bound.
"""

import contextlib

from .sparse_expressions import COUNTER_TYPES, MAX_POSITION, MAX_ROW
from .sparse_expressions import Expressions, Index

PRELUDE = """\
#include "sparse.h"
#include <math.h>
#include <string.h>

static double blend(double a, double b) { return a * 0.55 + b * 0.3; }
__attribute__((noinline)) static void bump(double *p, double v) {
  *p = *p * 0.55 + v;
}
static double root(double v) {
  double r = sqrt(v);
  return r == r ? r : 0.13;
}
"""


class Sparse(Expressions):
    """The source of one function, `loop_SEED`, with one outer loop."""

    DRIVER = "sparse.c"
    PRELUDE = PRELUDE

    def __init__(self, seed):
        super().__init__(seed)
        self.outer_steps = []  # What ends each iteration of the outer loop.
        self.emit_outer_loop()

    def source(self):
        return "\n".join(
            [f"long loop_{self.seed}(struct input *in) {{"]
            + ["  " + line for line in self.declarations]
            + [
                "  double sum = 0, most = 0;",
                "  unsigned tally = 0;",
                "  long last = 0;",
            ]
            + self.lines
            + [
                "done: __attribute__((unused));",
                "  in->results[0] = sum;",
                "  in->results[1] = most;",
                "  return last * 31 + tally;",
                "}\n",
            ]
        )

    @contextlib.contextmanager
    def block(self, head, *indices, loop=False, tail="}"):
        self.emit(head + " {")
        outside = self.indices
        self.indices = outside + list(indices)
        self.depth += 1
        self.inner_loops += loop
        yield
        self.inner_loops -= loop
        self.depth -= 1
        self.indices = outside
        self.emit(tail)

    def emit(self, line):
        """`depth` counts the blocks below the outer loop's body."""
        super().emit("  " + line)

    def statements(self, most=2):
        for _ in range(self.random.randint(1, most)):
            nests = self.depth < 3
            loops = nests * [3, 1, 0][min(self.inner_loops, 2)]
            self.weighted(
                (4, self.accumulate),
                (3, self.update),
                (1.5 * nests, self.branch),
                (loops, self.inner_loop),
                (loops / 5, self.search),
                (loops / 8, self.merge),
                (0.4, self.leave),
                (0.3, self.skip),
                (0.1 if self.inner_loops else 1.2, self.reduce),
                (0.1 if self.plain else 0.8, self.other_write),
                (0.5, lambda: self.indices.append(self.define(self.index()))),
            )

    def accumulate(self):
        self.emit(f"s {self.pick(['+=', '-=', '= s * 0.55 +'])} {self.value()};")

    def update(self):
        target, value = self.element(writes=True), self.value()
        forms = [f"{target} = s * 0.3 + {value};", f"{target} -= 0.3 * {value};"]
        self.emit(self.pick(forms))

    def other_write(self):
        at, other, count = self.index(), self.index(), self.load("len", self.index())
        x, y, u = self.member("x"), self.member("y"), self.member("u")
        self.emit(
            self.pick(
                [
                    f"{u}[{at}] = {u}[{other}] * 3 + {u}[{at}] + 1;",
                    f"((u8 *){u})[{at}] += (u8){u}[{other}];",
                    f"{u}[{at}] += 1000 / ({u}[{other}] % 7 + 1);",
                    f"{self.member('out')}[{at}] = (u8){other} % 251;",
                    f"memmove(&{x}[{at}], &{y}[{other}], {count} * sizeof(double));",
                    f"memmove(&{x}[{at}], &{x}[{other}], 2 * sizeof(double));",
                    f"memset(&{y}[{at}], 0, {count} * sizeof(double));",
                    f"bump(&{x}[{at}], s);",
                ]
            )
        )

    def reduce(self):
        self.weighted(
            (3, lambda: self.emit(f"sum += s * {self.element()};")),
            (1, lambda: self.emit("if (fabs(s) > most) most = fabs(s);")),
            (1, lambda: self.emit(f"sum = sum * 0.55 + most; most = {self.value()};")),
            (2, lambda: self.emit(f"tally = tally * 3 + {self.index()};")),
            (1, lambda: self.emit(f"tally += {self.test()};")),
            (2, lambda: self.emit(f"if ({self.test()}) last = {self.index()};")),
            (0.3, lambda: self.emit("s += sum * 0.01;")),
            (3, self.shared_product),
        )

    def shared_product(self):
        """Whether a product is fused into a sum depends on its other uses."""
        product = self.fresh("t")
        self.emit(f"double {product} = s * {self.element()};")
        self.emit(f"{self.element(writes=True)} {self.pick(['=', '+='])} {product};")
        self.emit(f"sum += {product};")

    def branch(self):
        with self.block(f"if ({self.test()})"):
            self.statements()
        if self.chance(0.4):
            with self.block("else"):
                self.statements()

    def leave(self):
        condition = self.weighted(
            (2, lambda: f"{self.member('b')}[{self.index()}] == SENTINEL"),
            (1, lambda: f"{self.gathered()} == {self.member('stop')}"),
            (1, lambda: "fabs(s) > 50"),
        )
        action = self.pick(["goto done", "return -1", f"note({self.variable()})"])
        if self.chance(0.8):
            self.emit(f"if ({condition}) {action};")
            return
        selector = f"{condition} ? {self.variable()} + 3 : {self.index()} % 3"
        cases = "case 0: s *= 0.5; case 1: break; case 2: s += 0.25; break;"
        self.emit(f"switch ({selector}) {{ {cases} default: {action}; }}")

    def skip(self):
        """Every loop advances in its header, so `continue` is safe."""
        action = self.pick(["continue", "break"]) if self.inner_loops else "continue"
        self.emit(f"if ({self.test()}) {action};")

    def span(self):
        """The bounds of a run of positions. The first may be the greater."""
        row = self.row()
        start, end = self.load("ptr", row), self.load("ptr", f"{row} + 1")
        diagonal = self.load("diag", row)
        after = Index(f"{diagonal} + 1", diagonal.bound + 1)
        length = self.load("len", row)
        counted = Index(f"{start} + {length}", start.bound + 3)
        others = [(start, diagonal), (after, end), (start, counted)]
        return self.pick([(start, end)] * 3 + others)

    def inner_loop(self, body=None, span=None):
        low, high = span or self.span()
        kind = self.pick(COUNTER_TYPES)
        j = Index(self.fresh("j"), max(low.bound, high.bound))
        shape = self.pick(["up"] * 6 + ["down", "unequal", "stride", "pointer", "pair"])
        if shape != "up" or self.chance(0.3):
            low, high = self.define(low, kind), self.define(high, kind)
        p, start = self.fresh("p"), f"{kind} {j} = {low}"
        head = f"for ({start}; {j} < {high}; {j}++)"
        if shape == "down":
            head = f"for ({kind} {j} = {high}; {j}-- > {low};)"
        elif shape == "unequal":
            head = f"if ({low} <= {high}) for ({start}; {j} != {high}; {j}++)"
        elif shape == "stride" and not span:
            step = self.pick([2, self.member("step")])
            head = f"for ({start}; {j} < {high}; {j} += {step})"
        elif shape == "pair":
            head = f"for ({start}, {p} = 0; {j} < {high}; {j}++, {p}++)"
        elif shape == "pointer":
            val = self.member("val")
            head = f"for (double *{p} = {val} + {low}; {p} < {val} + {high}; {p}++)"
        extra = [Index(p, j.bound)] if shape == "pair" else []
        with self.block(head, *extra, j, loop=True):
            if shape == "pointer":
                self.emit(f"{kind} {j} = {p} - {val};")
            if body:
                body(j)
            else:
                self.statements()

    def search(self):
        """An inner loop whose last values are used after it."""
        low, high = self.span()
        j = self.define(Index(low.text, max(low.bound, high.bound) + 1))
        column = self.load("col", j)
        if self.chance(0.5):
            tests = [f"{column} < {self.indices[0]}", f"{self.member('x')}[{j}] > 0"]
            goes_on = self.pick(tests + [self.test()])
            self.emit(f"while ({j} < {high} && {goes_on}) {j}++;")
            self.indices.append(j)
            return
        c = self.define(Index("0", MAX_POSITION))
        with self.block("do", j, c, loop=True, tail=f"}} while (++{j} < {high});"):
            self.emit(f"{c} = {column};")
            self.emit(f"s += 0.3 * {self.member(self.pick(['b', 'b', 'x']))}[{c}];")
        # The last column may take the place of the row's own number.
        self.indices.insert(self.pick([0, len(self.indices)]), c)

    def merge(self):
        (a, a_end), (b, b_end) = self.span(), self.span()
        p = self.define(Index(a.text, a_end.bound + 1), "i32")
        q = self.define(Index(b.text, b_end.bound + 1), "i32")
        left, right = self.load("col", p), self.load("col", q)
        array = self.member(self.written[-1])
        with self.block(f"while ({p} < {a_end} && {q} < {b_end})", loop=True):
            self.emit(f"if ({left} < {right}) {p}++;")
            self.emit(f"else if ({left} > {right}) {q}++;")
            self.emit(f"else {array}[{p}++] -= 0.3 * {array}[{q}++];")

    def scratch(self):
        """Fills a work array, uses it, and usually cleans up."""
        marks = self.chance(0.5)
        array = self.member("mark" if marks else "work")
        span = self.span()

        def slot(j):
            return f"{array}[{self.load('col', j)}]"

        def fill(j):
            self.emit(f"{slot(j)} = {j if marks else self.value()};")

        def use(j):
            if not marks:
                return self.emit(f"s += 0.3 * {slot(j)};")
            at = self.define(Index(slot(j), MAX_POSITION + 4), "i32")
            target = self.member(self.written[-1])
            with self.block(f"if ({at} {self.pick(['!= -1', '>= 0'])})"):
                self.emit(f"{target}[{at}] -= 0.3 * {self.value()};")

        def reset(j):
            guard = f"if ({self.index_test()}) " if self.chance(0.1) else ""
            self.emit(f"{guard}{slot(j)} = {-1 if marks else 0};")

        self.inner_loop(fill, span)
        self.inner_loop(use)
        self.inner_loop(reset, span)

    def recurrence(self):
        """An index that each iteration hands to the next."""
        name, kind = self.fresh("r"), self.pick(COUNTER_TYPES + ["u16"])
        own = self.indices[0]
        start, step = self.weighted(
            (2, lambda: (self.member("first"), f"{name} + {self.load('len', own)}")),
            (1, lambda: ("0", f"{name} + ({self.index_test()})")),
            (1, lambda: ("0", self.load("perm", name))),
            (1, lambda: (self.load("perm", 0), self.load("perm", f"{own} + 1"))),
            (1, lambda: (self.load("col", 1), self.load("col", own))),
            (1, lambda: (self.member("first"), f"{name} + {self.member('step')}")),
        )
        self.declarations.append(f"{kind} {name} = {start};")
        self.outer_steps.append(f"{name} = {step};")
        self.indices.append(Index(name, MAX_POSITION))

    def emit_outer_loop(self):
        n, kind = self.member("n"), self.pick(COUNTER_TYPES + ["u8", "i16"])
        first, step = self.member("first"), self.member("step")
        head = self.pick(
            [f"{kind} i = 0; i < {n}; i++"] * 5
            + [
                f"i32 i = {n} - 1; i >= 0; i--",
                f"{kind} i = {n}; i-- > 0;",
                f"{kind} i = 0; i != {n}; i++",
                f"{kind} i = {first}; i <= {n}; i++",
                f"{kind} i = {first}; i < {n}; i += {step}",
                f"{kind} i = 1; i < {n}; i += 2",
            ]
        )
        self.lines.append(f"  for ({head}) {{")
        self.indices = [Index("i", MAX_ROW)]
        if self.chance(0.15):
            self.indices.insert(0, self.define(self.gathered()))
        if self.chance(0.2):
            self.recurrence()
        start = self.pick([f"{self.member('b')}[{self.indices[0]}]"] * 2 + ["0.7"])
        self.emit(f"double s = {start};")
        if self.chance(0.3):
            self.statements()
        factors = 3 if "val" in self.written else 1
        self.weighted(
            (7, self.inner_loop),
            (1, self.search),
            (0.8 * factors, self.scratch),
            (0.4 * factors, self.merge),
        )
        if self.chance(0.5):
            self.statements()
        # Whatever else it does, the loop has a dependence.
        array, other = self.written[0], self.gathered()
        if array == "val":
            other = self.load("diag", other)
        self.emit(f"s += 0.3 * {self.member(array)}[{other}];")
        self.update()
        for line in self.outer_steps:
            self.emit(line)
        self.lines.append("  }")
