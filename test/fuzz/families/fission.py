"""A costly independent part beside a recurrence or a colliding scatter."""

from .vectors import Vectors


class Fission(Vectors):
    """Each serial part declares what it needs and returns its step.

    A step is a function that emits statements from the name of a costly value.
    """

    def __init__(self, seed):
        super().__init__(seed, ["f64"] * 6 + ["f32", "f32", "u32", "u64"])
        self.odd /= 3
        self.first = self.pick([0, 1, 1, 2]) if self.signed else self.pick([1, 1, 2])
        self.inputs = [self.vector() for _ in range(self.pick([1, 2]))]
        self.output = self.vector()
        self.feedback = []  # What the serial parts produce.
        parts = [self.through_scalar, self.through_array, self.scatter]
        steps = [self.pick(parts)() for _ in range(self.pick([1, 1, 1, 2]))]
        with self.loop():
            if self.chance(0.15):
                steps.pop()(self.operand())
            value = self.costly(self.operand())
            if self.chance(0.4):
                self.emit(f"{self.at(self.output)} = {value};")
            for step in steps:
                with self.sometimes(0.15, lambda: self.test(value)):
                    step(value if self.chance(0.85) else self.operand())
            if self.chance(0.15):
                after = self.costly(self.pick([value] + self.feedback))
                self.emit(f"{self.at(self.output)} = {after};")

    def operand(self):
        if self.chance(0.03):
            return self.pick(self.feedback + [self.at(self.output, -1)])
        return self.at(self.pick(self.inputs), self.pick([0] * 6 + [-1, 1]))

    def test(self, value):
        operand = self.pick([value, value, self.operand()] + self.feedback[:1])
        return self.pick([self.value_test(operand)] * 2 + [self.counter_test()])

    def costly(self, start):
        value = self.variable(start)
        for _ in range(self.pick([2, 4, 5, 6, 8])):
            with self.sometimes(0.05, self.counter_test):
                self.emit(f"{value} = {self.costly_step(value)};")
        if self.chance(0.12):
            rounds = self.scalar("i32", self.fresh("rounds"), "draw_size(0, 9)")
            with self.block(f"for (i32 r = 0; r < {rounds}; r++)"):
                self.emit(f"{value} = {self.costly_step(value)};")
        return value

    def costly_step(self, value):
        other = self.pick([value, value, self.operand()])
        if not self.real:
            return f"{value} * 2654435761u + {value} / ({other} % 1021 + 1)"
        name = self.pick(["sin", "cos", "atan"]) + self.suffix
        return self.weighted(
            (5, lambda: self.quotient(f"({value} + {self.number()})", other)),
            (2, lambda: f"{self.call(other)} * {self.number()} + {value} / 3"),
            (1, lambda: f"{name}({value})"),
        )

    def next_value(self, previous, value):
        """The recurrence may set errno as well."""
        forms = [f"{previous} + {value}", self.blend(previous, value)]
        forms.append(f"{previous} * {self.number()} + {value} * {value}")
        if self.real and self.chance(0.3):
            forms.append(f"{self.call(f'{previous} - {value}')}")
        return self.pick(forms)

    def through_scalar(self):
        state = self.variable(self.number(), "state")
        older = self.variable(self.number(), "older") if self.chance(0.2) else None
        trace = self.vector() if self.chance(0.6) else None
        self.feedback.append(state)
        if not trace or self.chance(0.5):
            self.observe(self.kind, state)

        def step(value):
            new = self.variable(self.next_value(older or state, value))
            lines = [f"{state} = {new};"]
            if trace:
                lines.append(f"{self.at(trace)} = {state};")
            if older:
                self.emit(f"{older} = {state};")
            for line in self.shuffled(lines):
                self.emit(line)

        return step

    def through_array(self):
        array = self.output if self.chance(0.1) else self.vector()
        distance = self.pick([-1, -1, -1, -2, 1])
        self.feedback.append(self.at(array, distance))

        def step(value):
            new = self.next_value(self.at(array, distance), value)
            self.emit(f"{self.at(array)} = {new};")

        return step

    def scatter(self):
        most = self.pick(["3", "n / 8", "n"])
        keys = self.array("i32", "n", "KEYS", None, "key", most=most)
        array = self.vector()
        slot = array[keys["i"]]
        self.feedback.append(slot)

        def step(value):
            forms = [f"{slot} += {value};"] * 3 + [f"{slot} = {value};"]
            self.emit(self.pick(forms + [f"{slot} = {self.next_value(slot, value)};"]))
            if self.chance(0.25):
                self.emit(f"{array[keys['i'] + ' + 1']} -= {value} * {self.number()};")

        return step
