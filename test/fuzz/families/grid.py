"""Sweeps with row pointers, run-time directions, colours and wrapped neighbours."""

import contextlib

from .arithmetic import plus
from .grids import Counter, Grids
from .kernel import Array, Scalar


class Grid(Grids):
    SHARE = 0.4

    def __init__(self, seed):
        super().__init__(seed)
        rank = self.pick([2, 2, 2, 2, 3])
        self.largest = 45 if rank == 2 else 16
        self.storage = self.pick(["tables"] * 3 + ["carved"] * 2 + ["plain"] * 3)
        self.order = self.pick(["plain"] * 3 + ["directed", "coloured"] * 2)
        borders = ["halo"] * 3 + ["periodic", "periodic", "masked", "clamped"]
        if self.storage == self.order == "plain":
            borders = borders[3:]
        self.border = self.pick(borders + ["clamped"])
        self.reach = self.pick([1, 1, 1, 1, 2])
        self.halo = self.reach * (self.border == "halo")
        self.noise = self.pick([0] * 7 + [0.05])
        self.twists = self.pick([0] * 5 + [0.15])
        if self.storage != "plain":
            self.layout, self.flat, self.strict = "packed", True, True
            self.statics = False
        self.colour = self.turn = None  # Counters of loops around the sweep.
        self.colours = self.pick([2, 2, 2, 3])

        sizes = self.sizes(rank)
        if self.storage == "carved":
            a, b = self.carved(sizes)
        else:
            make = self.table if self.storage == "tables" else self.grid
            a, b = make(*sizes, name="a"), make(*sizes, name="b")
        pairs = [[(a, a)]] * 4 + [[(a, b)]] * 3 + [[(a, b), (b, a)]]
        with self.repeats():
            for target, source in self.pick(pairs):
                self.sweep(target, source, b)

    def size(self):
        """A mask keeps a subscript in range even if the size is no power of two."""
        if self.border != "masked":
            return super().size()
        most = self.largest.bit_length() - 1
        value = f"unkind(4) ? draw(1, {self.largest}) : 1 << draw_size(0, {most})"
        return self.scalar(self.size_type, self.fresh("n"), value)

    # Storage. A view is an array that is reached through another.

    def view(self, name, text, sizes, pitches=None):
        """Without pitches, it has a subscript for each dimension."""
        view = Array(self.kind, name, text, {})
        view.sizes, view.pitches = sizes, pitches
        return view

    def at(self, array, *counters):
        flat, self.flat = self.flat, self.flat and array.pitches is not None
        element = super().at(array, *counters)
        self.flat = flat
        return element

    def table(self, *sizes, name):
        """Pointers to rows, and in three dimensions pointers to those."""
        *outer, width = sizes
        count = " * ".join(size.name for size in outer)
        pitch = f"({plus(width.name, self.padding)})"
        store = self.array(self.kind, f"({count} + 1) * {pitch}", pitch=pitch)
        name, most = self.fresh(name), self.largest ** len(outer)
        kind, rows = f"{self.kind} *", f"{name}_rows" if outer[1:] else name
        self.draws += [f"{kind}{rows}[{most}];", f"long {name}_starts[{most}];"]
        start = f"({kind})({self.entry(store)})->base + {name}_starts[r]"
        self.preparations += [
            f"draw_rows({name}_starts, {count}, {pitch});",
            f"for (long r = 0; r < {count}; r++) {rows}[r] = {start};",
        ]
        if outer[1:]:
            kind += "*"
            self.draws.append(f"{kind}{name}[{self.largest}];")
            plane = f"{name}[r] = {rows} + r * {outer[1].name};"
            self.preparations.append(f"for (long r = 0; r < {outer[0].name}; r++)")
            self.preparations.append(f"  {plane}")
        kind += self.pick(["*", "*", "*", "const *", "*restrict"])
        self.scalars.append(Scalar(kind, name, self.spelling(name)))
        return self.view(name, self.spelling(name), sizes)

    def carved(self, sizes):
        """Two grids in one block: one after the other, or with rows side by side."""
        beside = self.chance(0.25)
        pitches = [self.pitch(size) for size in sizes[1:]]
        factors = pitches[-1:] if beside else [(sizes[0].text, sizes[0].name), *pitches]
        inside, outside = (" * ".join(texts) for texts in zip(*factors))
        volume = " * ".join([sizes[0].name] + [name for _, name in pitches])
        store = self.array(self.kind, f"3 * {volume}", name="store")
        if self.chance(0.4):
            less = f"draw(0, 1) ? draw(1, 3) : draw(0, {outside})"
            value = f"{outside} - (unkind(3) ? ({less}) : 0)"
            self.draws.append(f"long offset = {value};")
            inside = self.scalar(self.size_type, self.fresh("off"), "MAX(offset, 0)")
        pitches = [text for text, _ in pitches]
        if beside:
            pitches[-1] = f"(2 * {pitches[-1]})"
        views = []
        for name, start in zip("ab", self.shuffled([store, f"{store} + {inside}"])):
            self.emit(f"{self.kind} *{name} = {start};")
            views.append(self.view(name, name, sizes, pitches))
        return views

    def hoisted(self, array, counters):
        """The row of a table, whose pointer is loaded before the inner loop."""
        name = self.fresh("row")
        subscripts = "".join(f"[{counter}]" for counter in counters)
        self.emit(f"{self.kind} *{name} = {array}{subscripts};")
        return self.view(name, name, array.sizes[-1:])

    # Loops.

    @contextlib.contextmanager
    def repeats(self):
        with contextlib.ExitStack() as stack:
            if self.chance(0.25):
                stack.enter_context(self.time_loop(1))
                self.turn = "t"
            if self.order == "coloured" and self.chance(0.5):
                self.colour = c = self.fresh("colour")
                head = f"for (i32 {c} = 0; {c} < {self.colours}; {c}++)"
                stack.enter_context(self.block(head))
            yield

    @contextlib.contextmanager
    def counted(self, i, size, head):
        with self.block(f"for ({self.counter} {i} = {head})"):
            self.counters.append(Counter(i, size, self.halo, self.halo))
            with self.interrupted(0.02, i, size):
                yield self.counters[-1]
            self.counters.pop()

    def direction(self, size):
        """The first value, the end and the step of a loop that ends with `!=`."""
        kind, halo = self.counter, self.halo
        first, end, step = map(self.fresh, ["first", "end", "step"])
        if self.chance(0.35):
            turning = self.turn and self.chance(0.7)
            up = "t % 2" if turning else self.scalar("i32", f"{step}_up", "draw(0, 1)")
            count = f"({size} > {2 * halo} ? {plus(size, -2 * halo)} : 0)"
            self.emit(f"{kind} {step} = {up} ? 1 : -1;")
            self.emit(f"{kind} {first} = {up} ? {halo} : {plus(size, -halo - 1)};")
            self.emit(f"{kind} {end} = {first} + {step} * {count};")
            return first, end, step
        trips = f"(MAX({size.name} - {2 * halo}, 0) + labs({step}) - 1) / labs({step})"
        values = {
            step: "(draw(0, 1) ? 1 : -1) * (1 + unkind(5))",
            first: f"{step} > 0 ? {halo} : {size.name} - {halo + 1}",
            end: f"{first} + {step} * ({trips})",
        }
        step, first, end = (self.scalar(kind, *pair) for pair in values.items())
        return first, end, step

    def directed(self, size, first, end, step):
        i = self.fresh("ijk"[len(self.counters)])
        return self.counted(i, size, f"{first}; {i} != {end}; {i} += {step}")

    def remainder(self, counters, colour):
        total = " + ".join(map(str, [*counters, colour]))
        if self.colours == 2 and self.chance(0.5):
            return f"(({total}) & 1)"
        return f"({total}) % {self.colours}"

    @contextlib.contextmanager
    def coloured(self, size):
        """An inner loop over the points of one colour."""
        first, colour = self.halo, self.colour
        if not colour:
            value = f"draw(0, {self.colours - 1})"
            if self.signed and self.chance(0.25):
                # A negative remainder moves the start to the left.
                first += self.colours - 1
                value = f"unkind(3) ? -draw(1, {self.largest}) : {value}"
            colour = self.scalar("i32", self.fresh("colour"), value)
        if self.chance(0.15):
            with self.loop(size, (self.halo, self.halo)) as j:
                with self.block(f"if ({self.remainder(self.counters, colour)} == 0)"):
                    yield j
            return
        j = self.fresh("ijk"[len(self.counters)])
        test = f"{plus(j, self.halo)} < {size}"
        if self.signed:
            test = f"{j} < {plus(size, -self.halo)}"
        start = plus(self.remainder(self.counters, colour), first)
        with self.counted(j, size, f"{start}; {test}; {j} += {self.colours}") as j:
            yield j

    # Stencils.

    def beside(self, i, offset):
        """The subscript `i + offset`, kept in range."""
        n, moved, far = i.size, plus(i, offset), abs(offset)
        if not offset or self.border == "halo":
            return self.nudged(i, offset)
        if self.border == "masked":
            forms = [f"({moved}) & ({n} - 1)"]
        elif self.border == "periodic":
            forms = [f"({moved} + {n}) % {n}" if offset < 0 else f"({moved}) % {n}"] * 2
            if offset == 1:
                forms.append(f"{i} == {n} - 1 ? 0 : {moved}")
                forms.append(f"{moved} < {n} ? {moved} : 0")
            elif offset == -1:
                forms.append(f"{i} == 0 ? {n} - 1 : {moved}")
                forms.append(f"({i} > 0 ? {i} : {n}) - 1")
        elif offset > 0:
            forms = [f"MIN({moved}, {n} - 1)"] * 2 + [f"{moved} < {n} ? {moved} : {i}"]
        else:
            forms = [f"MAX({moved}, 0)" if self.signed else f"MAX({i}, {far}) - {far}"]
            forms = forms * 2 + [f"{i} >= {far} ? {moved} : 0"]
        return Counter(f"({self.pick(forms)})", n)

    def stencil(self, rank):
        """The offsets of the points that are read."""
        star = [
            tuple(offset * (axis == moved) for axis in range(rank))
            for moved in range(rank)
            for offset in sorted({-self.reach, -1, 1, self.reach})
        ]
        points = self.shuffled(star)[:self.pick([1, 2, 3, 4, 4, 6])]
        if self.chance(0.25):
            points.append(tuple(self.pick([-1, 1]) for _ in range(rank)))
        return points

    def sweep(self, target, source, other):
        sizes, halo = target.sizes, (self.halo, self.halo)
        directions = [
            self.direction(size) if self.order == "directed" and self.chance(0.8) else 0
            for size in sizes
        ]

        def loop(axis):
            if directions[axis]:
                return self.directed(sizes[axis], *directions[axis])
            if self.order == "coloured" and axis == len(sizes) - 1:
                return self.coloured(sizes[axis])
            return self.loop(sizes[axis], halo)

        with contextlib.ExitStack() as stack:
            outer = [stack.enter_context(loop(axis)) for axis in range(len(sizes) - 1)]
            hoist, places = self.storage == "tables" and self.chance(0.35), []
            for *offsets, last in self.stencil(len(sizes)):
                rest = list(map(self.beside, outer, offsets))
                row = (self.hoisted(source, rest), []) if hoist else (source, rest)
                places.append((*row, last))
            j = stack.enter_context(loop(len(outer)))
            operands = [
                self.at(array, *rest, self.beside(j, last))
                for array, rest, last in places
            ]
            if directions[-1] and self.halo > 1:
                # Upwind: the point that the sweep has just left.
                behind = Counter(f"({j} - {directions[-1][2]})", j.size)
                operands.append(self.at(source, *outer, behind))
            elif directions[0] and self.halo and self.chance(0.5):
                behind = f"({outer[0]} - ({directions[0][2]} == 1 ? 1 : -1))"
                behind = Counter(behind, sizes[0])
                operands.append(self.at(source, behind, *outer[1:], j))
            if self.chance(0.5):
                operands.append(self.at(self.pick([target, other]), *outer, j))
            with self.sometimes(0.08, lambda: self.value_test(operands[0])):
                self.emit(f"{self.at(target, *outer, j)} = {self.blend(*operands)};")
