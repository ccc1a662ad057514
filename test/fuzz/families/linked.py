"""A kernel whose constants come from its caller's file, at link time."""

from .folds import Folds


class Linked(Folds):
    FLAGS = [
        "-O2 -flto",
        "-O2 -flto=thin -march=native",
        "-O3 -flto -march=native",
        "-O3 -flto=thin",
        "-O2 -flto -fno-math-errno",
        "-O2 -flto -march=native -ffp-contract=fast",
    ]
    SHARE = 0.3

    def __init__(self, seed):
        super().__init__(seed)
        self.rounding = self.fold()
        self.exports = []  # Definitions in the caller's file.
        self.varied = []  # Arguments that differ from one call site to the next.
        self.sites = self.pick([1, 1, 2, 3])
        self.columns = self.pick([None, 3, 4, 8, 12, 24])
        if self.chance(0.7):
            self.attributes = ""
        self.generate()

    def export(self, declaration, value):
        self.types.append(f"extern {declaration};")
        self.exports.append(f"{declaration} = {value};")

    def width(self):
        if not self.columns:
            return super().width()
        if self.chance(0.5):
            return self.scalar(self.index, "m", self.columns)
        name = self.own_name("width")
        self.export(f"const {self.index} {name}", self.columns)
        self.draws.append(f"long m = {self.columns};")
        return name

    def argument(self):
        self.varied.append(self.fresh("c"))
        return self.scalar(self.kind, self.varied[-1], self.rounding.constant())

    def global_variable(self):
        """The linker finds that nothing writes one that is not `const`."""
        name, qualifier = self.own_name("setting"), self.pick(["const ", ""])
        self.export(f"{qualifier}{self.kind} {name}", self.rounding.constant())
        return name

    def field(self):
        name, tag = self.own_name("model"), self.own_name("settings")
        self.types.append(f"struct {tag} {{ int order; {self.kind} c; }};")
        self.export(f"const struct {tag} {name}", f"{{2, {self.rounding.constant()}}}")
        return f"{name}.c"

    def getter(self):
        name = self.own_name("get")
        head = f"{self.kind} {name}(void)"
        self.types.append(f"{head};")
        self.exports.append(f"{head} {{ return {self.rounding.constant()}; }}")
        local = self.fresh("c")
        self.lines.insert(0, f"  {self.kind} {local} = {name}();")
        return local

    def table_entry(self):
        name = self.own_name("table")
        entries = ", ".join(self.rounding.constant() for _ in range(self.columns))
        self.export(f"const {self.kind} {name}[]", f"{{{entries}}}")
        return f"{name}[j]"

    def value(self, site):
        constant = self.weighted(
            (5, self.argument),
            (1.5, self.global_variable),
            (1.5, self.field),
            (1, self.getter),
            (9 if site.column and self.columns else 0, self.table_entry),
        )
        return self.rounding.apply(site.x, str(constant))

    def invocations(self):
        lines = [self.invocation()]
        for _ in range(self.sites - 1):
            lines.append(f"note_arrays(arrays, {len(self.arrays)});")
            lines += [f"{name} = {self.rounding.constant()};" for name in self.varied]
            lines.append(self.invocation())
        return lines

    def files(self):
        shared = self.declarations() + [f"{self.signature()};"]
        return {
            "loops.c": "\n".join(shared + self.exports + self.caller()),
            "kernels.c": "\n".join(shared + self.definition()),
        }
