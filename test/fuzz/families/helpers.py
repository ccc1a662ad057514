"""Helpers that LLVM does not inline, with constant and aliased arguments."""

from .folds import Folds
from .kernel import NOINLINE

WIDE = """
typedef f64 wide __attribute__((vector_size(64), aligned(4), may_alias));
#ifdef __AVX512F__
#define RECIPROCAL(v) __builtin_ia32_rcp14pd512_mask(v, v, 255)
#else
#define RECIPROCAL(v) (1 / (v))
#endif
"""


class Helpers(Folds):
    PRELUDE = Folds.PRELUDE + WIDE
    FLAGS = [
        "-O2",
        "-O2 -march=native -mprefer-vector-width=256",
        "-O3 -fno-math-errno",
        "-O1",
        "-O3 -march=native",
        "-O2 -march=native -ffp-contract=fast",
    ]

    def __init__(self, seed):
        super().__init__(seed)
        self.weighted((6, self.generate), (3, self.updates), (1, self.blocks))

    def ballast(self, x):
        """Makes a helper too large to inline, on a path that is seldom taken."""
        with self.block(f"if ({x} > 1.1 && {x} < 1.11)"):
            for _ in range(8):
                inner, outer = self.shuffled(["sin", "cos", "atan", "tanh"])[:2]
                self.emit(f"{x} = {outer}({x}) / (2 + {inner}({x}));")

    def value(self, site):
        fold, name, kind = self.fold(), self.own_name("helper"), self.kind
        large, repeats = self.chance(0.3), self.chance(0.2)
        prefix = "" if large else NOINLINE + self.pick(["", "", "static "])
        with self.function(f"{prefix}{kind} {name}({kind} x, {kind} c, int count)"):
            if large:
                self.ballast("x")
            if repeats:
                with self.counting("k", 1, "count", 1):
                    self.emit(f"x = tame{self.suffix}({fold.apply('x', 'c')});")
            self.emit(f"return {fold.apply('x', 'c')};")
        calls = [
            f"{name}({x}, {fold.constant()}, {self.pick([2, 3, 5])})"
            for x in [site.x, site.y, site.fixed][: self.pick([1, 1, 2, 3])]
        ]
        return f"({' - '.join(calls)})"

    def updates(self):
        """Calls that change each other's operands. `restrict` holds for one call."""
        name, kind, restrict = self.own_name("pull"), self.kind, self.chance(0.5)
        pointer = f"{kind} *{'restrict ' * restrict}"
        with self.function(f"{NOINLINE}void {name}({pointer}a, const {pointer}b)"):
            self.emit("*a = *a / 3 + *b;")
            if self.chance(0.5):
                self.emit("*a = *b - *a / 7;")
        n, x, y = self.length(), self.reals("2 * n + 1", "x"), self.reals("n", "y")
        if restrict:
            y.fields.pop("clique", None)
        read, written = self.keys("n"), self.keys("n")
        if self.chance(0.7):
            self.copy_keys(written, read)
        own, near, far = y["i"], x[written["i"]], x[f"{n} + 1 + i"]
        pairs = [(own, x[read["i"]]), (near, far), (own, x[read["i"]])]
        if self.chance(0.5):
            pairs += [(far, own), (near, own)]
            pairs += [(own, own), (near, x[read["i"]])] * (not restrict)
            pairs = self.random.choices(pairs, k=self.pick([1, 2, 3]))
        with self.loop("i", 0, n, True):
            for a, b in pairs:
                self.emit(f"{name}(&{a}, &{b});")

    def blocks(self):
        """A helper works on 512 bits at once."""
        self.kind, name = "f64", self.own_name("block")
        with self.function(f"{NOINLINE}static void {name}(const f64 *a, f64 *x)"):
            term = "RECIPROCAL(v)" if self.risky else "v / 3"
            self.emit("wide v = *(const wide *)a;")
            self.emit(f"*(wide *)x += {term};")
        n, a, x = self.length(), self.reals("8 * n + 8"), self.reals("8 * n + 8", "x")
        to = self.pick([self.keys("n")["i"]] * 2 + ["i"])
        with self.loop("i", 0, n, True):
            self.emit(f"{name}({a} + 8 * i, {x} + 8 * {to});")
