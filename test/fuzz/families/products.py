"""Products in sums, which a compiler that contracts freely may fuse or not."""

from .shapes import Shapes


class Products(Shapes):
    """A loop has one kind of product, from one of the methods that return a term."""

    def __init__(self, seed):
        super().__init__(seed)
        self.chosen_product = self.any_product()

    def single_product(self, site):
        other = self.pick([site.y, site.y, site.fixed, self.number()])
        return " * ".join(self.shuffled([site.x, other]))

    def square(self, site):
        x = self.pick([site.x, f"({site.x} - {site.y})"])
        return f"{x} * {x}"

    def invariant_product(self, site):
        other = self.pick([site.fixed, self.real_parameter(), self.real_parameter()])
        return f"{other} * {site.fixed}"

    def stored_product(self, site):
        kept = self.reals(site.extent, "kept")[site.position]
        self.emit(f"{kept} = {self.single_product(site)};")
        if self.chance(0.5):
            self.emit(f"{self.reals(site.extent)[site.position]} = {site.y};")
        return kept

    def shared_product(self, site):
        product = self.variable(self.single_product(site))
        kept = self.reals(site.extent, "kept")[site.position]
        self.emit(f"{kept} = {self.pick([product, f'{site.y} - {product}'])};")
        return product

    def two_products(self, site):
        second = f"{self.pick([site.fixed, self.number()])} * {site.y}"
        return f"({self.single_product(site)} {self.pick('+-')} {second})"

    def three_factors(self, site):
        return " * ".join(self.shuffled([site.x, site.y, site.fixed]))

    def guarded_product(self, site):
        term = self.variable(self.pick(["0", site.fixed]))
        with self.block(f"if ({self.value_test(site.y)})"):
            self.emit(f"{term} = {self.single_product(site)};")
        return term

    def any_product(self):
        if not self.risky:
            return self.pick([self.single_product] * 5 + [self.square])
        others = [self.stored_product, self.shared_product, self.two_products]
        others += [self.three_factors, self.guarded_product]
        return self.pick([self.invariant_product] * 4 + others)

    def generate_products(self):
        """An invariant product is most at risk in an inner loop."""
        if self.chosen_product == self.invariant_product:
            self.generate(descent=5, grid=3, product=1, rows=1, scatter=1, flat=1)
        else:
            self.generate()

    def product_in_sum(self, site):
        term = self.chosen_product(site)
        if site.summed:
            return term
        return f" {self.pick('++-')} ".join(self.shuffled([term, site.y]))
