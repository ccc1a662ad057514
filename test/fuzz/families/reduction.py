"""Sums, bitwise folds, counts, extrema and their positions, and near misses."""

from .vectors import Vectors

KINDS = ["f64"] * 6 + ["f32"] * 2 + ["i32"] * 3 + ["u32", "i64", "u64", "i16", "u16"]
INTEGERS = ["i32", "i32", "u32", "i64", "i64", "u64", "i16", "u16", "u8", "i8"]


class Reduction(Vectors):
    """Each kind of reduction declares its variables and returns its step.

    A step is a function that emits one update from the name of a term.
    """

    SHARE = 0.4

    def __init__(self, seed):
        super().__init__(seed, KINDS)
        self.content = self.pick(["EDGES", "EDGES", "VALUES"])
        self.inputs = [self.vector(content=self.content) for _ in range(2)]
        self.output = self.vector(content=self.content)
        self.accumulators = []
        steps = [self.reduction() for _ in range(self.pick([1] * 6 + [2, 3]))]
        term = self.row_term() if self.chance(0.2) else self.dense_term
        with self.loop():
            value = term()
            if self.chance(0.3):
                self.emit(f"{self.at(self.output)} = {value};")
            for step in steps:
                with self.sometimes(0.2, self.test):
                    step(value)
                if self.chance(0.12):
                    step(self.dense_term())
            if self.chance(0.08):
                self.spoil(value)

    def reduction(self):
        return self.weighted(
            (0 if self.real else 6, self.fold),
            (3 if self.real else 0, self.real_sum),
            (6 if self.real else 3, self.best),
            (0.7, self.position),
            (1.5, self.count),
        )

    def accumulator(self, kind, *starts):
        """A variable, or an element that may lie within the arrays."""
        if self.chance(0.25):
            cell = self.array(kind, 0, self.content, name="cell", used=1)
            text = cell[0]
            if self.chance(0.5):
                self.emit(f"{text} = {self.pick(starts)};")
        else:
            text = self.fresh("r")
            self.emit(f"{kind} {text} = {self.pick(starts)};")
            self.observe(kind, text)
        self.accumulators.append((kind, text))
        return text

    def sum_in(self, kind):
        """An accumulator that small terms cannot overflow."""
        if kind not in ("i32", "i64"):
            return self.accumulator(kind, "0", "0", "-3")
        if self.content == "VALUES":
            return self.accumulator(kind, "0", "0", "-3", self.n)
        name = self.fresh("r")
        self.emit(f"{kind} {name} = {self.pick([0, 0, -3])};")
        self.observe(kind, name)
        return name

    # Terms.

    def bounded(self, value):
        """A term that may be stored where a signed sum is kept."""
        return f"({value}) & 1023" if self.content == "VALUES" else value

    def operand(self):
        return self.at(self.pick(self.inputs), self.pick([0] * 6 + [-1, 1]))

    def test(self):
        tests = [self.counter_test, lambda: self.value_test(self.operand())]
        return self.pick(tests)()

    def dense_term(self):
        a, b = self.operand(), self.operand()
        if not self.real:
            forms = [self.bounded(f"{a} ^ {b}"), self.bounded(f"(u64){a} * {b}")]
            return self.variable(self.pick(forms + [a, a, f"{a} >> 3", f"{a} % 1021"]))
        forms = [a, a, a, f"-{a}", f"{a} - {b}", f"{a} * {b}", self.blend(a, b)]
        return self.variable(self.pick(forms + [self.quotient(a, b), self.call(a)]))

    def row_term(self):
        """The product of a sparse row and a vector."""
        starts = self.row_starts("3 * n")
        columns = self.array("i32", "3 * n", "KEYS", None, "col", most="n")
        values = self.array(self.kind, "3 * n", self.content, name="val")

        def term():
            total = self.variable(self.pick([0, self.operand()]))
            with self.row_loop(starts):
                x = self.inputs[0][columns["j"]]
                if self.real:
                    self.emit(f"{total} -= {values['j']} * {x};")
                else:
                    self.emit(f"{total} = (u64){total} + (u64){values['j']} * {x};")
            return total if self.real else self.variable(self.bounded(total))

        return term

    # Reductions.

    def fold(self):
        kind = self.pick([self.kind, self.pick(INTEGERS)])
        operator = self.pick("+++-^|&")
        if operator not in "+-":
            total = self.accumulator(kind, "-1" if operator == "&" else "0", "0x55")
            return lambda value: self.emit(f"{total} {operator}= {value};")
        total = self.sum_in(kind)

        def step(value):
            if kind == "i64" and self.kind[1:] != "64":
                term = value
            elif kind in ("i32", "i64"):
                term = f"(i16){value}"
            else:
                term = f"({kind}){value}"
            self.emit(f"{total} {self.pick([operator] * 5 + ['-'])}= {term};")

        return step

    def count(self):
        total = self.sum_in(self.pick(INTEGERS))

        def step(value):
            test = self.value_test(value)
            forms = [f"if ({test}) {total}++;", f"{total} += ({test}) != 0;"]
            self.emit(self.pick(forms + [f"if ({test}) {total} += 2; else {total}--;"]))

        return step

    def real_sum(self):
        total = self.accumulator(self.pick([self.kind, "f64"]), "0", "-0.0", "0.3")

        def step(value):
            root = self.call(self.quotient(value, self.operand()))
            terms = [value, f"{value} * {value}", root, f"{root} * {value}"]
            self.emit(f"{total} {self.pick('++-')}= {self.pick(terms)};")

        return step

    def extreme_start(self, kind, greatest):
        starts = ["0", "0", self.inputs[0][0]]
        if self.real:
            starts += ["-INFINITY" if greatest else "INFINITY"] * 2 + ["-0.0"]
            return self.accumulator(kind, *starts, *["NAN"] * self.chance(0.2))
        return self.accumulator(kind, *starts, "-1", "100")

    def magnitude(self, value, wanted):
        if wanted and self.real:
            return self.variable(f"fabs{self.suffix}({value})")
        return value

    def best(self):
        greatest, absolute = self.chance(0.6), self.chance(0.4)
        # With another type, the comparison and the assignment may disagree.
        others = ["f32", "f64"] if self.real else INTEGERS
        kind = self.pick(others) if self.chance(0.15) else self.kind
        best = self.extreme_start(kind, greatest)
        # LLVM 22's vectorizer crashes on fmax reductions of two types in one loop.
        library = self.real and kind == self.kind and self.chance(0.3)

        def step(value):
            value = self.magnitude(value, absolute)
            if library:
                name = ("fmax" if greatest else "fmin") + self.suffix
                operands = ", ".join(self.shuffled([best, value]))
                self.emit(f"{best} = {name}({operands});")
            else:
                self.emit(self.extremum(best, value, greatest))

        return step

    def position(self):
        greatest, absolute = self.chance(0.6), self.chance(0.4)
        best = self.extreme_start(self.kind, greatest)
        where = self.accumulator(self.pick(["i32", "i64", self.counter]), "0", "-1")
        relation = (">" if greatest else "<") + self.pick(["", "", "="])

        def step(value):
            value = self.magnitude(value, absolute)
            test = f"{value} {relation} {best}"
            self.emit(f"if ({test}) {{ {best} = {value}; {where} = i; }}")

        return step

    def spoil(self, value):
        """Makes an accumulator into something other than a reduction."""
        if not self.accumulators:
            return
        kind, total = self.pick(self.accumulators)
        forms = [f"if ({self.test()}) {total} = 1;", f"if ({total} > 900) break;"]
        if self.real or kind == self.kind:
            forms += [f"{self.at(self.output)} = {total};"] * 3
        if kind[0] == "f":
            forms += [f"{total} *= 0.5;", f"{total} = {value} - {total};"]
        else:
            forms += [f"{total} ^= i & 7;", f"{total} /= 2;", f"{total} = ~{total};"]
        self.emit(self.pick(forms))
