"""Calls of libm, with operands that stay unknown or take one of two constants."""

from .folds import FOLDED, Folds

UNARY = FOLDED + ["exp2", "log2", "cbrt", "log1p", "expm1", "sqrt", "rint", "floor"]
BINARY = ["pow", "pow", "atan2", "hypot", "fmod", "copysign", "fdim"]


class Library(Folds):
    FLAGS = [
        "-O2",
        "-O2 -fno-math-errno",
        "-O3 -march=native -fno-math-errno",
        "-O1",
        "-O3 -march=native",
        "-Os -fno-math-errno",
    ]

    def __init__(self, seed):
        super().__init__(seed)
        risky = [self.extremum_call, self.extremum_call, self.chosen, self.counted]
        plain = [self.unary, self.unary, self.binary, self.pair, self.literal]
        self.value = self.pick(risky if self.risky else plain)
        if self.value == self.extremum_call:
            self.content = "EDGES"
            self.generate(flat=3, grid=2, running_extremum=2)
        else:
            self.generate()

    def unary(self, site):
        return f"{self.pick(UNARY)}{self.pick([self.suffix, 'f'])}({site.x})"

    def binary(self, site):
        operands = ", ".join(self.shuffled([site.x, self.pick([site.y, site.fixed])]))
        return f"{self.pick(BINARY)}{self.suffix}({operands})"

    def pair(self, site):
        """The back end may make one call of the two."""
        x = self.variable(site.x)
        return f"(sin{self.suffix}({x}) {self.pick('+-/')} cos{self.suffix}({x}))"

    def literal(self, site):
        """A constant that LLVM has seen before SpWave does."""
        fold = self.pick([self.power, self.exponential, self.integer_power])()
        return fold.apply(site.x, fold.constant())

    def chosen(self, site):
        fold = self.fold()
        test = self.value_test(self.pick([site.fixed, site.fixed, site.y]))
        test = self.pick([test, test, f"{site.counter} == 0", f"{site.counter} < 2"])
        return fold.apply(site.x, f"({test} ? {fold.constant()} : {fold.constant()})")

    def counted(self, site):
        name = self.pick(["pow", "__builtin_powi", "ldexp"]) + self.suffix
        return f"{name}({site.x}, (int)({site.counter} & 3) - 1)"

    def extremum_of(self, *operands):
        name = self.pick(["fmin", "fmax"]) + self.suffix
        return f"{name}({', '.join(self.shuffled(operands))})"

    def extremum_call(self, site):
        zero = self.literals(0.0, -0.0)()
        return self.extremum_of(site.x, self.pick([site.y, site.y, site.fixed, zero]))

    def running_extremum(self):
        """The extremum of each row, sparse or dense."""
        if self.chance(0.5):
            n, bounds, _, site = self.sparse_site()
        else:
            n, m, site = self.dense_site(False)
            bounds = 0, m
        with self.loop("i", 0, n, False):
            best = self.variable(self.pick(["0", "-0.0", site.fixed]), "best")
            with self.loop("j", *bounds, True):
                self.emit(f"{best} = {self.extremum_of(best, site.x)};")
            self.emit(f"{self.reals('n', 'out')['i']} = {best};")
