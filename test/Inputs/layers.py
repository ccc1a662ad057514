"""Prints each include that breaks a table of layers: layers.py TABLE ROOT."""

import re
import sys
from pathlib import Path


def read_layers(table):
    """Maps each folder to all the folders and files that it may include."""
    layers = {}
    for line in filter(str.strip, table.read_text().splitlines()):
        folder, *lower = line.split()
        layers[folder] = {folder}.union(
            *({name} if "." in name else layers[name] for name in lower)
        )
    return layers


def complaints(layers, root):
    tops = sorted({folder.split("/")[0] for folder in layers})
    starts = "|".join([r"\.\.", *tops])
    include = re.compile(rf'^ *# *include *["<]((?:{starts})/[^">]*)', re.MULTILINE)
    for top in tops:
        for path in sorted((root / top).rglob("*")):
            if path.suffix not in (".h", ".cpp"):
                continue
            source = path.relative_to(root)
            allowed = layers.get(str(source.parent))
            if allowed is None:
                yield f"{source} is in no layer"
                continue
            for header in include.findall(path.read_text()):
                if not allowed & {header, str(Path(header).parent)}:
                    yield f"{source} may not include {header}"


if __name__ == "__main__":
    found = list(complaints(read_layers(Path(sys.argv[1])), Path(sys.argv[2])))
    print(*found, sep="\n")
    sys.exit(bool(found))
