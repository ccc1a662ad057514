"""One loop over a length `n`, and arrays with subscripts that are affine in it."""

import contextlib

from .arithmetic import plus
from .interruptions import Interruptions

COUNTER_TYPES = ["i32", "i32", "i32", "i64", "u32", "u64"]


class Vectors(Interruptions):
    """The counter `i` lies in [self.first, n]."""

    def __init__(self, seed, kinds):
        super().__init__(seed, kinds)
        self.counter = self.pick(COUNTER_TYPES)
        length = self.pick([self.counter, self.counter, "i32"])
        self.n = self.scalar(length, "n", "draw_length()")
        self.signed = self.counter[0] == "i"
        self.first = self.pick([0, 0, 0, 1, 2])
        self.odd = self.pick([0, 0, 0.15, 0.5])  # The share of unusual subscripts.
        self.stride = None
        self.subscripts = {}

    def vector(self, kind=None, content="VALUES", **fields):
        fields = {"low": -8, "used": "n", "pitch": 16, **fields}
        return self.array(kind or self.kind, "n + 8", content, **fields)

    def row_starts(self, entries):
        """Pointers for `n + 1` rows, into as many entries as the text says."""
        kind = self.pick(COUNTER_TYPES)
        return self.array(kind, "n + 1", "STARTS", None, "ptr", most=entries)

    def row_loop(self, starts):
        """A loop in which `j` walks row `i`."""
        end = starts["i + 1"]
        if self.chance(0.4):
            self.emit(f"{starts.kind} end = {end};")
            end = "end"
        return self.block(f"for ({starts.kind} j = {starts['i']}; j < {end}; j++)")

    def unusual_subscript(self, array):
        """Widens the array to fit."""
        array.fields.update(low="-2 * n - 8", high="3 * n + 8")
        if not self.stride:
            usual = "draw(0, 2) ? draw(1, 3)"
            other = f"draw({-2 if self.signed else 0}, 1)"
            self.stride = self.scalar(self.counter, "inc", f"{usual} : {other}")
        n = self.n
        forms = ["2 * i", "2 * i + 1", "3 * i", f"i * {self.stride}", f"{n} - i"]
        forms += [f"i * {self.stride}", f"i + {n}", f"2 * ({n} - i)", "i / 2"]
        text = self.pick(forms + ["-i"] * self.signed)
        if text[0] in "23" or text == f"i + {n}":
            array.fields["used"] = "3 * n" if text[0] == "3" else "2 * n"
        return text

    def at(self, array, offset=0):
        """An element, by the subscript that this array has throughout."""
        if array.name not in self.subscripts:
            unusual = self.chance(self.odd)
            self.subscripts[array.name] = unusual and self.unusual_subscript(array)
        subscript = self.subscripts[array.name] or "i"
        if not self.signed:
            offset = max(offset, -self.first if subscript == "i" else 0)
        return array[plus(subscript, offset)]

    def counter_test(self):
        n = self.n
        tests = ["i > 0", f"i + 1 < {n}", "i & 1", "i % 3 == 0", f"i < {n} / 2"]
        return self.pick(tests + ["i != 17", f"i == {n} / 2", "i >= 20"])

    def head(self):
        n, first, start = self.n, self.first, f"{self.counter} i"
        if self.chance(0.03):
            return f"{start} = {first}; i < MIN({n}, {self.pick([24, 100])}); i++"
        if self.chance(0.07):
            return f"{start} = {first}; i <= {n}; i++"
        heads = [f"{start} = {first}; i < {n}; i++"] * 9 + [
            f"{start} = {first}; i + 1 < {n}; i++",
            f"{start} = {first}; i < {n}; i += {self.pick([2, 3])}",
            f"{start} = {n}; i-- > {first};",
        ]
        if self.signed:
            heads.append(f"{start} = (i32){n} - 1; i >= {first}; i--")
        if first == 0:
            heads.append(f"{start} = 0; i != {n}; i++")
        return self.pick(heads)

    @contextlib.contextmanager
    def loop(self, repeats=0.08):
        """The loop, at times within one that repeats it."""
        with contextlib.ExitStack() as stack:
            if self.chance(repeats):
                steps = self.scalar("i32", self.fresh("steps"), "draw_size(0, 3)")
                stack.enter_context(self.block(f"for (i32 t = 0; t < {steps}; t++)"))
            with self.block(f"for ({self.head()})"):
                with self.interrupted(0.1, "i", self.n):
                    yield
