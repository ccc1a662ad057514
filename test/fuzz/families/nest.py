"""Affine nests of depth 2 to 4: sweeps, work arrays, classics and free forms."""

import contextlib

from .nest_classics import Classics


class Nest(Classics):
    def __init__(self, seed):
        super().__init__(seed)
        self.weighted(
            (9, lambda: self.sweeps(2)),
            (3, lambda: self.sweeps(3)),
            (3, self.work_array),
            (3, self.free_form),
            (3, self.matrix_product),
            (1.5, self.matrix_vector),
            (1.5, self.elimination),
            (1.5, self.factorization),
            (1, self.triangular_solve),
            (1, self.edit_distance),
            (1, self.shortest_paths),
        )

    # Stencils.

    def sweeps(self, rank):
        self.largest = 45 if rank == 2 else 20
        sizes = self.sizes(rank)
        a, b = self.grid(*sizes), self.grid(*sizes, name="b")
        pairs = [[(a, a)]] * 5 + [[(a, b)]] * 2 + [[(a, b), (b, a)], [(a, a), (a, a)]]
        with self.time_loop(0.3):
            for target, source in self.pick(pairs):
                self.sweep(target, source, b)

    def neighbour(self, array, counters, reach):
        """An element nearby, which may be behind a test for the boundary."""
        if self.chance(0.06) and len(set(array.sizes)) == 1:
            counters = self.shuffled(counters)
        axis = self.random.randrange(len(counters))
        i, counters = counters[axis], list(counters)
        if not self.chance(0.7 if self.strict and not i.before else 0.05):
            return self.near(array, *counters, reach=reach)
        if self.chance(0.6):
            test, counters[axis] = f"{i} > 0", i._replace(before=1).moved(-1)
        else:
            test, counters[axis] = f"{i} + 1 < {i.size}", i._replace(after=1).moved(1)
        return f"({test} ? {self.at(array, *counters)} : {self.number()})"

    def sweep(self, target, source, other):
        reach = self.pick([1, 1, 1, 2])
        halo = self.pick([(reach, reach)] * 4 + [(reach, 0), (0, 0)])
        axes = list(range(len(target.sizes)))
        *outer, inner = self.shuffled(axes) if self.chance(0.2) else axes
        size, imperfect = target.sizes[inner], self.pick([0, 0, 0.5])
        sizes = [target.sizes[axis] for axis in outer]
        with self.loops(sizes, halo) as counters:

            def place(counter):
                found = dict(zip(outer + [inner], counters + [counter]))
                return [found[axis] for axis in axes]

            def aside():
                """A statement or a loop beside the main one."""
                alone = contextlib.nullcontext(self.edge(size))
                with self.loop(size, halo) if self.chance(0.4) else alone as j:
                    array = self.pick([target, target, other])
                    operands = [self.near(target, *place(j)), *extras]
                    self.emit(f"{self.at(array, *place(j))} = {self.blend(*operands)};")

            extras, carried = [], None
            if self.chance(imperfect):
                aside()
            if self.chance(imperfect):
                extras.append(self.variable(self.near(target, *place(self.edge(size)))))
            if self.chance(0.1 + imperfect / 2):
                first = self.near(source, *place(self.edge(size)))
                carried = self.variable(self.pick([first, self.number()]), "carried")
                extras.append(carried)
            with self.loop(size, halo) as j:
                self.point(target, source, other, place(j), reach, extras, carried)
            if self.chance(imperfect):
                aside()

    def point(self, target, source, other, counters, reach, extras, carried):
        count = self.pick([1, 2, 2, 3, 4, 5])
        operands = [self.neighbour(source, counters, reach) for _ in range(count)]
        if self.chance(0.5):
            operands.append(self.at(self.pick([target, other]), *counters))
        own = self.at(target, *counters)
        tests = [self.counter_test] * 2 + [lambda: self.value_test(operands[0])]
        with self.sometimes(0.15, self.pick(tests)):
            value = self.variable(self.blend(*operands, *extras))
            if carried:
                self.emit(f"{carried} = {self.pick([value, value, own])};")
            self.emit(f"{own} = {value};")
            if self.chance(0.12):
                second = self.near(self.pick([target, other]), *counters)
                self.emit(f"{second} = {self.blend(value)};")

    # Work arrays.

    def work_array(self):
        """Each outer iteration fills a row of work and then uses it, or nearly."""
        deep = self.chance(0.25)
        self.largest = 20 if deep else 45
        *outer, m = sizes = self.sizes(3 if deep else 2)
        a, b = self.grid(*sizes), self.grid(*sizes, name="b")
        home = self.pick(["argument", "argument", "function", "body", "body"])
        work = self.grid(m, name="work") if home == "argument" else None
        flawed = self.chance(0.3)
        # Where not every element need be written first, it has a value to start with.
        local = f"{self.kind} work[{self.largest}]"
        careful = not flawed and home != "argument"
        if not careful:
            local += " = {0}"
        twists, self.twists = self.twists, 0 if careful else self.twists

        def slot(j):
            if work:
                return self.at(work, j)
            return f"work[{j}]"

        if home == "function":
            self.emit(f"{local};")
            if not careful:
                self.observe(self.kind, "work[2]")
        with self.loops(outer) as rest:
            if home == "body":
                self.emit(f"{local};")
            flaw = self.pick(["short", "guard", "old", "slant"]) if flawed else None
            halo = self.pick([(1, 0), (0, 1)]) if flaw == "short" else (0, 0)
            bounds = self.slanted(m) if flaw == "slant" else {}
            with self.loop(m, halo, **bounds) as j:
                own = self.at(a, *rest, j)
                tests = [self.counter_test, lambda: self.value_test(own)]
                with self.sometimes(flaw == "guard", self.pick(tests)):
                    operands = [own] + [slot(j)] * (flaw == "old")
                    self.emit(f"{slot(j)} = {self.blend(*operands)};")
                    if self.chance(0.3):
                        with self.loop(m) as k:
                            term = self.small_product(self.at(a, *rest, k), own)
                            self.add_to(slot(j), term)
            self.twists = twists
            if self.chance(0.3):
                with self.loop(m, (1, 0)) as j:
                    self.emit(f"{slot(j)} = {self.blend(slot(j), slot(j.moved(-1)))};")
            reach = self.pick([0, 0, 1])
            with self.loop(m, (reach, reach), down=self.chance(0.3)) as j:
                used = [j.moved(-reach), self.pick([j.moved(reach), j.mirrored()])]
                target = self.at(self.pick([a, b]), *rest, j)
                self.emit(f"{target} = {self.blend(*map(slot, used))};")

    # Free forms.

    def free_form(self):
        depth = self.pick([2, 2, 3, 3, 4])
        self.largest = {2: 45, 3: 24, 4: 12}[depth]
        sizes = self.sizes(depth, square=0.6)
        ranks = [self.pick([2, min(depth, 3)]) for _ in range(2)] + [self.pick([1, 2])]
        arrays = [self.grid(*sizes[:1], *sizes[depth + 1 - rank:]) for rank in ranks]
        arrays.append(self.grid(sizes[-1]))
        total = self.variable(0, "total")
        self.observe(self.kind, total)
        self.free_loop(sizes, arrays, [], total)

    def free_loop(self, sizes, arrays, scalars, total):
        scalars = list(scalars)

        def statement():
            operands = [self.anywhere(self.pick(arrays)) for _ in range(2)]
            operands += scalars[-1:]
            value, own = self.blend(*operands), self.anywhere(self.pick(arrays[:2]))
            if self.chance(0.2):
                scalars.append(self.variable(value))
                return
            forms = [f"{own} = {self.blend(own, *operands)};"] * 9
            forms += [f"{own} = {value};"] * 6
            forms += [f"{scalar} = {value};" for scalar in scalars[-1:] * 4]
            forms += [f"{total} = {value};", f"{total} = MAX({total}, {operands[0]});"]
            with self.sometimes(0.15, self.counter_test):
                self.emit(self.pick(forms))

        with self.loop(sizes[0], self.pick([(0, 0), (0, 0), (1, 1)])):
            if len(sizes) == 1 or self.chance(0.35):
                statement()
            for _ in range(self.pick([1, 1, 1, 2]) if sizes[1:] else 0):
                self.free_loop(sizes[1:], arrays, scalars, total)
            if self.chance(0.35):
                statement()
            if len(sizes) == 1:
                own = self.anywhere(arrays[0])
                self.emit(f"{own} = {self.blend(own, *scalars[-2:])};")
