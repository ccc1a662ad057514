"""Constants that appear only when LLVM unrolls, vectorizes or peels a loop."""

from .folds import Folds

# Loops of about these lengths are unrolled late, at -O2 and at -O3.
WIDTHS = [14, 15, 16, 18, 20, 22, 23, 24, 24, 26, 30, 31, 32, 38, 44, 46, 48]


class Tables(Folds):
    FLAGS = [
        "-O2",
        "-O3 -march=native",
        "-O2 -march=native -fprofile-use",
        "-O3",
        "-O2 -fno-math-errno",
        "-O2 -march=native -fno-math-errno",
        "-O3 -fprofile-use -fno-math-errno",
        "-Os",
    ]

    def __init__(self, seed):
        super().__init__(seed)
        self.columns = self.pick(WIDTHS + self.random.sample(range(3, 70), 5))
        self.rounding = self.fold()
        self.unrolls = self.chance(0.2)
        self.weighted(
            (3, self.strips),
            (2, lambda: self.using(self.entry_of_table, grid=2, product=1, descent=1)),
            (1, lambda: self.using(self.walk, flat=2, scatter=1, rows=1)),
            (3, lambda: self.using(self.of_counter, flat=2, grid=3, product=1)),
            (2, self.series),
        )

    def using(self, value, **shapes):
        self.value = value
        self.generate(**shapes)

    def constant_size(self, name, value):
        self.draws.append(f"long {name} = {value};")
        return value

    def width(self):
        return self.constant_size("m", self.columns)

    def length(self):
        """A constant one leaves a remainder after the vectors."""
        if self.value != self.of_counter:
            return super().length()
        return self.constant_size("n", self.random.randint(3000, 3999))

    def before_loop(self, innermost, independent, total):
        if innermost and self.unrolls:
            count = self.pick([2, 4, 8, self.columns])
            self.emit(f"PRAGMA(unroll{self.pick(['', f' {count}', f' {count}'])})")

    def table(self, length):
        name = self.own_name("table")
        entries = ", ".join(self.rounding.constant() for _ in range(length))
        text = f"{self.kind} {name}[] = {{{entries}}};"
        if self.chance(0.3):
            self.lines.insert(0, f"  {self.pick(['', 'const '])}{text}")
        else:
            self.types.append(self.pick(["static const ", "const ", "static "]) + text)
        return name

    def entry_of_table(self, site):
        x = self.pick([site.x, site.fixed, site.fixed])
        return self.rounding.apply(x, f"{self.table(self.columns)}[j]")

    def strips(self):
        """Several tables, since few lengths are unrolled late and not early."""
        n, first = self.height(), self.pick([14, 17, 20, 22, 29, 37, 44])
        x = self.reals("n")["i"]
        with self.loop("i", 0, n, False):
            for columns in range(first, first + 3):
                out = self.reals(f"(n + 1) * {columns}", "out")
                value = self.rounding.apply(x, f"{self.table(columns)}[j]")
                with self.loop("j", 0, columns, True):
                    self.emit(f"{out[f'i * {columns} + j']} = {value};")

    def walk(self, site):
        """A sum over a table, within any loop."""
        total = self.variable("0")
        with self.loop("k", 0, self.columns, True):
            term = self.rounding.apply(site.x, f"{self.table(self.columns)}[k]")
            self.emit(f"{total} = {term} - {total};")
        return total

    def of_counter(self, site):
        counter = f"({self.kind}){site.counter}"
        scale = 70 if site.column else 4001
        forms = [f"(({counter} + 1) / {scale})"] * 3
        forms.append(f"({self.kind})({site.counter} % 4 + 1)")
        return self.rounding.apply(site.x, self.pick(forms))

    def series(self):
        """Short rows, in whose first iterations a carried weight is a constant."""
        self.row_length = self.pick([1, 2, 3])
        n, bounds, _, site = self.sparse_site()
        constant, out = self.rounding.constant, self.reals(site.extent, "out")
        with self.loop("i", 0, n, False):
            weight = self.variable(self.pick([constant(), "1"]), "weight")
            with self.loop("j", *bounds, True):
                self.emit(f"{out['j']} = {self.rounding.apply(site.y, weight)};")
                after = [constant(), site.x, f"{weight} * {self.number()}"]
                self.emit(f"{weight} = {self.pick(after + after[2:])};")
