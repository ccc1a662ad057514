"""Prints "N passed, N failed" for a file of results that lit wrote."""

import json
import sys
from pathlib import Path

PASSED = {"PASS", "FLAKYPASS", "XFAIL"}
NOT_RUN = {"EXCLUDED", "SKIPPED", "UNSUPPORTED"}


def main() -> None:
    tests = json.loads(Path(sys.argv[1]).read_text())["tests"]
    codes = [test["code"] for test in tests if test["code"] not in NOT_RUN]
    passed = sum(code in PASSED for code in codes)
    print(f"{passed} passed, {len(codes) - passed} failed")


if __name__ == "__main__":
    main()
