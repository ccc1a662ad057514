"""Updates of `count[k]` for a loaded or computed k, and near misses.

Counts may overlap the keys only where no update can lead a key out of bounds:
where keys are reduced to the number of buckets, or counts only ever go up by 1.
"""

from .vectors import Vectors

COUNT_TYPES = ["i32"] * 4 + ["u32", "u32", "i64", "u64", "i16", "u16", "u8", "i8"]
KEY_TYPES = ["i32"] * 4 + ["u32", "i64", "u64", "i16", "u16", "u8", "u8", "i8"]
OPERATORS = ["++"] * 5 + ["+"] * 3 + ["--", "-", "|", "&", "^", "min", "max"]
KEY_FORMS = ["loaded"] * 5 + ["masked", "remainder", "hashed", "real"]
MOST_SITES = 3


class Histogram(Vectors):
    def __init__(self, seed):
        super().__init__(seed, ["f64", "f64", "f32"])
        self.odd = 0
        count_type = self.pick(COUNT_TYPES)
        self.form = self.pick(KEY_FORMS)
        self.tangled = self.chance(0.35)
        self.unit = self.tangled and self.form == "loaded"
        key_type = count_type if self.tangled else self.pick(KEY_TYPES)
        most = self.pick([40, 40, 300, 300, 3000, 30000])
        self.buckets = self.scalar("i32", "m", f"draw_size(1, {most})")
        if self.form == "masked":
            self.draws.append("m = 1 << (63 - __builtin_clzl(m));")
        self.negative = key_type[0] == "i" and self.chance(0.3)
        self.rows = self.form != "hashed" and self.chance(0.15)
        self.length = "3 * n + 1" if self.rows else "n + 1"
        self.keys = [self.key_array(key_type) for _ in range(self.pick([1, 1, 2]))]
        self.reals = self.array(self.kind, self.length, name="x")
        self.beside = self.array(self.kind, self.length, name="y")
        self.weights = {}
        counts = [self.count_array(count_type)]
        if self.chance(0.35):
            counts.append(self.count_array(self.pick([count_type, *COUNT_TYPES[::4]])))
        sites = counts + [self.pick(counts)] * self.chance(0.3)
        self.emit("u64 total = 0;")
        self.observe("u64", "total")
        starts = self.row_starts("3 * n") if self.rows else None
        with self.loop(repeats=0 if self.unit else 0.08):
            if starts:
                with self.row_loop(starts):
                    self.body(sites, "j")
            else:
                self.body(sites, "i")

    def key_array(self, kind):
        least = "-m" if self.negative else 0
        clique = "" if self.tangled else None
        return self.array(
            kind, self.length, "KEYS", clique, "key", least=least, most="m - 1"
        )

    def count_array(self, kind):
        operator = "++" if self.unit else self.pick(OPERATORS)
        # Counts that serve as keys start below m, and grow by 1 for each update.
        high = f"m + 1 + {MOST_SITES} * ({self.length})" if self.unit else "m + 1"
        # A narrow signed key may have wrapped.
        fields = {"low": f"-({high})", "used": "m", "most": "m - 1"}
        content = "EDGES" if self.wraps(kind) and not self.unit else "VALUES"
        array = self.array(kind, high, content, name="count", **fields)
        array.operator = operator
        return array

    def wraps(self, kind):
        """Whether sums are defined for all values of the type."""
        return kind not in ("i32", "i64")

    def key(self, at):
        key, m = self.pick(self.keys)[at], self.buckets
        if self.form == "masked":
            return f"{key} & ({m} - 1)"
        if self.form == "remainder":
            return f"{key} % {m}"
        if self.form == "hashed":
            return f"((u32){self.pick([key, at])} * 2654435761u >> 7) % {m}"
        if self.form == "real":
            return f"(i32)(tame({self.reals[at]}) * {m} / 8)"
        return key + self.pick(["", "", "", " + 1"])

    def weight(self, kind, at):
        """Small, where a sum could overflow."""
        if kind not in self.weights:
            content = "EDGES" if self.wraps(kind) and not self.unit else "VALUES"
            clique = None if self.unit else ""
            self.weights[kind] = self.array(kind, self.length, content, clique, "w")
        loaded = self.weights[kind][at]
        if not self.wraps(kind):
            loaded = f"({loaded} % 512)"
        return self.pick([loaded, loaded, loaded, f"({kind}){at}", f"(1 << {at} % 7)"])

    def update(self, count, slot, at):
        operator = count.operator
        if self.chance(0.06) and not self.unit:
            operator = self.pick(OPERATORS)
        if operator in ("++", "--"):
            return self.emit(f"{slot}{operator};")
        value = self.fresh("v")
        self.emit(f"{count.kind} {value} = {self.weight(count.kind, at)};")
        if operator in ("min", "max"):
            return self.emit(self.extremum(slot, value, operator == "max"))
        self.emit(f"{slot} {operator}= {value};")

    def spoil(self, count, slot, at):
        """Makes the counts into something other than a reduction."""
        forms = [
            f"total += {slot};",
            f"{self.beside[at]} = {slot};",
            f"total ^= {count[self.pick([0, 1])]};",
            f"if ({slot} == 3) total++;",
        ]
        if not self.unit:
            forms += [f"if ({slot} < 100) {slot}++;", f"{slot} = {at};"]
            forms += [f"{slot} = 7 ^ {count[0]};", f"{slot} /= 2;"]
        self.emit(self.pick(forms))

    def body(self, sites, at):
        def test():
            tests = [self.value_test(self.reals[at]), f"{self.keys[0][at]} > 2"]
            return self.pick(tests + [self.counter_test()])

        spoiled = self.pick(sites) if self.chance(0.15) else None
        for count in sites:
            with self.sometimes(0.25, test):
                key = self.key(at)
                if self.chance(0.6):
                    name = self.fresh("k")
                    self.emit(f"{self.pick(['i32', 'i64'])} {name} = {key};")
                    key = name
                self.update(count, count[key], at)
                if count is spoiled:
                    self.spoil(count, count[key], at)
        if self.chance(0.25):
            self.emit(f"{self.beside[at]} = {self.blend(self.reals[at])};")
        if self.chance(0.15):
            self.emit(f"total += {self.keys[0][at]};")
