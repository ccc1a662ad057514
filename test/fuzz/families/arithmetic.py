"""Values of one element type, computed from given operands.

Reals tend to stay near 1, since infinities would hide differences. Unsigned
integers wrap. A signed integer lies in [0, 1023] whenever it is stored or is an
operand, and a product lies in [0, 4095], so that long sums do not overflow.
"""

from .kernel import Kernel


def plus(text, offset):
    return f"{text} {'-' if offset < 0 else '+'} {abs(offset)}" if offset else f"{text}"


class Arithmetic(Kernel):
    def __init__(self, seed, kinds):
        super().__init__(seed)
        self.kind = self.pick(kinds)
        self.real = self.kind[0] == "f"
        self.suffix = "f" * (self.kind == "f32")
        self.calls = self.pick([0, 0, 0, 0.15, 0.4]) if self.real else 0

    def number(self, low=0.1, high=0.9):
        if self.real:
            return f"{self.random.uniform(low, high):.3f}{self.suffix}"
        return str(self.random.randint(1, 7))

    def stored(self, value):
        return f"(({value}) & 1023)" if self.kind[0] == "i" else f"({value})"

    def call(self, operand):
        """A call that may set errno."""
        name = self.pick(["sqrt", "sqrt", "log", "exp"])
        call = f"{name}{self.suffix}({operand})"
        if name == "sqrt" and self.chance(0.3):
            return call
        return f"tame{self.suffix}({call})"

    def product(self, left, right):
        if self.kind[0] == "i":
            return f"({left} * {right} >> 8)"
        return f"{left} * {right}"

    def quotient(self, left, right):
        if self.real:
            return f"{left} / (1 + {right} * {right})"
        return f"{left} / (({right} & 7) + 1)"

    def term(self, operand, other):
        if self.chance(self.calls):
            return self.call(operand)
        return self.weighted(
            (14, lambda: operand),
            (1, lambda: self.product(operand, other)),
            (1, lambda: self.quotient(operand, other)),
            (1, lambda: f"{self.pick(['MIN', 'MAX'])}({operand}, {other})"),
        )

    def blend(self, *operands):
        """A value that depends on every operand, and may be stored."""
        share, text = 1 / len(operands), ""
        for operand in operands:
            others = [other for other in operands if other != operand]
            term = self.term(operand, self.pick(others or [self.number()]))
            text += f"{self.number(0.6 * share, share)} * ({term})"
            text += self.pick([" + "] * 7 + [" - "])
        return self.stored(text + self.number(0.05, 0.3))

    def from_counter(self, counter):
        if self.real:
            return f"(({self.kind}){counter} / 64)"
        return f"({self.kind})({counter} & 1023)"

    def value_test(self, operand):
        if self.real:
            return f"{operand} {self.pick('<>')} {self.number(0.3, 0.7)}"
        return self.pick([f"{operand} & 1", f"{operand} > 300", f"{operand} % 3"])

    def add_to(self, target, value, signs="+-"):
        sign = self.pick(signs)
        if self.kind[0] == "i":
            self.emit(f"{target} = {self.stored(f'{target} {sign} {value}')};")
        else:
            self.emit(f"{target} {sign}= {value};")

    def extremum(self, target, value, greatest):
        """One of the ways to write a maximum or a minimum with a comparison."""
        beats, loses = "><" if greatest else "<>"
        equal = self.pick(["", "", "="])
        return self.pick(
            [
                f"if ({value} {beats}{equal} {target}) {target} = {value};",
                f"if ({target} {loses}{equal} {value}) {target} = {value};",
                f"{target} = {value} {beats}{equal} {target} ? {value} : {target};",
                f"{target} = {target} {beats}{equal} {value} ? {target} : {value};",
                f"{target} = {target} {loses}{equal} {value} ? {value} : {target};",
                f"{target} = {value} {loses}{equal} {target} ? {target} : {value};",
                f"if (!({value} {loses}{equal} {target})) {target} = {value};",
            ]
        )

    def variable(self, value, name="t"):
        name = self.fresh(name)
        self.emit(f"{self.kind} {name} = {value};")
        return name
