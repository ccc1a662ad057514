"""Subscripts, values and conditions over the arrays of Inputs/sparse.h."""

from typing import NamedTuple

from .source import Source

# As in Inputs/sparse.h.
SIZE, MAX_ROW, MAX_POSITION = 2048, 255, 1001
WIDE_TYPES = ["i32", "i32", "i32", "i64", "u32", "u64", "i16", "u16"]
COUNTER_TYPES = ["i32", "i32", "i32", "i64", "u32", "u64"]
INDEX_BOUNDS = {
    "ptr": MAX_POSITION,
    "diag": MAX_POSITION,
    "col": MAX_ROW,
    "perm": MAX_ROW,
    "len": 3,
}


class Index(NamedTuple):
    """An integer expression whose value lies in [0, bound]."""

    text: str
    bound: int

    def __str__(self):
        return self.text


class Expressions(Source):
    """Knows the variables in scope, and how this loop spells its arrays."""

    def __init__(self, seed):
        super().__init__(seed, seed)
        self.declarations = []
        self.members = {}
        self.inner_loops = 0  # How many enclose the current statement.
        self.indices = []  # The integer variables in scope.
        self.through_struct = self.pick([0, 0, 0.3, 1])
        self.usual_type = self.pick(WIDE_TYPES + [None] * 3)
        # Loops close to a sweep or a factorization get direct inspectors, whose
        # proofs are what is most easily wrong.
        self.plain = self.chance(0.6)
        self.written = self.pick([["x"], ["x"], ["x", "y"], ["val"], ["val"]])
        if self.chance(0.2):
            self.written = ["x", "val"]
        self.types = {}

    def member(self, name):
        """A member of the input, read either once or at each use."""
        if name not in self.members:
            self.members[name] = f"in->{name}"
            if not self.chance(self.through_struct):
                self.declarations.append(f"__auto_type {name} = in->{name};")
                self.members[name] = name
        return self.members[name]

    def define(self, value, kind=None):
        variable = Index(self.fresh("k"), value.bound)
        self.emit(f"{kind or self.pick(COUNTER_TYPES)} {variable} = {value};")
        return variable

    # Integer expressions.

    def load(self, array, subscript):
        if array not in self.types:
            narrow = ["u8"] * (INDEX_BOUNDS[array] <= MAX_ROW)
            self.types[array] = self.usual_type or self.pick(WIDE_TYPES + narrow)
        name = self.member(f"{array}_{self.types[array]}")
        return Index(f"{name}[{subscript}]", INDEX_BOUNDS[array])

    def variable(self):
        return self.indices[-1] if self.chance(0.6) else self.pick(self.indices)

    def gathered(self):
        return self.load("col" if self.inner_loops else "perm", self.variable())

    def arithmetic(self):
        a, b, c = self.index(), self.variable(), self.random.randint(1, 3)
        return self.pick(
            [
                Index(f"({a} + {c})", a.bound + c),
                Index(f"({a} + {b})", a.bound + b.bound),
                Index(f"({c} * {a} + 1)", c * a.bound + 1),
                Index(f"({a.bound} - {a})", a.bound),
                Index(f"({a} / {c + 1})", a.bound),
                Index(f"({a} % ({b} + 1))", a.bound),
                Index(f"({a} & ~{c})", a.bound),
                Index(f"({a} | 1)", a.bound + 1),
                Index(f"(u8)({a} + 200)", 255),
                Index(f"((i8)({a} + 90) + 128)", 255),
                Index(f"(((u32){a} - {c}u) % 251u)", 250),
                Index(f"((u32){a} + 0xfffffffeu + {c + 2}u)", a.bound + c),
                Index(f"({a} < {b} ? {a} : {b})", min(a.bound, b.bound)),
                Index(f"({a} + {self.member('first')})", a.bound + 3),
                Index(f"({a} * {self.member('step')})", 2 * a.bound),
            ]
        )

    def stored_index(self):
        entries, rows = self.member("entries"), self.member("col_rows")
        text = self.weighted(
            (4, lambda: f"{entries}[{self.variable()}].col"),
            (4, lambda: f"{rows}[{self.indices[0]}][{self.variable()} % 8]"),
            (1, lambda: f"{self.member('out')}[{self.variable()}]"),
        )
        # `out` may be any index array.
        return Index(text, MAX_POSITION)

    def index(self):
        odd = 0.1 if self.plain else 1
        result = self.weighted(
            (3, self.variable),
            (1, lambda: self.indices[0]),
            (4, self.gathered),
            (odd, lambda: self.load(self.pick(["col", "perm", "diag"]), self.index())),
            (2 * odd, self.arithmetic),
            (odd / 2, self.stored_index),
        )
        # The margin is for short runs that start at the index.
        return result if result.bound < SIZE - 16 else self.index()

    def row(self):
        """The number of a row to walk."""
        own = self.indices[0]
        if self.inner_loops and self.chance(0.7):
            return self.define(self.gathered())
        return own if self.chance(0.85) else self.define(self.index())

    def position(self):
        """An index that lies within some row, if the pattern is valid."""
        counters = [index for index in self.indices if index.text.startswith("j")]
        if counters and self.chance(0.8):
            return self.pick(counters)
        row = self.gathered() if self.chance(0.4) else self.indices[0]
        return self.load(self.pick(["diag", "diag", "ptr"]), row)

    # Real expressions and conditions.

    def element(self, writes=False):
        array = self.pick(self.written + ([] if writes else ["b", "val"]))
        if self.plain and array == "val":
            return f"{self.member(array)}[{self.position()}]"
        if self.plain and (writes or array == "b") and self.chance(0.9):
            return f"{self.member(array)}[{self.indices[0]}]"
        at = self.index()
        odd = 0 if self.plain else 1
        return self.weighted(
            (12, lambda: f"{self.member(array)}[{at}]"),
            (odd, lambda: f"{self.member('f')}[{at}]"),
            (odd, lambda: f"{self.member('rows')}[{at}][{self.variable()} % 8]"),
            (odd, lambda: f"{self.member('entries')}[{at}].value"),
            (odd / 2, lambda: f"{self.member('entries')}[{at}].weight"),
            (
                odd / 2,
                lambda: f"({self.index_test()} ? {self.member('x')} : "
                f"{self.member('y')})[{at}]",
            ),
        )

    def value(self):
        return self.weighted(
            (5, self.element),
            (3, lambda: "s * 0.3"),
            (3, lambda: f"{self.element()} * {self.element()} * 0.13"),
            (1, lambda: f"blend({self.element()}, s)"),
            (0.5, lambda: f"root({self.element()} + 0.8)"),
            (0.5, lambda: f"(double){self.index()} / 512"),
        )

    def index_test(self):
        relation = self.pick(["<", ">", "!=", "<=", "=="])
        return self.weighted(
            (4, lambda: f"{self.index()} {relation} {self.indices[0]}"),
            (1, lambda: f"{self.index()} {relation} {self.index()}"),
            (2, lambda: f"{self.load('len', self.variable())} != 0"),
        )

    def test(self):
        joint = self.pick(["&&", "||"])
        return self.weighted(
            (4, self.index_test),
            (3, lambda: f"{self.element()} > 0.1"),
            (2, lambda: f"({self.test()} {joint} {self.test()})"),
        )
