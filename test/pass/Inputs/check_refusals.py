"""Compiles each example of docs/refusals.md, and checks its remark.

    check_refusals.py PAGE TABLE DIRECTORY COMPILER...

A section of the page is headed by the name of a reason. It quotes the remark and
then gives the C code, which may start with "// Compile with FLAGS". TABLE is
the file that lists the reasons, and DIRECTORY takes the files made here.
"""

import re
import subprocess
import sys
from pathlib import Path

SECTION = re.compile(r"^### (\w+)\n\n((?:> [^\n]*\n)+)\n```c\n(.*?)^```", re.M | re.S)
# Those of loops that are no candidates, one that takes a run to show, and one
# that only Fortran has.
WITHOUT_EXAMPLE = set(
    "Repeats Row FollowsList NarrowType NoArray NotSparse Cold Reallocation".split()
)


def remarks_for(source, compiler):
    """Returns the name and text of each remark, without its cause's location."""
    flags = re.match(r"(?:// Compile with (.*))?", source.read_text())[1] or ""
    record = source.with_suffix(".yaml")
    result = subprocess.run(
        [
            *compiler,
            *flags.split(),
            f"-foptimization-record-file={record}",
            "-foptimization-record-passes=spwave",
            *("-S", "-emit-llvm", source, "-o", source.with_suffix(".ll")),
        ],
        stderr=subprocess.PIPE,
        text=True,
    )
    if result.returncode:
        sys.exit(result.stderr)
    names = re.findall(r"^Name: +(\w+)", record.read_text(), re.M)
    texts = re.findall(r"remark: (.*?)(?:; see .*)? \[-Rpass", result.stderr)
    return list(zip(names, texts, strict=True))


def main(page, table, directory, *compiler):
    sections = SECTION.findall(Path(page).read_text())
    documented = {name for name, _, _ in sections}
    reasons = set(re.findall(r"^REASON\(\s*(\w+),", Path(table).read_text(), re.M))
    if odd := documented ^ (reasons - WITHOUT_EXAMPLE):
        sys.exit(f"The page and the table differ in {sorted(odd)}")

    for name, quote, code in sections:
        source = Path(directory, f"{name}.c")
        source.write_text(code)
        sentence = " ".join(line[2:] for line in quote.splitlines())
        is_transformed = name.startswith("Device")
        outcome = "on the CPU" if is_transformed else "serial"
        expected = [(name, f"loop stays {outcome}: {sentence}")]
        first, *rest = remarks_for(source, compiler)[is_transformed:] or [None]
        # A loop inside the refused one may still be transformed.
        actual = [first, *(remark for remark in rest if remark[0] != "Parallelized")]
        if actual != expected:
            sys.exit(f"{source}: expected {expected}, not {actual}")


if __name__ == "__main__":
    main(*sys.argv[1:])
