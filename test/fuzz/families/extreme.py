"""Loops of other families, with second counters at the ends of their types."""

import contextlib

from .fission import Fission
from .flat import Flat
from .histogram import Histogram
from .kernel import Kernel
from .nest import Nest
from .reduction import Reduction
from .source import Source


class Travellers:
    """A loop may move a counter from one end of its type to the other, or up to an
    end. Only an unsigned one wraps. Tests and values then depend on it."""

    def __init__(self, seed):
        self.travellers = []  # The type, name and start of those in scope.
        super().__init__(seed)

    def journey(self, kind, size):
        """A start and a step for up to `size + 2` steps. The step may be a literal."""
        bits, steps = int(kind[1:]), f"({size.name} + 2)"
        greatest = 2 ** (bits - 1) - 1
        sign = self.pick(["+", "-"])
        low, high = f"(-{greatest}L - 1)", f"{greatest}L"
        here, there = (low, high) if sign == "+" else (high, low)
        if self.chance(0.3):
            step = f"{sign}{self.pick([1, 1, 2, 100, 1000])}"
            start = f"{there} - {steps} * {step}"
        else:
            start, laps = here, self.pick([1, 3]) if kind[0] == "u" else 1
            value = f"{sign}({2 * greatest}UL / ({steps} + 1) * {laps})"
            step = self.scalar(kind, self.fresh("step"), value)
        return self.scalar(kind, self.fresh("start"), start), step

    @contextlib.contextmanager
    def interrupted(self, probability, counter, size, may_break=True):
        outside, advance = list(self.travellers), None
        if self.chance(0.8):
            kind, name = self.pick(["i64"] * 4 + ["u64", "i32", "u32"]), self.fresh("w")
            start, step = self.journey(kind, size)
            head = self.lines.pop()
            self.lines += ["  " * self.depth + f"{kind} {name} = {start};", head]
            advance = f"{name} += {step};"
            self.travellers.append((kind, name, start))
        with super().interrupted(probability, counter, size, may_break):
            yield
        if advance:
            self.emit(advance)
        self.travellers = outside

    def traveller_test(self):
        kind, name, start = self.pick(self.travellers)
        relation = self.pick(["<", ">", "<=", ">="])
        other = self.pick([start, start, f"{start} / 2", 0, 5, f"~{start}"])
        cast = self.pick(["", "", "", f"(i{kind[1:]})", f"(u{kind[1:]})", "(i32)"])
        return f"{cast}{name} {relation} {cast}({other})"

    def counter_test(self):
        return self.traveller_test() if self.travellers else super().counter_test()

    def blend(self, *operands):
        if self.travellers and self.chance(0.7):
            kind, name, _ = self.pick(self.travellers)
            top = f"{name} >> {int(kind[1:]) - 5} & 31"
            parts = [self.traveller_test()] * 3 + [top, f"{name} % 7 + 7"]
            operands += (self.from_counter(f"({self.pick(parts)})"),)
        return super().blend(*operands)


class Extreme(Source):
    DRIVER, PRELUDE = Kernel.DRIVER, Kernel.PRELUDE
    HOSTS = [Flat, Nest, Reduction, Nest, Fission, Histogram]

    def __init__(self, seed):
        host = self.HOSTS[seed % len(self.HOSTS)]
        generator = type(f"Extreme{host.__name__}", (Travellers, host), {})
        self.source = generator(seed).source
