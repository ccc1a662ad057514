"""Prints a line for each rank's run report from mpitranspose.

    stages.py SOURCE_FOLDER REPORT...

The line counts, for each function that collects or mixes, the loops that ran every
call scheduled on two threads. A report names the function that a loop was inlined
into, so the loop's own is looked up in the source.
"""

import collections
import json
import re
import sys
from pathlib import Path


def function_at(source: Path, line: int) -> str:
    before = source.read_text(encoding="utf-8").splitlines()[:line]
    return str(re.findall(r"^\w.*?(\w+)\(", "\n".join(before), re.MULTILINE)[-1])


def main(folder: Path, *reports: Path) -> None:
    for report in reports:
        counts: collections.Counter[str] = collections.Counter()
        for loop in json.loads(report.read_text(encoding="utf-8"))["loops"]:
            source = folder / Path(loop["file"]).name
            scheduled = loop["scheduled_calls"] == loop["calls"]
            if source.is_file() and scheduled and loop["threads"] == 2:
                counts[function_at(source, loop["line"])] += 1
        stages = sorted(name for name in counts if re.match("collect|mix", name))
        print(*(f"{name}={counts[name]}" for name in stages))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
