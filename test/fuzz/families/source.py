"""Seeded choices, and the lines of C that they lead to."""

import contextlib
import random


class Source:
    """A family's class also says how its loops are built and judged."""

    FLAGS = [
        "-O2",
        "-O1",
        "-O3 -march=native",
        "-Os",
        "-O2 -g -fno-strict-aliasing",
        "-O2 -march=native -ffp-contract=fast",
    ]
    BATCH = 40  # Loops in a program.
    SHARE = 0.5  # The least share of loops that must run scheduled.

    def __init__(self, seed, state):
        self.seed = seed
        self.random = random.Random(state)
        self.lines = []
        self.names = 0
        self.depth = 0

    def files(self):
        """This loop's part of each file of the program."""
        return {"loops.c": self.source()}

    def pick(self, options):
        return self.random.choice(options)

    def chance(self, probability):
        return self.random.random() < probability

    def weighted(self, *options):
        """Calls one of the functions in the (weight, function) pairs."""
        weights, functions = zip(*options)
        return self.random.choices(functions, weights)[0]()

    def shuffled(self, items):
        return self.random.sample(items, len(items))

    def fresh(self, prefix):
        """The underscore keeps the names apart from types such as `i32`."""
        self.names += 1
        return f"{prefix}_{self.names}"

    def emit(self, line):
        self.lines.append("  " * (self.depth + 1) + line)

    @contextlib.contextmanager
    def block(self, head):
        self.emit(head + " {")
        self.depth += 1
        yield
        self.depth -= 1
        self.emit("}")

    def sometimes(self, probability, condition):
        """A block that may be guarded by what the function `condition` returns."""
        if self.chance(probability):
            return self.block(f"if ({condition()})")
        return contextlib.nullcontext()
