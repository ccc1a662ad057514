"""Prints the most sites in any stack of a run report that ends in a function.

    deepest_stack.py REPORT FUNCTION
"""

import json
import sys
from pathlib import Path

report = json.loads(Path(sys.argv[1]).read_text())
names = [site["source"]["function"] for site in report["sites"]]
stacks = [stack["sites"] for stack in report["stacks"]]
print("depth", max(len(s) for s in stacks if sys.argv[2] in names[s[-1]]))
