"""Outer loops whose iterations use work arrays, temporaries and helpers."""

import contextlib

from .grids import Counter, Grids
from .kernel import NOINLINE, Array, Scalar

HOMES = ["argument"] * 3 + ["global", "global", "local", "local", "member", "member"]


class Workspace(Grids):
    SHARE = 0.4
    BATCH = 25

    def __init__(self, seed):
        super().__init__(seed)
        self.noise = self.pick([0] * 7 + [0.05])
        self.twists = self.pick([0] * 5 + [0.15])
        self.quiet = False  # Whether loops must run to their end.
        self.functions = []  # The lines of the helpers.
        self.epilogue, self.afterwards = [], []  # In the kernel, and in its caller.
        form = self.weighted(
            (4, lambda: self.ranges),
            (2, lambda: self.guarded_fill),
            (1.5, lambda: self.impostor),
            (3.5, lambda: self.irregular),
            (3.5, lambda: self.temporary),
            (4, lambda: self.helpers),
            (3, lambda: self.tallies),
            (2, lambda: self.extremum_with_position),
            (1.5, lambda: self.last_value),
        )
        if form == self.tallies and not self.real:
            self.kind, self.real = "f64", True
        self.n, self.m = self.sizes(2, square=0.2)
        self.a, self.b = self.grid(self.n, self.m), self.grid(self.n, self.m, name="b")
        form()
        for line in self.epilogue:
            self.emit(line)

    def declarations(self):
        return super().declarations() + self.functions

    def invocations(self):
        return super().invocations() + self.afterwards

    def interrupted(self, probability, *rest):
        return super().interrupted(0 if self.quiet else probability / 2, *rest)

    @contextlib.contextmanager
    def exactly(self):
        """Within this, loops and subscripts are just as they are asked for."""
        saved = self.noise, self.twists, self.quiet
        self.noise, self.twists, self.quiet = 0, 0, True
        yield
        self.noise, self.twists, self.quiet = saved

    # Storage.

    def unique(self, prefix):
        """A name for the file's scope."""
        return f"{self.fresh(prefix)}_{self.seed}"

    def vector(self, text, size):
        """A row that the caller does not place."""
        array = Array(self.kind, text, text, {})
        array.sizes, array.pitches = [size], []
        return array

    def contents(self, text):
        """A statement that observes all of a work array."""
        note = self.observation(self.kind, f"{text}[e]")
        return f"for (int e = 0; e < {self.largest}; e++) {note}"

    def global_scalar(self, kind, prefix):
        name = self.unique(prefix)
        self.types.append(f"{self.pick(['static ', ''])}{kind} {name};")
        self.afterwards.append(self.observation(kind, name))
        return name

    def work(self, homes=HOMES):
        """An array of `m` elements. All have values, and all are observed."""
        home = self.pick(homes)
        if home == "argument":
            return self.grid(self.m, name="work")
        text = name = self.unique("work")
        definition, member = f"{self.kind} {name}[{self.largest}]", ""
        if home == "member":
            fields = f"i32 tag; {self.kind} row[{self.largest}]; i32 end;"
            self.types.append(f"struct {name} {{ {fields} }};")
            definition, member = f"struct {name} {name}", ".row"
            home = self.pick(["global", "local", "pointer", "pointer"])
            text = name + member
        if home == "local":
            self.emit(f"{definition} = {{0}};")
            self.epilogue.append(self.contents(text))
            return self.vector(text, self.m)
        self.types.append(f"{self.pick(['static ', ''])}{definition};")
        self.afterwards.append(self.contents(text))
        if home == "pointer":
            kind, pointer = f"struct {name} *", self.fresh("space")
            self.draws.append(f"{kind}{pointer} = &{name};")
            self.scalars.append(Scalar(kind, pointer, self.spelling(pointer)))
            text = f"{self.spelling(pointer)}->row"
        return self.vector(text, self.m)

    def row(self, array, i):
        with self.exactly():
            return f"&{self.at(array, i, Counter('0', self.m))}"

    # Parts of an iteration.

    @contextlib.contextmanager
    def rows(self):
        """The outer loop. Some have a call behind a test that does not change."""
        with self.loop(self.n) as i:
            place = self.pick(["start", "end"] + [None] * 12)
            if place == "start":
                self.guarded_call(i)
            yield i
            if place == "end":
                self.guarded_call(i)

    def guarded_call(self, i):
        if self.chance(0.3):
            flag = self.global_scalar("i32", "verbose")
            self.preparations.append(f"{flag} = 2 * unkind(3);")
        else:
            flag = self.scalar("i32", self.fresh("verbose"), "2 * unkind(3)")
        test = self.pick([f"{flag}", f"{flag} > 1", f"{flag} && {i} % 8 == 0"])
        element = self.at(self.b, i, self.edge(self.m))
        call = self.pick([f"note({i});", self.observation(self.kind, element)])
        self.emit(f"if ({test}) {call}")

    def fill(self, work, i, **bounds):
        with self.loop(self.m, **bounds) as j:
            self.emit(f"{self.at(work, j)} = {self.blend(self.at(self.a, i, j))};")

    def use(self, work, i, reach=0, **bounds):
        """Makes a row of results from the work array."""
        target = self.pick([self.a, self.b, self.b])
        total = self.variable(0, "sum") if self.chance(0.3) else None
        with self.loop(self.m, (reach, reach), **bounds) as j:
            used = [j.moved(-reach), j.moved(reach)] if reach else [j]
            if not bounds and self.chance(0.5):
                used.append(j.mirrored())
            operands = [self.at(work, k) for k in used]
            if total:
                self.add_to(total, self.blend(*operands))
                operands.append(total)
            self.emit(f"{self.at(target, i, j)} = {self.blend(*operands)};")

    def bound(self, prefix, value):
        """A parameter in [0, m], as the end of a loop."""
        name = self.fresh(prefix)
        self.draws.append(f"long {name}_drawn = {value};")
        value = f"MAX(0, MIN({name}_drawn, {self.m.name}))"
        return Counter(self.scalar(self.size_type, name, value).text, self.m, 0, -1)

    # Work arrays.

    def ranges(self):
        """On some calls, the range that is read leaves the one that is filled."""
        work, m, reach = self.work(), self.m.name, self.pick([0, 0, 1])
        slip = "(unkind(4) ? draw(1, 2) : 0)"
        self.draws.append(f"long from = draw(0, 3), to = {m} - draw(0, 3);")
        filled, read = {}, {}
        ends = self.pick(["stop", "stop", "start", "start stop"])
        if "start" in ends:
            filled["start"] = self.bound("lo", f"from + {slip}").text
            read["start"] = self.bound("lo", "from + draw(0, 1)").text
        if "stop" in ends:
            filled["stop"] = self.bound("hi", f"to - {slip}")
            read["stop"] = self.bound("hi", "to - draw(0, 1)")
        second = self.work() if self.chance(0.25) else None
        with self.rows() as i:
            self.fill(work, i, **filled)
            if second:
                with self.loop(self.m, **filled) as j:
                    self.emit(f"{self.at(second, j)} = {self.blend(self.at(work, j))};")
            self.use(second or work, i, reach, **read)

    def guarded_fill(self):
        """The data decide which iterations fill the array, or which elements."""
        work, a, m = self.work(), self.a, self.m
        form = self.pick(["both", "both", "fill", "element", "either", "refill"])
        with self.rows() as i:
            test = f"if ({self.value_test(self.at(a, i, self.edge(m)))})"
            if form in ("element", "either"):
                with self.loop(m) as j:
                    own, slot = self.at(a, i, j), self.at(work, j)
                    self.emit(f"if ({self.value_test(own)})")
                    self.emit(f"  {slot} = {self.blend(own)};")
                    if form == "either":
                        self.emit(f"else {slot} = {self.blend(self.at(self.b, i, j))};")
            else:
                if form == "refill":
                    self.fill(work, i)
                with self.block(test):
                    self.fill(work, i)
                    if form == "both":
                        self.use(work, i)
            if form != "both":
                self.use(work, i)

    def impostor(self):
        """An array that looks private, but through which something may flow."""
        work, m = self.work(), self.m
        flaw = self.pick(["short", "early", "once", "shrinks", "grows", "stride"])
        with self.rows() as i:
            if flaw == "short":
                self.fill(work, i, halo=self.pick([(1, 0), (0, 1)]))
            elif flaw == "early":
                old = self.variable(self.at(work, self.edge(m)))
                with self.loop(m) as j:
                    value = self.blend(self.at(self.a, i, j), old)
                    self.emit(f"{self.at(work, j)} = {value};")
            elif flaw == "once":
                with self.block(f"if ({i} {self.pick(['== 0', '% 4 == 0', '!= 9'])})"):
                    self.fill(work, i)
            elif flaw == "stride":
                step = self.scalar("i32", self.fresh("step"), "1 + unkind(3)")
                with self.block(f"for ({self.counter} j = 0; j < {m}; j += {step})"):
                    j = Counter("j", m)
                    self.emit(f"{self.at(work, j)} = {self.at(self.a, i, j)};")
            else:
                # The last iteration does not write all that the others do.
                length = f"{self.n} - {i}" if flaw == "shrinks" else f"{i} % 7 + 1"
                stop = Counter(f"MIN({length}, {m})", m, 0, -1)
                self.fill(work, i, stop=stop)
                if self.chance(0.7):
                    return self.use(work, i, stop=stop)
            self.use(work, i)

    # Subscripts that are not affine.

    def permutation(self):
        m = self.m.name
        kind = self.pick(["i32", "i32", "i64", "u8"])
        keys = self.array(kind, m, "KEYS", None, "order", most=f"MAX({m} - 1, 0)")
        self.preparations.append(f"set_permutation({self.entry(keys)}, {m});")
        return lambda j: Counter(keys[j], self.m)

    def butterflies(self, slot, m):
        """Strides that double or halve. `slot` gives an element for a Counter."""
        kind, s, j = self.counter, self.fresh("s"), self.fresh("j")
        heads = [f"1; {s} < {m}; {s} *= 2", f"1; {s} < {m}; {s} <<= 1"]
        heads.append(f"{m} / 2; {s} > 0; {s} /= 2")
        with contextlib.ExitStack() as stack:
            stack.enter_context(self.block(f"for ({kind} {s} = {self.pick(heads)})"))
            step = self.pick([f"2 * {s}", f"2 * {s}", "1"])
            head = f"for ({kind} {j} = 0; {j} + {s} < {m}; {j} += {step})"
            stack.enter_context(self.block(head))
            if step != "1" and self.chance(0.5):
                k = self.fresh("k")
                test = f"{k} < {j} + {s} && {k} + {s} < {m}"
                head = f"for ({kind} {k} = {j}; {test}; {k}++)"
                stack.enter_context(self.block(head))
                j = k
            low, high = slot(Counter(j, m)), slot(Counter(f"({j} + {s})", m))
            x, y = self.variable(low), self.variable(high)
            self.emit(f"{low} = {self.blend(x, y)};")
            if self.chance(0.6):
                self.emit(f"{high} = {self.blend(y, x)};")

    def swaps(self, slot, order):
        with self.loop(self.m) as j:
            here, there = slot(j), slot(order(j))
            with self.sometimes(0.5, lambda: f"{j} < {order(j)}"):
                kept = self.variable(here)
                self.emit(f"{here} = {self.blend(there)};")
                self.emit(f"{there} = {kept};")

    def irregular(self):
        place = self.pick(["work", "work", "work", "row", "column"])
        work = self.work() if place == "work" else None
        columns = self.grid(self.m, self.n, name="c") if place == "column" else None
        steps = self.pick(["double", "double", "swap", "swap double", "scatter"])
        order = self.permutation() if steps != "double" else None
        with self.rows() as i:

            def slot(j):
                if work:
                    return self.at(work, j)
                return self.at(columns, j, i) if columns else self.at(self.a, i, j)

            if steps == "scatter":
                with self.loop(self.m) as j:
                    value = self.blend(self.at(self.b, i, j))
                    self.emit(f"{slot(order(j))} = {value};")
            elif work:
                self.fill(work, i)
            if "swap" in steps:
                self.swaps(slot, order)
            if "double" in steps:
                self.butterflies(slot, self.m)
            if work and order and self.chance(0.4):
                with self.loop(self.m) as j:
                    self.emit(f"{self.at(self.b, i, j)} = {slot(order(j))};")
            elif work:
                self.use(work, i)

    # Temporaries.

    def temporary(self):
        """Nothing leaves the iteration early, and nothing unset is read."""
        kind, m = self.kind, self.m
        maker = self.pick(["vla", "vla", "malloc", "malloc", "calloc", "calloc"])
        with self.rows() as i, self.exactly():
            length, bounds = m, {}
            if self.chance(0.4):
                value = self.pick([f"{i} + 1", f"{i} % 5 + 3", f"{self.n} - {i}"])
                self.emit(f"{self.size_type} length = MIN({value}, {m});")
                length = Scalar(self.size_type, "length", "length")
                bounds = {"stop": Counter("length", m, 0, -1)}
            count = self.pick([f"MAX({length}, 1)", f"{length} + 1", self.largest])
            if maker == "vla":
                self.emit(f"{kind} tmp[{count}];")
            else:
                size = f"({count}){', ' if maker == 'calloc' else ' * '}sizeof({kind})"
                self.emit(f"{kind} *tmp = {maker}({size});")
                if self.chance(0.3):
                    self.emit(f"if (!tmp) {self.pick(['abort()', 'return'])};")
            work = self.vector("tmp", m)
            if maker == "calloc":
                with self.loop(m, **bounds) as j:
                    own = self.at(self.a, i, j)
                    with self.sometimes(0.5, lambda: self.value_test(own)):
                        self.add_to(work[self.pick([j, j, f"{j} / 2"])], own)
            else:
                self.fill(work, i, **bounds)
            if self.chance(0.25):
                self.butterflies(work.__getitem__, length)
            self.use(work, i, self.pick([0, 1]), **bounds)
            if maker != "vla":
                self.emit("free(tmp);")

    # Helpers.

    @contextlib.contextmanager
    def function(self, result, parameters):
        """Lines go to a new helper. Gives its name."""
        saved = self.lines, self.depth, self.counters
        self.lines, self.depth, self.counters = [], 0, []
        name, linkage = self.unique("helper"), self.pick(["static ", "static ", ""])
        with self.exactly():
            yield name
        head = f"{NOINLINE}{linkage}{result} {name}({parameters}) {{"
        self.functions += [head, *self.lines, "}"]
        self.lines, self.depth, self.counters = saved

    def hidden_counter(self):
        """Counts the calls of a helper. Gives a value that depends on the count."""
        if self.chance(0.5):
            name = self.global_scalar("u32", "calls")
        else:
            name = "calls"
            self.emit("static u32 calls;")
        self.emit(f"{name}++;")
        return self.from_counter(f"({name} % 64)")

    def scalar_helper(self, statements, stateful=False):
        """Each statement takes four or more instructions."""
        with self.function(self.kind, f"{self.kind} x") as name:
            values = ["x"] + [self.variable(self.blend("x")) for _ in range(3)]
            if stateful:
                values.append(self.variable(self.hidden_counter()))
            for step in range(statements):
                self.emit(f"{values[1 + step % 3]} = {self.blend(*values)};")
            self.emit(f"return {self.blend(*values)};")
        return name

    def row_helper(self, hidden, shared):
        """Makes row `y` from row `x`, through `w`, the global `shared` or its own."""
        kind, size = self.kind, Scalar(self.size_type, "len", "len")
        parameters = f"{size.kind} len, const {kind} *x, {kind} *y, {kind} *w"
        with self.function("void", parameters) as name:
            extras = [self.variable(self.hidden_counter())] if hidden == "count" else []
            work = shared or self.vector("w", size)
            if hidden in ("buffer", "history", "stack"):
                static = "static " * (hidden != "stack")
                self.emit(f"{static}{kind} buffer[{self.largest}];")
                work = self.vector("buffer", size)
            with self.loop(size) as j:
                old = [work[j]] * (hidden == "history")
                self.emit(f"{work[j]} = {self.blend(f'x[{j}]', *old, *extras)};")
            if self.chance(0.35):
                self.butterflies(work.__getitem__, size)
            with self.loop(size) as j:
                self.emit(f"y[{j}] = {self.blend(work[j], work[j.mirrored()])};")
        return name

    def helpers(self):
        a, b, m = self.a, self.b, self.m
        large = []
        if self.chance(0.2):
            count = self.pick([1, 2, 3])
            calls, self.calls = self.calls, 0
            large = [self.scalar_helper(800 // count) for _ in range(count)]
            self.calls = calls
        if self.chance(0.35):
            work = self.work()
            helper = self.scalar_helper(self.pick([0, 2, 9]), self.chance(0.25))

            def body(i):
                with self.loop(m) as j:
                    self.emit(f"{self.at(work, j)} = {helper}({self.at(a, i, j)});")
                self.use(work, i)

        else:
            hidden = self.pick([None] * 5 + ["count", "buffer", "history", "stack"])
            shared = self.work(["global"]) if self.chance(0.2) else None
            work, helper = self.work(), self.row_helper(hidden, shared)

            def body(i):
                for target in self.pick([[b], [b], [a], [b, a]]):
                    rows = f"{self.row(a, i)}, {self.row(target, i)}"
                    self.emit(f"{helper}({m}, {rows}, {work});")
                if self.chance(0.25):
                    self.use(work, i)

        results = self.grid(self.n, name="y") if large else None
        with self.rows() as i:
            body(i)
            for name in large:
                own = self.at(results, i)
                self.emit(f"{own} = {name}({own});")

    # What is carried through inner loops.

    def costly(self, operand):
        self.calls, calls = 0.7, self.calls
        value = self.variable(self.blend(operand, self.quotient(operand, operand)))
        self.calls = calls
        return value

    def tallies(self):
        """Sums and tallies of reals, whose order must be kept."""
        parts = self.pick(["sum", "tally", "tally", "sum tally", "sum sum tally"])
        sums = [self.variable(0, "total") for _ in range(parts.count("sum"))]
        for total in sums:
            self.observe(self.kind, total)
        if sums and self.chance(0.25):
            sums[0] = self.global_scalar(self.kind, "total")
        home = self.pick(["argument"] * 3 + ["global", "local", "member"])
        tally = self.array(self.kind, 16, name="q") if home == "argument" else None
        tally = tally or self.work([home])
        with self.rows() as i, self.loop(self.m) as j:
            own = self.at(self.a, i, j)
            value = self.costly(own)
            if self.chance(0.5):
                self.emit(f"{self.at(self.b, i, j)} = {value};")
            with self.sometimes(0.3, lambda: self.value_test(value)):
                for total in sums:
                    self.add_to(total, self.pick([value, self.product(value, own)]))
                if "tally" in parts:
                    # `tame` is below 8 in magnitude, so the key is below 16.
                    key = f"(i32)(2 * fabs(tame({self.number(1, 6)} * {value})))"
                    self.add_to(tally[key], self.pick([value, own, "1"]), "+++-")
            if self.chance(0.07):
                self.emit(f"{self.at(self.b, i, j)} = {(sums or [tally[1]])[0]};")

    def extremum_with_position(self):
        a, m = self.a, self.m
        a.fields.update({"content": "EDGES"} if self.real else {"most": 5})
        beats = self.pick([">", "<"])
        starts = ["0", "-INFINITY" if beats == ">" else "INFINITY"]
        best = self.variable(self.pick(starts if self.real else ["3"]), "best")
        self.emit(f"{self.counter} row = -1, column = -1;")
        self.observe(self.kind, best)
        self.observe(self.counter, "row")
        self.observe(self.counter, "column")

        def update(best, value, **positions):
            test = f"{value} {beats}{self.pick(['', '='])} {best}"
            if self.chance(0.3):
                for name, new in positions.items():
                    self.emit(f"{name} = {test} ? {new} : {name};")
                self.emit(f"{best} = {test} ? {value} : {best};")
                return
            with self.block(f"if ({test})"):
                for name, new in self.shuffled([(best, value), *positions.items()]):
                    self.emit(f"{name} = {new};")

        with self.rows() as i:
            staged = self.chance(0.3)
            if staged:
                inner = self.variable(self.at(a, i, self.edge(m)), "best")
                self.emit(f"{self.counter} at = 0;")
            with self.loop(m) as j:
                own = self.at(a, i, j)
                forms = [own, own, self.product(own, own)]
                value = self.variable(self.pick(forms + [f"fabs({own})"] * self.real))
                if self.chance(0.6):
                    self.emit(f"{self.at(self.b, i, j)} = {self.blend(own)};")
                if staged:
                    update(inner, value, at=j)
                elif self.chance(0.25):
                    update(best, value, row=f"{i} * {m} + {j}")
                else:
                    update(best, value, row=i, column=j)
            if staged:
                update(best, inner, row=i, column="at")

    def last_value(self):
        """A global that keeps what the last inner iteration gave it."""
        last, m = self.global_scalar(self.kind, "last"), self.m
        bounds = self.pick([{}, {}, {"stop": self.bound("hi", "draw_size(0, 45)")}])
        with self.rows() as i:
            if self.chance(0.2):
                bounds = self.slanted(m)
            with self.loop(m, **bounds) as j:
                own = self.at(self.a, i, j)
                guarded = self.chance(0.25)
                with self.sometimes(guarded, lambda: self.value_test(own)):
                    self.emit(f"{last} = {self.blend(own)};")
                value = last if self.chance(0.2 if guarded else 0.7) else own
                self.emit(f"{self.at(self.b, i, j)} = {self.blend(value)};")
            if self.chance(0.2):
                self.emit(f"{self.at(self.b, i, self.edge(m))} = {last};")
