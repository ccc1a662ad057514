"""A kernel's parameters, and the caller that makes them with Inputs/dense.h."""

from .source import Source

PRELUDE = """\
#include "dense.h"
#include <math.h>
#include <stdlib.h>

// Keeps a NaN or an infinity from spreading, and so from hiding a difference.
static inline f64 tame(f64 v) { return fabs(v) < 8 ? v : 0.13; }
static inline f32 tamef(f32 v) { return fabsf(v) < 8 ? v : 0.13f; }

__attribute__((noinline)) static void note_at(i64 i, i64 at) {
  if (i == at)
    note(i);
}
__attribute__((noinline)) static void escape_at(i64 i, i64 at) {
  if (i == at)
    escape();
}
"""
NOINLINE = "__attribute__((noinline)) "


class Scalar:
    """A parameter. Its text in the kernel may differ from its name in the caller."""

    def __init__(self, kind, name, text):
        self.kind, self.name, self.text = kind, name, text

    def __str__(self):
        return self.text


class Array(Scalar):
    """`fields` are those of `struct array`, as expressions of the caller."""

    def __init__(self, kind, name, text, fields):
        super().__init__(kind, name, text)
        self.fields = fields
        self.element = kind  # Its type in the kernel.
        self.restrict = False
        self.inner = ""  # The dimensions after the first, as in "[n][48]".
        self.static = None  # The first dimension, if this is no parameter.

    def __getitem__(self, subscript):
        return f"{self.text}[{subscript}]"

    def declaration(self):
        pointer = "*restrict " if self.restrict else "*"
        if self.inner:
            return f"{self.kind} ({pointer}{self.name}){self.inner}"
        return f"{self.element} {pointer}{self.name}"


class Kernel(Source):
    """The source of `kernel_SEED`, and of `loop_SEED`, which calls it."""

    DRIVER = "dense.c"
    PRELUDE = PRELUDE

    def __init__(self, seed):
        super().__init__(seed, f"{type(self).__name__} {seed}")
        self.scalars, self.arrays, self.cliques = [], [], {}
        self.types = []  # Definitions that precede the kernel.
        self.draws, self.preparations = [], []  # Before and after `place`.
        self.observed = []
        self.attributes = NOINLINE
        self.in_struct = self.chance(0.15)
        self.restricted = self.pick([0, 0, 0, 0, 0.5, 1, 1])

    def spelling(self, name):
        return f"s->{name}" if self.in_struct else name

    def scalar(self, kind, name, value):
        self.draws.append(f"{kind if kind[0] == 'f' else 'long'} {name} = {value};")
        self.scalars.append(Scalar(kind, name, self.spelling(name)))
        return self.scalars[-1]

    def array(self, kind, high, content="VALUES", clique="", name="a", **fields):
        """Arrays of one type and clique may overlap, unless that is None."""
        name = self.fresh(name)
        fields = {"content": content, "high": high, "used": high, **fields}
        array = Array(kind, name, self.spelling(name), {"most": 1023, **fields})
        array.restrict = self.chance(self.restricted)
        if clique is not None and not array.restrict:
            number = self.cliques.setdefault((kind, clique), len(self.cliques) + 1)
            array.fields["clique"] = number
        self.arrays.append(array)
        return array

    def entry(self, array):
        """A pointer to the array's description, in the caller."""
        return f"&arrays[{self.arrays.index(array)}]"

    def make_static(self, array, rows):
        array.static = rows
        array.text = array.name = f"{array.name}_{self.seed}"
        array.fields.update(base=array.name, clique=0)

    def observe(self, kind, variable):
        """Makes the last value of a variable part of the result."""
        self.observed.append((kind, variable))

    def observation(self, kind, variable):
        return f"note{'_real' * (kind[0] == 'f')}({variable});"

    def description(self, array):
        fields = {"type": array.kind.upper(), **array.fields}
        return ", ".join(f".{field} = {value}" for field, value in fields.items())

    def parameters(self):
        return [f"{scalar.kind} {scalar.name}" for scalar in self.scalars] + [
            array.declaration() for array in self.arrays if not array.static
        ]

    def signature(self):
        parameters = ", ".join(self.parameters()) or "void"
        if self.in_struct:
            parameters = f"struct fields_{self.seed} *s"
        return f"void kernel_{self.seed}({parameters})"

    def declarations(self):
        """What both the kernel and its caller need."""
        lines = list(self.types)
        for array in self.arrays:
            if array.static:
                shape = f"[{array.static}]{array.inner}"
                lines.append(f"static {array.kind} {array.name}{shape};")
        if self.in_struct:
            fields = "; ".join(self.parameters())
            lines.append(f"struct fields_{self.seed} {{ {fields}; }};")
        return lines

    def definition(self):
        return [
            f"{self.attributes}{self.signature()} {{",
            *self.lines,
            *("  " + self.observation(*pair) for pair in self.observed),
            "}",
        ]

    def invocation(self):
        arguments = [scalar.name for scalar in self.scalars]
        for number, array in enumerate(self.arrays):
            if not array.static:
                arguments.append(f"arrays[{number}].base")
        arguments = ", ".join(arguments)
        if self.in_struct:
            arguments = f"&(struct fields_{self.seed}){{{arguments}}}"
        return f"kernel_{self.seed}({arguments});"

    def invocations(self):
        return [f"if (!setjmp(after_kernel)) {self.invocation()}"]

    def caller(self):
        count = len(self.arrays)
        body = [
            *self.draws,
            "struct array arrays[] = {",
            *(f"  {{{self.description(array)}}}," for array in self.arrays),
            "};",
            f"place(arrays, {count});",
            *self.preparations,
            *self.invocations(),
            f"finish(arrays, {count});",
            "return 0;",
        ]
        head = f"long loop_{self.seed}(struct input *unused) {{"
        return [head, *("  " + line for line in body), "}\n"]

    def source(self):
        return "\n".join(self.declarations() + self.definition() + self.caller())
