"""Loops for -ffast-math and its parts. They meet no NaN and no infinity."""

from .products import Products


class Relaxed(Products):
    FLAGS = [
        "-O2 -ffast-math",
        "-O3 -march=native -ffast-math",
        "-O2 -freciprocal-math",
        "-O2 -fassociative-math -fno-signed-zeros -fno-trapping-math",
        "-O3 -march=native -fno-signed-zeros",
        "-O2 -fapprox-func -fno-math-errno",
        "-O2 -march=native -funsafe-math-optimizations",
        "-O2 -ffinite-math-only",
    ]
    BATCH = 15

    def __init__(self, seed):
        super().__init__(seed)
        self.content, self.clique = "BENIGN", None
        if self.risky:
            self.generate(**{**self.SHAPES, "total": 5})
        else:
            self.generate(flat=3, grid=2, scatter=1, descent=1)

    def pivots(self):
        """Products with earlier results could overflow."""
        return False

    def value(self, site):
        x, y, fixed, f = site.x, site.y, site.fixed, self.suffix
        if not self.risky:
            return self.pick([x, f"{x} * {y}", f"MAX({x}, {y})", f"({x} - {y})"])
        if self.chance(0.4):
            return self.product_in_sum(site)
        return self.pick(
            [
                f"{y} / {fixed}",
                f"{y} / {x}",
                f"({y} / {x} + {fixed} / {x})",
                f"({x} + {fixed} + {y} + {self.number()})",
                f"({x} * {fixed} + {y} * {fixed})",
                f"{y} / sqrt{f}({x})",
                f"pow{f}({x}, {self.pick([3, 0.5, 1.5, fixed])})",
                f"exp{f}({x}) * exp{f}({y})",
                f"fmax{f}({x}, {y})",
                f"(0 - ({x} - MAX({x}, {y})))",
            ]
        )
