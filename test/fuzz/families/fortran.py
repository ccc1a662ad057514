"""The shapes in Fortran, with powers, intrinsics and helpers. C calls them.

Statements are written as for C, and `emit` changes their brackets. No two
arguments overlap.
"""

import contextlib

from .products import Products
from .tables import WIDTHS

TYPES = {"f64": "real(8)", "f32": "real(4)", "i32": "integer(4)", "i64": "integer(8)"}
INTRINSICS = ["tanh", "asin", "log10", "sinh", "atan", "erf", "exp", "sqrt", "anint"]


class Fortran(Products):
    FLAGS = ["-O2", "-O2 -march=native", "-O3 -march=native", "-O3", "-O1"]

    def __init__(self, seed):
        super().__init__(seed)
        self.in_struct, self.clique, self.suffix = False, None, ""
        self.locals = [f"{TYPES[self.index]} :: i, j"]
        self.columns = None
        self.weighted(
            (5, self.with_products),
            (2, lambda: self.using(self.intrinsic)),
            (1.5, lambda: self.using(self.helper_call)),
            (1.5, self.with_table),
            (2, self.updates),
        )

    def using(self, value, **shapes):
        self.value = value
        self.generate(**shapes)

    # Syntax.

    def emit(self, line):
        super().emit(line.rstrip(";").replace("[", "(").replace("]", ")"))

    def literal(self, value):
        return f"{value}_{int(self.kind[1:]) // 8}"

    def number(self, low=0.1, high=0.9):
        return self.literal(super().number(low, high))

    def magnitude(self, value):
        return f"abs({value})"

    def variable(self, value, name="t"):
        name = self.fresh(name)
        self.locals.append(f"{TYPES[self.kind]} :: {name}")
        self.emit(f"{name} = {value}")
        return name

    @contextlib.contextmanager
    def block(self, head):
        word = head.split()[0]
        self.emit(head + " then" * (word == "if"))
        self.depth += 1
        yield
        self.depth -= 1
        self.emit(f"end {word}")

    def counting(self, counter, first, end, step):
        bounds = f"{first}, {end} - 1" if step > 0 else f"{end} - 1, {first}"
        return self.block(f"do {counter} = {bounds}, {step}")

    def width(self):
        if not self.columns:
            return super().width()
        self.draws.append(f"long m = {self.columns};")
        return self.columns

    def pivots(self):
        """Only an operand from the written array may change, for all flang knows."""
        return self.chance(0.7)

    # Values.

    def intrinsic(self, site):
        x, y, fixed = site.x, site.y, site.fixed
        if self.risky:
            zero, name = self.literal("0.0"), self.pick(["max", "min"])
            forms = [f"{x} ** (mod({site.counter}, 4_{int(self.index[1:]) // 8}) - 1)"]
            forms += [f"{name}(aint({x} - {y}), {self.pick([zero, f'aint({y} - 1)'])})"]
            return self.pick(forms + [f"{x} ** {fixed}", f"{fixed} ** {x}"])
        forms = [f"{self.pick(INTRINSICS)}({x})"] * 3 + [f"sign({x}, {y} - {fixed})"]
        return self.pick(forms + [f"{x} ** 3", f"{x} ** {y}", f"sin({x}) / cos({x})"])

    def fold(self):
        """A form with the fields `x` and `c`, and a maker of constants for it."""
        if not self.risky:
            return self.pick(["({x} + {c})", "{x} / {c}"]), self.number
        if self.chance(0.4):
            return f"{{x}} / {self.pick(INTRINSICS[:6])}({{c}})", self.number
        form = self.pick(["{x} ** {c}", "{x} ** {c}", "{c} ** {x}"])
        values = [2.0, -1.0, 0.5] if form[1] == "x" else [2.0, 10.0, 8.0]
        return form, lambda: self.literal(self.pick(values))

    def with_products(self):
        self.value = self.product_in_sum
        self.generate_products()

    def with_table(self):
        self.columns = self.pick(WIDTHS)
        form, constant = self.fold()
        entries = ", &\n    ".join(constant() for _ in range(self.columns))
        declaration = f"{TYPES[self.kind]}, parameter :: table(0:{self.columns - 1})"
        self.locals.append(f"{declaration} = [{entries}]")
        self.using(
            lambda site: form.format(x=self.pick([site.x, site.fixed]), c="table[j]"),
            grid=3,
            product=1,
        )

    def large_helper(self, *last):
        """Defines a subroutine of `a`, `b` and `c` that LLVM will not inline."""
        name, kind = self.own_name("helper"), TYPES[self.kind]
        self.helpers += [
            f"subroutine {name}(a, b, c)",
            f"  {kind}, intent(inout) :: a",
            f"  {kind}, intent(in) :: b, c",
            f"  {kind} :: t",
            "  t = b",
            "  if (t > 1.1 .and. t < 1.11) then",
            *["    t = sin(t) / (2 + tanh(t))", "    t = cos(t) / (2 + atan(t))"] * 9,
            "  end if",
            *(f"  {line}" for line in last),
            "end subroutine",
        ]
        return name

    def helper_call(self, site):
        form, constant = self.fold()
        name = self.large_helper(f"a = {form.format(x='t', c='c')} - a")
        result = self.variable("0")
        for x in [site.x, site.y][: self.pick([1, 2])]:
            self.emit(f"call {name}({result}, {x}, {constant()})")
        return result

    def updates(self):
        """Calls that change each other's operands, though none has an alias."""
        name = self.large_helper("a = a / c + t")
        n, x, y = self.length(), self.reals("2 * n + 1", "x"), self.reals("n", "y")
        read, written = self.keys("n"), self.keys("n")
        self.copy_keys(written, read)
        with self.loop("i", 0, n, True):
            self.locals.append("integer(4) :: u, v")
            self.emit(f"u = {read['i']}; v = {written['i']}")
            own, far = y["i"], x[f"{n} + 1 + i"]
            pairs = [(own, x["u"]), (x["v"], far), (own, x["u"])]
            if not self.risky:
                pairs = self.random.sample(pairs + [(far, own)], self.pick([1, 2]))
            for a, b in pairs:
                self.emit(f"call {name}({a}, {b}, {self.literal('3.0')})")

    # Files.

    def definition(self):
        dummies = ", &\n    ".join(each.name for each in self.scalars + self.arrays)
        # The compiler must assume that targets may overlap.
        target = ", target" * (not self.restricted)
        declarations = [
            *(f"{TYPES[each.kind]}, value :: {each.name}" for each in self.scalars),
            *(f"{TYPES[a.kind]}{target} :: {a.name}(0:*)" for a in self.arrays),
            *self.locals,
        ]
        return [
            f"module loop{self.seed}",
            "implicit none",
            "contains",
            *self.helpers,
            f"subroutine kernel_{self.seed}({dummies}) bind(c)",
            *("  " + line for line in declarations),
            *self.lines,
            "end subroutine",
            "end module\n",
        ]

    def files(self):
        return {
            "loops.c": "\n".join([f"{self.signature()};", *self.caller()]),
            "kernels.f90": "\n".join(self.definition()),
        }
