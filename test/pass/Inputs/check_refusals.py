"""Compiles each example of docs/refusals.md, and checks its remark.

    check_refusals.py PAGE HEADER DIRECTORY COMPILER...

A section of the page is headed by the name of a reason. It quotes the remark and
then gives the C code, which may start with "// Compile with FLAGS". HEADER is
the one that lists the reasons, and DIRECTORY takes the files made here.
"""

import re
import subprocess
import sys
from pathlib import Path

SECTION = re.compile(r"^### (\w+)\n\n((?:> [^\n]*\n)+)\n```c\n(.*?)^```", re.M | re.S)
# Means that the loop is no candidate after all.
SILENT = {"NotSparse"}


def reasons_in(header):
    members = re.search(r"enum class Reason\b.*?{(.*?)}", header, re.S)[1]
    return set(re.findall(r"^ *(\w+),", members, re.M))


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


def main(page, header, directory, *compiler):
    sections = SECTION.findall(Path(page).read_text())
    documented = {name for name, _, _ in sections}
    if odd := documented ^ (reasons_in(Path(header).read_text()) - SILENT):
        sys.exit(f"The page and the header differ in {sorted(odd)}")

    for name, quote, code in sections:
        source = Path(directory, f"{name}.c")
        source.write_text(code)
        sentence = " ".join(line[2:] for line in quote.splitlines())
        expected = [(name, f"loop stays serial: {sentence}")]
        first, *rest = remarks_for(source, compiler) or [None]
        # A loop inside the refused one may still be transformed.
        actual = [first, *(remark for remark in rest if remark[0] != "Parallelized")]
        if actual != expected:
            sys.exit(f"{source}: expected {expected}, not {actual}")


if __name__ == "__main__":
    main(*sys.argv[1:])
