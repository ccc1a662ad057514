"""Flat loops with affine subscripts: vector updates and stencils."""

from .vectors import Vectors

KINDS = ["f64"] * 9 + ["f32"] * 4 + ["i32", "i32", "u32", "u64", "i64", "i16", "u8"]


class Flat(Vectors):
    def __init__(self, seed):
        super().__init__(seed, KINDS)
        self.inputs = [self.vector() for _ in range(self.pick([1, 2, 2, 3]))]
        self.outputs = [self.vector() for _ in range(self.pick([1, 1, 2]))]
        self.last = self.variable(self.number(), "last")
        self.carried = self.variable(self.number(), "carried")
        self.emit("i64 where = -1;")
        self.emit("u32 second = 5;")
        for variable in [self.last, self.carried]:
            self.observe(self.kind, variable)
        self.observe("i64", "where")
        self.observe("u32", "second")
        self.pointer = None
        if self.chance(0.1):
            self.pointer = self.fresh("p")
            walked = self.vector()
            self.emit(f"{self.kind} *{self.pointer} = {walked};")
            walked.fields["high"] = "3 * n + 8"  # The loop may be repeated.
            self.observe("i64", f"{self.pointer} - {walked}")
        with self.loop():
            steps = [lambda a=array: self.update(a) for array in self.outputs]
            if self.chance(0.25):
                steps.append(self.keep_last)
            if self.chance(0.25):
                steps.append(self.hazard)
            for step in self.shuffled(steps):
                with self.sometimes(0.2, self.test):
                    step()
            if self.pointer:
                self.emit(f"*{self.pointer}++ = {self.blend(self.operand())};")

    def operand(self):
        array = self.pick(self.inputs)
        return self.weighted(
            (10, lambda: self.at(array)),
            (2, lambda: self.at(array, self.random.randint(-2, 2))),
            (1, lambda: array[self.pick([0, 3, self.n])]),
            (1, lambda: self.from_counter("i")),
        )

    def test(self):
        return self.weighted(
            (1, self.counter_test),
            (1, lambda: self.value_test(self.at(self.pick(self.inputs)))),
            (0.3, lambda: self.value_test(self.at(self.pick(self.outputs)))),
        )

    def stencil(self):
        array = self.pick(self.inputs)
        offsets = self.pick([[-1, 0, 1], [0, 1], [-1, 1], [-1, 0], [-2, -1, 0, 1, 2]])
        return [self.at(array, offset) for offset in offsets]

    def update(self, array):
        operands = self.weighted(
            (3, lambda: [self.operand() for _ in range(self.pick([1, 2, 3]))]),
            (2, self.stencil),
        )
        if self.chance(0.4):
            operands.append(self.at(array))
        value = operands[0] if self.chance(0.03) else self.blend(*operands)
        if self.chance(0.15):
            value = f"({self.test()}) ? {value} : {self.operand()}"
        self.emit(f"{self.at(array)} = {value};")

    def keep_last(self):
        forms = [f"{self.last} = {self.blend(self.operand())};"] * 2
        self.emit(self.pick(forms + ["where = i;", "second += 3;"]))

    def hazard(self):
        """A statement that may, or may only seem to, carry a dependence."""
        array, offset = self.pick(self.outputs), self.pick([-2, -1, -1, 1, 1, 2, 7])
        own, near, x = self.at(array), self.at(array, offset), self.operand()
        far = array[self.unusual_subscript(array)]
        fixed, carried = array[self.pick([0, 5, self.n, f"{self.n} / 2"])], self.carried
        self.emit(
            self.pick(
                [
                    f"{own} = {self.blend(near, x)};",
                    f"{own} = {self.blend(near, own)};",
                    f"{near} = {self.blend(x)};",
                    f"{own} = {self.blend(far, x)};",
                    f"{far} = {self.blend(own, x)};",
                    f"{own} = {self.blend(fixed, own)};",
                    f"{fixed} = {self.blend(x)};",
                    f"{self.at(self.inputs[0], offset)} = {self.blend(own)};",
                    f"{own} = {self.blend(carried, own)}; {carried} = {x};",
                    f"{own} = {carried} = {self.blend(carried, x)};",
                    f"{own} = {self.blend(self.from_counter('second'))}; second++;",
                    f"if ({self.value_test(x)} && i > 30) break;",
                ]
            )
        )
