"""Sums of products under -ffp-contract=fast, and under its pragmas."""

from .products import Products


class Contraction(Products):
    FLAGS = [
        "-O3 -march=native -ffp-contract=fast",
        "-O2 -march=native -ffp-contract=fast",
        "-O2 -march=native",
        "-O1 -march=native -ffp-contract=fast",
        "-O3 -march=native -ffp-contract=fast-honor-pragmas",
        "-Os -march=native -ffp-contract=fast",
    ]

    def __init__(self, seed):
        super().__init__(seed)
        self.mixed = self.chance(0.25)
        self.pragma()
        self.generate_products()

    def pragma(self):
        if self.mixed and self.chance(0.6):
            mode = self.pick(["fast", "fast", "on", "off"])
            self.emit(f"PRAGMA(clang fp contract({mode}))")

    def value(self, site):
        if not self.mixed or self.chance(0.5):
            return self.product_in_sum(site)
        term = self.variable("0")
        with self.block(""):
            self.pragma()
            self.emit(f"{term} = {self.product_in_sum(site)};")
        return term
