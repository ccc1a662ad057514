"""Prints the PTX modules in an object file, and writes each to DIRECTORY/N.ptx.

    ptx.py OBJECT DIRECTORY
"""

import re
import sys
from pathlib import Path

directory = Path(sys.argv[2])
directory.mkdir(exist_ok=True)
modules = re.findall(rb"\.version [^\0]*", Path(sys.argv[1]).read_bytes())
for number, module in enumerate(modules):
    (directory / f"{number}.ptx").write_bytes(module)
    print(module.decode())
