"""Nested loops, and arrays of several dimensions with affine subscripts.

Each counter knows how far it stays from both ends of its size. In a strict nest
no subscript leaves its dimension, as C requires of arrays of arrays and as
unsigned counters need. Otherwise a subscript may reach into the next row.
"""

import contextlib
from typing import NamedTuple

from .arithmetic import plus
from .interruptions import Interruptions
from .kernel import Scalar

KINDS = ["f64"] * 6 + ["f32", "f32", "i32", "i32", "u32"]
LAYOUTS = ["pitch"] * 4 + ["packed"] * 3 + ["vla", "vla", "fixed"]
REACH = 2  # The greatest offset in a subscript.


class Counter(NamedTuple):
    """An expression whose value lies in [before, size - 1 - after]."""

    text: str
    size: Scalar
    before: int = 0
    after: int = 0

    def __str__(self):
        return self.text

    def moved(self, offset):
        text = f"({plus(self.text, offset)})" if offset else self.text
        return Counter(text, self.size, self.before + offset, self.after - offset)

    def mirrored(self):
        text = f"({self.size} - 1 - {self})"
        return Counter(text, self.size, self.after, self.before)


class Grids(Interruptions):
    def __init__(self, seed):
        super().__init__(seed, KINDS)
        self.layout = self.pick(LAYOUTS)
        self.flat = self.layout in ("pitch", "packed")
        self.in_struct &= self.layout != "vla"
        self.statics = self.layout == "fixed" and self.chance(0.4)
        self.counter = self.pick(["i32"] * 5 + ["i64", "i64", "u32", "u64"])
        self.size_type = self.pick([self.counter, self.counter, "i32"])
        self.signed = self.counter[0] == "i"
        self.strict = not (self.flat and self.signed and self.chance(0.35))
        self.padding = self.pick([0, 0, 2, 1])
        self.noise = self.pick([0, 0, 0, 0.05, 0.2])  # The share of odd subscripts.
        self.twists = self.pick([0, 0, 0.15, 0.4])  # The share of odd loops.
        self.largest = 45
        self.pitches = {}
        self.counters = []  # Those in scope.

    def sizes(self, count, square=0.4):
        """Sizes for `count` dimensions, which may all be one."""
        if count > 1 and self.chance(square):
            return self.sizes(1) * count
        return [self.size() for _ in range(count)]

    def size(self):
        if self.layout == "fixed" and self.chance(0.3):
            text = str(self.largest - self.pick([0, 1, 5]))
            return Scalar("i32", text, text)
        # C has no arrays of size 0.
        value = f"draw_size({int(self.layout == 'vla')}, {self.largest})"
        return self.scalar(self.size_type, self.fresh("n"), value)

    # Arrays.

    def pitch(self, size):
        """The length of a row of `size` elements, in the kernel and in the caller."""
        if self.layout == "fixed":
            return (str(self.largest + self.padding),) * 2
        if self.layout != "pitch":
            return tuple(f"({plus(n, self.padding)})" for n in (size.text, size.name))
        if size.name not in self.pitches or self.chance(0.3):
            value = f"draw_pitch({size.name}, {int(self.signed)})"
            name = self.fresh("ld")
            self.pitches[size.name] = self.scalar(self.size_type, name, value)
        return self.pitches[size.name].text, self.pitches[size.name].name

    def grid(self, *sizes, name="a"):
        pitches = [self.pitch(size) for size in sizes[1:]]
        # The range of the flat subscript, dimension by dimension.
        slack = 0 if self.strict else REACH
        low, high, used = -slack, f"{sizes[0].name} + {slack}", sizes[0].name
        for size, (_, pitch) in zip(sizes[1:], pitches):
            ends = f"({low}) * {pitch}, ({high}) * {pitch}"
            low, high = self.fresh("low"), self.fresh("high")
            self.draws.append(f"long {low} = MIN({ends}) - {slack};")
            self.draws.append(f"long {high} = MAX({ends}) + {size.name} + {slack};")
            used = f"({used} - 1) * {pitch} + {size.name}"
        row = pitches[-1][1] if pitches else 1
        array = self.array(self.kind, high, name=name, low=low, used=used, pitch=row)
        array.sizes, array.pitches = sizes, [text for text, _ in pitches]
        if not self.flat:
            array.inner = "".join(f"[{pitch}]" for pitch in array.pitches)
        if self.statics:
            self.make_static(array, self.largest)
            elements = f"sizeof {array.name} / sizeof({self.kind})"
            array.fields.update(low=0, high=f"{elements} - 1")
        return array

    def nudged(self, counter, offset):
        if self.strict:
            offset = max(-counter.before, min(offset, counter.after))
        else:
            offset = max(-counter.before - REACH, min(offset, counter.after + REACH))
        return counter.moved(offset)

    def disturbed(self, counter):
        """Another subscript for the same dimension."""
        alike = [other for other in self.counters if other.size is counter.size]
        return self.weighted(
            (4, lambda: self.nudged(counter, self.pick([-2, -1, -1, 1, 1, 2]))),
            (3, lambda: self.pick(alike or [counter])),
            # Outside a loop over it, a dimension may be empty, with no last element.
            (1, counter.mirrored if alike else lambda: counter),
            (1, lambda: self.edge(counter.size)),
        )

    def edge(self, size):
        """Where the size is 0, a flat or fixed array still has an element 0."""
        inside = any(counter.size is size for counter in self.counters)
        first = Counter("0", size)
        return Counter(f"({size} - 1)", size) if inside and self.chance(0.5) else first

    def at(self, array, *counters):
        assert [counter.size for counter in counters] == list(array.sizes)
        counters = [
            self.disturbed(counter) if self.chance(self.noise) else counter
            for counter in counters
        ]
        if not self.flat:
            return array.text + "".join(f"[{counter}]" for counter in counters)
        subscript = counters[0].text
        for number, (pitch, counter) in enumerate(zip(array.pitches, counters[1:])):
            outer = f"({subscript})" if number else subscript
            subscript = f"{outer} * {pitch} + {counter}"
        return array[subscript]

    def near(self, array, *counters, reach=1):
        offsets = [self.random.randint(-reach, reach) for _ in counters]
        if self.chance(0.5):
            kept = self.random.randrange(len(offsets))
            offsets = [0] * len(offsets)
            offsets[kept] = self.pick([-reach, -1, 1, reach])
        return self.at(array, *map(self.nudged, counters, offsets))

    def anywhere(self, array):
        """An element by any counters that fit."""
        counters = []
        for size in array.sizes:
            alike = [counter for counter in self.counters if counter.size is size]
            unused = [counter for counter in alike if counter not in counters]
            counters.append(self.pick(unused or alike or [self.edge(size)]))
        return self.at(array, *counters)

    # Loops.

    def slanted(self, size):
        """Bounds that depend on an outer counter, as arguments for `loop`."""
        outer = self.pick(self.counters)
        bounds = [{"start": plus(outer, self.pick([0, 1]))}]
        if outer.size is size:
            bounds += [{"stop": outer}, {"stop": outer.moved(1)}]
            bounds.append({"stop": outer.mirrored()})
        if self.signed:
            reach = self.pick([1, 3, 9])
            stop = Counter(f"MIN({outer} + {reach}, {size})", size, 0, -1)
            bounds.append({"stop": stop})
            bounds.append({"start": f"MAX({outer} - {reach}, 0)", "stop": stop})
        return self.pick(bounds)

    @contextlib.contextmanager
    def loop(self, size, halo=(0, 0), start=None, stop=None, down=False):
        """A loop within [halo[0], size - halo[1]).

        The text `start` is not negative. The Counter `stop` is excluded.
        """
        if self.counters and not (start or stop) and self.chance(self.twists):
            bounds = self.slanted(size)
            start, stop = bounds.get("start"), bounds.get("stop")
        before, after = halo
        i, kind = self.fresh("ijklmm"[min(len(self.counters), 5)]), self.counter
        first = plus(start, before) if start else before
        end = stop or size
        margin = after + (stop.after + 1 if stop else 0)
        down ^= self.chance(self.twists / 2)
        step = 2 if self.chance(self.twists / 3) else 1
        advance = f"{i} += 2" if step == 2 else f"{i}++"
        if down and self.signed:
            head = f"{plus(end, -after - 1)}; {i} >= {first}; {i} -= {step}"
        elif down:
            top = f"{end} > {after} ? {end} - {after} : 0" if after else end
            head = f"{top}; {i}-- > {first};"
        elif not self.signed:
            head = f"{first}; {plus(i, after)} < {end}; {advance}"
        elif self.chance(0.15):
            head = f"{first}; {i} <= {plus(end, -after - 1)}; {advance}"
        else:
            head = f"{first}; {i} < {plus(end, -after)}; {advance}"
        with self.block(f"for ({kind} {i} = {head})"):
            self.counters.append(Counter(i, size, before, margin))
            # An inner loop that stopped early could leave a work array unset.
            with self.interrupted(0.03, i, size, len(self.counters) == 1):
                yield self.counters[-1]
            self.counters.pop()

    @contextlib.contextmanager
    def loops(self, sizes, halo=(0, 0), order=None):
        """A perfect nest. Gives the counters in the order of `sizes`."""
        counters = [None] * len(sizes)
        with contextlib.ExitStack() as stack:
            for axis in order or range(len(sizes)):
                counters[axis] = stack.enter_context(self.loop(sizes[axis], halo))
            yield counters

    def time_loop(self, probability):
        if not self.chance(probability):
            return contextlib.nullcontext()
        steps = self.scalar("i32", self.fresh("steps"), "draw_size(0, 4)")
        return self.block(f"for (i32 t = 0; t < {steps}; t++)")

    def counter_test(self):
        i, j = self.pick(self.counters), self.counters[-1]
        tests = [f"{i} > {i.before}", f"{i} + {i.after + 1} < {i.size}", f"{i} != 3"]
        tests.append(f"{i} == {i.before}")
        if i != j:
            tests += [f"{i} {relation} {j}" for relation in ["==", "!=", "!=", "<"]]
            tests.append(f"({i} + {j}) % 2 == 0")
        return self.pick(tests)
