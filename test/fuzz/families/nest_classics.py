"""Nests of linear algebra and dynamic programming, which Grids then disturbs."""

from .grids import Grids


class Classics(Grids):
    def reduce_into(self, target, size, term, finish=None, **bounds):
        """Adds `term(k)` to `target` for each k, in memory or through a scalar."""
        through = self.chance(0.6)
        zeroed = self.chance(0.3)
        total = self.variable(0 if zeroed else target, "sum") if through else target
        if zeroed and not through:
            self.emit(f"{target} = 0;")
        with self.loop(size, **bounds) as k:
            with self.sometimes(0.07, self.counter_test):
                if through and not self.real:
                    self.emit(f"{total} += {term(k)};")
                else:
                    self.add_to(total, term(k))
        value = self.stored(total)
        if finish:
            self.emit(f"{target} = {finish(value)};")
        elif through:
            self.emit(f"{target} = {value};")

    def small_product(self, left, right):
        if self.chance(self.calls / 2):
            left = self.call(left)
        product = self.product(left, right)
        return f"{self.number(0.02, 0.06)} * {product}" if self.real else product

    def matrix_product(self):
        n, m, p = self.sizes(3)
        c, a = self.grid(n, m, name="c"), self.grid(n, p)
        transposed = self.chance(0.3)
        b = self.grid(m, p, name="b") if transposed else self.grid(p, m, name="b")
        if n is m is p and self.chance(0.4):
            b = self.pick([a, c])

        def term(i, j, k):
            right = self.at(b, j, k) if transposed else self.at(b, k, j)
            return self.small_product(self.at(a, i, k), right)

        form = self.pick(["dot", "dot", "any order", "scaled"])
        if form == "dot":
            with self.loops([n, m], order=self.shuffled([0, 1])) as (i, j):
                self.reduce_into(self.at(c, i, j), p, lambda k: term(i, j, k))
        elif form == "any order":
            with self.loops([n, m, p], order=self.shuffled([0, 1, 2])) as (i, j, k):
                self.add_to(self.at(c, i, j), term(i, j, k))
        else:
            with self.loop(n) as i:
                with self.loop(m) as j:
                    self.emit(f"{self.at(c, i, j)} = {self.blend(self.at(c, i, j))};")
                with self.loops([p, m]) as (k, j):
                    self.add_to(self.at(c, i, j), term(i, j, k))

    def matrix_vector(self):
        n, m = self.sizes(2)
        a, x, y = self.grid(n, m), self.grid(m, name="x"), self.grid(n, name="y")
        z = self.grid(m, name="z")
        rows, columns = self.pick([(1, 0), (1, 0), (0, 1), (1, 1)])

        def term(i, j):
            return self.small_product(self.at(a, i, j), self.at(x, j))

        with self.loop(n) as i:
            if rows:
                self.reduce_into(self.at(y, i), m, lambda j: term(i, j))
            if columns:
                with self.loop(m) as j:
                    product = self.small_product(self.at(a, i, j), self.at(y, i))
                    self.add_to(self.at(z, j), product)

    def elimination(self):
        """LU, right-looking."""
        n = self.size()
        a = self.grid(n, n)
        with self.loop(n) as k:
            apart = self.chance(0.3)
            if apart:
                with self.loop(n, start=f"{k} + 1") as i:
                    own = self.at(a, i, k)
                    self.emit(f"{own} = {self.quotient(own, self.at(a, k, k))};")
            bounds = self.pick([{"start": f"{k} + 1"}] * 4 + [{"start": k.text}, {}])
            with self.loop(n, **bounds) as i:
                with self.sometimes(0.1 if bounds else 0.8, lambda: f"{i} != {k}"):
                    factor = self.at(a, i, k)
                    if not apart:
                        pivot = self.at(a, k, k)
                        self.emit(f"{factor} = {self.quotient(factor, pivot)};")
                    if self.chance(0.5):
                        factor = self.variable(factor)
                    with self.loop(n, start=self.pick([f"{k} + 1"] * 4 + [k])) as j:
                        product = self.small_product(factor, self.at(a, k, j))
                        self.add_to(self.at(a, i, j), product, "-")

    def factorization(self):
        """Cholesky or LU by inner products, row by row or column by column."""
        n = self.size()
        a = self.grid(n, n)
        symmetric, by_rows = self.chance(0.6), self.chance(0.5)

        def entry(i, j, stop, finish):
            def term(k):
                right = self.at(a, j, k) if symmetric else self.at(a, k, j)
                return self.small_product(self.at(a, i, k), right)

            self.reduce_into(self.at(a, i, j), n, term, finish, stop=stop)

        def divided(j):
            return lambda value: self.quotient(value, self.at(a, j, j))

        root = self.call if self.real else self.blend
        with self.loop(n) as outer:
            if by_rows:
                with self.loop(n, stop=outer) as j:
                    entry(outer, j, j, divided(j))
            if symmetric:
                entry(outer, outer, outer, root)
            else:
                with self.loop(n, start=outer.text) as j:
                    entry(outer, j, outer, None)
            if not by_rows:
                with self.loop(n, start=f"{outer} + 1") as i:
                    entry(i, outer, outer, divided(outer))

    def triangular_solve(self):
        n, m = self.sizes(2)
        many, down = self.chance(0.6), self.chance(0.3)
        a = self.grid(n, n)
        x = self.grid(n, m, name="x") if many else self.grid(n, name="x")

        def row(i, *rest):
            self.reduce_into(
                self.at(x, i, *rest),
                n,
                lambda k: self.small_product(self.at(a, i, k), self.at(x, k, *rest)),
                lambda value: self.quotient(value, self.at(a, i, i)),
                **({"start": f"{i} + 1"} if down else {"stop": i}),
            )

        if not many:
            with self.loop(n, down=down) as i:
                row(i)
        elif self.chance(0.5):
            with self.loop(m) as j, self.loop(n, down=down) as i:
                row(i, j)
        else:
            with self.loop(n, down=down) as i, self.loop(m) as j:
                row(i, j)

    def edit_distance(self):
        n, m = self.sizes(2, square=0.2)
        d, x, y = self.grid(n, m, name="d"), self.grid(n), self.grid(m)
        best = self.pick(["MIN", "MAX"])
        with self.loop(n, (1, 0)) as i:
            if self.chance(0.4):
                self.emit(f"{self.at(d, i, self.edge(m))} = {self.from_counter(i)};")
            with self.loop(m, (1, 0)) as j:
                up = self.variable(f"{self.at(d, i.moved(-1), j)} + 1")
                left = self.variable(f"{self.at(d, i, j.moved(-1))} + 1")
                cost = f"({self.at(x, i.moved(-1))} < {self.at(y, j.moved(-1))})"
                both = self.variable(f"{self.at(d, i.moved(-1), j.moved(-1))} + {cost}")
                value = self.stored(f"{best}({best}({up}, {left}), {both})")
                self.emit(f"{self.at(d, i, j)} = {value};")

    def shortest_paths(self):
        n = self.size()
        d = self.grid(n, n, name="d")
        hoisted = self.chance(0.4)
        with self.loop(n) as k, self.loop(n) as i:
            first = self.variable(self.at(d, i, k)) if hoisted else self.at(d, i, k)
            with self.loop(n) as j:
                # A negative cycle makes row k change during step k.
                bias = self.pick(["", "", f" - {self.number()}"])
                path = self.variable(self.stored(f"{first} + {self.at(d, k, j)}{bias}"))
                own = self.at(d, i, j)
                forms = [f"if ({path} < {own}) {own} = {path};"]
                self.emit(self.pick(forms + [f"{own} = MIN({own}, {path});"]))
