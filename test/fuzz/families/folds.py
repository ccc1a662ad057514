"""Expressions that LLVM computes otherwise once an operand is a constant."""

from dataclasses import dataclass
from typing import Callable

from .shapes import Shapes

# LLVM folds these with the host's double functions, and rounds the result. For the
# first five, that often differs from what the float function gives.
FOLDED = ["tanh", "asin", "log10", "sinh", "acos", "atan", "tan", "erf", "cosh", "exp"]


@dataclass
class Fold:
    """`apply(x, c)` uses an operand and one of the literals from `constant()`."""

    apply: Callable[[str, str], str]
    constant: Callable[[], str]


class Folds(Shapes):
    def literals(self, *values):
        return lambda: f"{self.pick(values)}{self.suffix}"

    def form(self, text, constant=None):
        fields = {"f": self.suffix, "k": self.number()}
        fields["name"] = self.pick(FOLDED[:5] + FOLDED)
        return Fold(
            lambda x, c: text.format(x=x, c=c, **fields), constant or self.number
        )

    def power(self):
        return self.form("pow{f}({x}, {c})", self.literals(2.0, 2.0, -1.0, 0.5, 3.0))

    def exponential(self):
        return self.form("pow{f}({c}, {x})", self.literals(2.0, 10.0, 10.0, 8.0, 0.5))

    def integer_power(self):
        constant = self.literals(2.0, 3.0, 5.0, 7.0, -2.0, -3.0)
        return self.form("__builtin_powi{f}({x}, (int){c})", constant)

    def folded_call(self):
        return self.form(self.pick(["{x} * {name}f({c})"] * 3 + ["{x} * {name}({c})"]))

    def folded_product(self):
        return self.form("({c} * {k} + {x})")

    def bound(self):
        """The truncation makes zeros of both signs."""
        name, zero = self.pick(["fmin", "fmax"]), "trunc{f}({x} - {k})"
        operands = ", ".join(self.shuffled([zero, "{c}"]))
        return self.form(f"{name}{{f}}({operands})", self.literals(0.0, -0.0))

    def harmless(self):
        forms = ["({x} + {c})", "{x} / {c}", "({c} - {x})", "MAX({x}, {c})"]
        return self.form(self.pick(forms + ["{c} / (2 + sin{f}({x}))"]))

    def fold(self):
        if not self.risky:
            return self.harmless()
        return self.weighted(
            (4, self.power),
            (2, self.exponential),
            (0.7, self.integer_power),
            (3, self.folded_call),
            (3, self.folded_product),
            (1.5, self.bound),
        )
