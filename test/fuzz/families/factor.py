"""Direct solvers: rows that find their own patterns, work rows, rare paths.

Each loop is one of three algorithms, with seeded spellings and near misses. It
factorizes three times. The last time may meet another pattern, a zero pivot or
other arrays. All arrays are allocated generously, so no near miss leaves them.
"""

from .kernel import NOINLINE, PRELUDE
from .source import Source


class Factor(Source):
    DRIVER = "dense.c"
    PRELUDE = PRELUDE + '#include "factor.h"\n'
    BATCH = 24

    def __init__(self, seed):
        super().__init__(seed, f"Factor {seed}")
        self.index = self.pick(["i32", "i32", "i64", "i16"])
        self.real = self.pick(["f64", "f64", "f32"])
        self.carved = self.chance(0.25)  # The integer work arrays are one.
        self.packed = False  # The factor's indices lie among its values.
        self.needs_pattern = False  # The caller makes the factor's pattern.
        self.pick([self.up_looking, self.left_looking, self.linked])()

    def rarely(self, *lines):
        """One of these breaks what the compiler guesses."""
        if self.chance(0.07):
            self.emit(self.pick(lines))

    def check_pivot(self):
        test = self.pick(["pivot == 0", "fabs(pivot) < 1e-30", "!(pivot > 0)"])
        style = self.pick(["none", "return", "status", "status", "count"])
        if style == "return":
            self.emit(f"if ({test}) return k;")
        elif style == "count":
            self.emit(f"if ({test}) status[0]++, pivot = 1;")
        elif style == "status":
            with self.block(f"if ({test})"):
                self.emit("if (status[0] == 0) status[0] = k + 1, status[1] = ap[k];")
                self.emit(self.pick(["if (status[2]) return k;", ""]))
                self.emit("pivot = 1;")

    def update(self, first, end, row, value, times):
        """The innermost loop, which subtracts a multiple of a column."""
        with self.sometimes(0.15, lambda: f"{times} != 0"):
            if self.chance(0.7):
                self.emit(
                    f"for (long p = {first}, end = {end}; p < end; p++) "
                    f"x[{row}[p]] -= {value}[p] * {times};"
                )
            else:
                self.emit(
                    f"for (long p = {end} - 1; p >= {first}; p--) "
                    f"x[{row}[p]] -= {times} * {value}[p];"
                )

    def up_looking(self):
        index, real = self.index, self.real
        initialises = self.chance(0.6)
        with self.block("for (long k = 0; k < n; k++)"):
            self.emit(f"long top = n; mark[k] = k; {'x[k] = 0;' * initialises}")
            self.emit(self.pick(["filled[k] = 0;"] * 3 + [""]))
            with self.block("for (long p = ap[k]; p < ap[k + 1]; p++)"):
                self.emit("long i = ai[p], depth = 0;")
                self.emit("if (i > k) continue;")
                self.emit(f"x[i] {self.pick(['=', '+='])} ax[p];")
                self.emit(
                    "for (; mark[i] != k; i = parent[i]) "
                    "mark[i] = k, stack[depth++] = i;"
                )
                self.emit("while (depth) stack[--top] = stack[--depth];")
            self.emit(f"{real} pivot = x[k]; x[k] = 0;")
            with self.block("for (; top < n; top++)"):
                self.emit(f"{index} j = stack[top]; {real} entry = x[j]; x[j] = 0;")
                self.emit("long slot = lp[j] + filled[j]++;")
                self.update("lp[j]", "slot", "li", "lx", "entry")
                self.emit("li[slot] = k; lx[slot] = entry / d[j];")
                self.emit("pivot -= entry * lx[slot];")
                self.rarely(
                    "x[j] = entry / 1024;",
                    "li[lp[j]] = j;",
                    "lx[lp[j]] *= 0.999;",
                    "d[j] += 0.001;",
                    "pivot += d[(j + 7) % n] / 1024;",
                    "if (entry > 0.1) filled[j] -= filled[j] > 1;",
                )
            self.check_pivot()
            self.emit("d[k] = pivot;")

    def column(self, which):
        """Declares the rows, values and length of a column of the factor."""
        self.emit(f"long length = lp[{which} + 1] - lp[{which}];")
        if self.packed:
            self.emit(f"{self.index} *rows = (void *)(lx + 4 * lp[{which}]);")
            self.emit(f"{self.real} *values = lx + 4 * lp[{which}] + 2 * length;")
        else:
            self.emit(f"{self.index} *rows = li + lp[{which}];")
            self.emit(f"{self.real} *values = lx + lp[{which}];")

    def gather(self):
        self.emit(f"{self.real} pivot = x[k]; x[k] = 0;")
        self.check_pivot()
        self.emit("d[k] = pivot;")
        self.column("k")
        with self.block("for (long p = 0; p < length; p++)"):
            self.emit("values[p] = x[rows[p]] / pivot; x[rows[p]] = 0;")
        self.rarely("x[k / 2] = 0.001;", "if (length) rows[0] = k + 1;")

    def left_looking(self):
        """A refactorization without pivoting, of a matrix with a symmetric pattern."""
        self.needs_pattern, self.packed = True, self.chance(0.5)
        self.emit("long used = 0;")
        with self.block("for (long k = 0; k < n; k++)"):
            with self.block("for (long p = ap[k]; p < ap[k + 1]; p++)"):
                if self.chance(0.5):
                    self.emit("if (ai[p] + 9 < k && used < n) aside[used++] = ax[p];")
                    self.emit("else")
                self.emit("x[ai[p]] = ax[p];")
            with self.block("for (long q = up[k]; q < up[k + 1]; q++)"):
                self.emit("long j = ui[q];")
                self.emit(f"{self.real} entry = ux[q] = x[j]; x[j] = 0;")
                self.column("j")
                self.update("0", "length", "rows", "values", "entry")
                self.rarely("values[0] *= 0.999;", "ux[q] += d[(k + 3) % n];")
            self.gather()

    def linked(self):
        """Each column waits in the list of the next row that needs it."""
        self.needs_pattern = True
        self.emit("for (long k = 0; k < n; k++) mark[k] = -1;")
        with self.block("for (long k = 0; k < n; k++)"):
            self.emit(
                "for (long p = ap[k]; p < ap[k + 1]; p++) "
                "if (ai[p] >= k) x[ai[p]] = ax[p];"
            )
            with self.block("for (long j = mark[k], next; j >= 0; j = next)"):
                self.emit("next = stack[j];")
                if self.chance(0.5):
                    self.emit("long first = filled[j]++;")
                else:
                    self.emit("long first = lp[j]; while (li[first] < k) first++;")
                self.emit(f"{self.real} entry = lx[first] * d[j];")
                self.update("first", "lp[j + 1]", "li", "lx", "entry")
                with self.block("if (first + 1 < lp[j + 1])"):
                    self.emit("stack[j] = mark[li[first + 1]];")
                    self.emit("mark[li[first + 1]] = j;")
            self.gather()
            self.emit("filled[k] = lp[k];")
            self.emit("if (length) stack[k] = mark[rows[0]], mark[rows[0]] = k;")

    def source(self):
        integers = "ap ai parent lp li up ui status mark".split()
        integers += ["filled", "stack"] * (not self.carved)
        reals = "ax lx ux d x aside".split()
        parameters = [f"{self.index} *{name}" for name in integers]
        parameters += [f"{self.real} *{name}" for name in reals]
        carving = f"  {self.index} *filled = mark + n, *stack = mark + 2 * n;"
        arguments = ", ".join(f"f.{name}" for name in integers + reals)
        kinds = f"{self.index.upper()}, {self.real.upper()}"
        return f"""\
{NOINLINE}long kernel_{self.seed}(long n, {", ".join(parameters)}) {{
{carving * self.carved}
{chr(10).join(self.lines)}
  return -1;
}}
long loop_{self.seed}(struct input *unused) {{
  struct factor f = {{{kinds}, {int(self.needs_pattern)}, {int(self.packed)}}};
  for (int round = 0; round < 3; round++) {{
    prepare_factor(&f, round);
    note(kernel_{self.seed}(f.n, {arguments}));
    note_factor(&f);
  }}
  return 0;
}}
"""
