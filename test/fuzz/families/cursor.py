"""Fills through cursors, `out[next[k]++] = ...`, and near misses.

No integer starts above `top`, and all cursors together move by less than `top`.
So arrays that reach twice as far in both directions are never left, even where
the loop is tangled: where its keys, cursors and integer outputs may overlap.
"""

from .vectors import Vectors


class Cursor(Vectors):
    def __init__(self, seed):
        super().__init__(seed, ["f64", "f64", "f32"])
        self.tangled = self.chance(0.35)
        kinds = ["i32", "i32", "i64"] + ["u32", "u64"] * (not self.tangled)
        self.index = self.pick(kinds)
        self.down = self.chance(0.25)
        self.width = 2 if self.chance(0.08) else 1
        sites, rows = self.pick([1, 1, 1, 2]), self.chance(0.4)
        self.draws[0] = "long n = draw_length() % 1500;"
        self.scalar("i32", "m", f"draw_size(1, {self.pick([8, 40, 300, 1000])})")
        self.draws.append(f"long length = {'3 * n' if rows else 'n + 1'};")
        self.draws.append(f"long top = {sites * self.width} * length + n + m + 8;")
        key_type = self.index if self.tangled else self.pick(kinds + ["u16"])
        clique = "" if self.tangled else None
        self.keys = [
            self.array(key_type, "length", "KEYS", clique, "key", most="m - 1")
            for _ in range(sites)
        ]
        self.values = self.array(self.kind, "length", name="val")
        self.next = self.reached(self.index, "next", used="m")
        self.preparations.append(
            f"set_cursors({self.entry(self.next)}, m, {self.entry(self.keys[0])}, "
            f"{sites}, length, {self.width}, {int(self.down)});"
        )
        self.outputs = [self.output() for _ in range(self.pick([1, 1, 2, 2, 3]))]
        self.places = self.array("i64", "length", clique=None, name="place")
        self.emit("u64 total = 0;")
        self.observe("u64", "total")
        starts = self.row_starts("length") if rows else None
        with self.loop(repeats=0):
            if starts:
                with self.row_loop(starts):
                    self.body("j")
            else:
                self.body("i")

    def reached(self, kind, name, scale=1, used="length"):
        """An array that is subscripted by loaded integers."""
        low, high = f"{-2 * scale} * top", f"{2 * scale} * top + 2"
        if not self.tangled:
            low, high = -2 * scale, f"{scale} * top + 2"
        clique = None if name == "next" and not self.tangled else ""
        fields = {"low": low, "most": "m - 1", "used": used}
        return self.array(kind, high, "VALUES", clique, name, **fields)

    def output(self):
        """A function from a position and a counter to a target and its value."""

        def integer(at):
            return self.pick(["i", "i", at, self.keys[-1][at]])

        def real(at):
            return self.pick([self.values[at], self.blend(self.values[at])])

        shape = self.pick(["integer"] * 4 + ["real"] * 4 + ["struct", "struct", "pair"])
        if shape == "struct":
            return self.struct_output(integer, real)
        if shape == "pair":
            out = self.reached(self.kind, "out", 2)
            return lambda to, at: [
                (out[f"2 * {to}"], real(at)),
                (out[f"2 * {to} + {self.pick([1, 1, 1, 2])}"], real(at)),
            ]
        out = self.reached(self.kind if shape == "real" else self.index, "out")
        return lambda to, at: [(out[to], (real if shape == "real" else integer)(at))]

    def struct_output(self, integer, real):
        """The driver sees the structs as pairs of 64-bit words."""
        out = self.reached("u64", "out", 2)
        tag = f"struct {out.name}_{self.seed}"
        self.types.append(f"{tag} {{ i32 row, tag; f64 value; }};")
        out.fields["clique"] = 0
        out.element = tag
        whole = self.chance(0.4)

        def stores(to, at):
            # The driver would tell one NaN from another here.
            row, value = integer(at), f"tame({real(at)})"
            if whole:
                return [(out[to], f"({tag}){{{row}, 7, {value}}}")]
            return [(f"{out[to]}.row", row), (f"{out[to]}.value", value)]

        return stores

    def body(self, at):
        for keys in self.keys:
            with self.sometimes(0.2, lambda: self.test(at)):
                self.site(keys, at)
        if self.chance(0.1):
            self.emit(f"total += {self.keys[0][at]};")

    def test(self, at):
        tests = [self.value_test(self.values[at]), f"{self.keys[0][at]} != i"]
        return self.pick(tests + [self.counter_test()])

    def site(self, keys, at):
        key = keys[at]
        if self.chance(0.6):
            key = self.fresh("k")
            self.emit(f"{self.pick(['i64', keys.kind])} {key} = {keys[at]};")
        cursor, to = self.next[key], self.fresh("at")
        move = f"{cursor} {'-' if self.down else '+'}= {self.width};"
        taken = f"--{cursor}" if self.down else f"{cursor}++"
        spelling = self.pick(["taken"] * 3 + ["apart", "repeated", "repeated"])
        if spelling == "taken" and self.width == 1:
            self.emit(f"{self.pick(['i64', self.index])} {to} = {taken};")
            return self.stores(to, at, cursor)
        if self.down:
            self.emit(move)
        if spelling == "repeated":
            to = cursor
        else:
            self.emit(f"{self.index} {to} = {cursor};")
        self.stores(to, at, cursor)
        if not self.down:
            with self.sometimes(0.08, lambda: self.test(at)):
                self.emit(move)

    def stores(self, to, at, cursor):
        for output in self.outputs:
            with self.sometimes(0.12, lambda: self.test(at)):
                for target, value in output(to, at):
                    self.emit(f"{target} = {value};")
        if self.width == 2:
            for target, value in self.outputs[0](f"({to} + 1)", at):
                self.emit(f"{target} = {value};")
        if self.chance(0.12):
            self.emit(f"{self.places[at]} = {to};")
        if self.chance(0.12):
            self.spoil(to, at, cursor)

    def spoil(self, to, at, cursor):
        """Reads what the loop writes, or stores outside a slice."""
        own, _ = self.outputs[0](to, at)[0]
        beside, value = self.outputs[0](f"({to} + 1)", at)[0]
        forms = [f"{beside} = {value};", f"{own} = {beside};", f"{beside} = {own};"]
        forms += [f"total = total * 3 + {to};", f"total += {self.next[0]};"]
        self.emit(self.pick(forms + [f"if ({cursor} == 150) total++;"]))
