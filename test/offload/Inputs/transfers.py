"""Says in words what the runs of transfers.c have moved to the device."""

import re
import sys

MATRIX, VALUES, PAGE, ROWS = 449_588, 288_800, 4096, 4096
# A call's arguments, and the page of x that the original loop has written.
EACH_CALL = 1024 + PAGE

found = re.findall(r"^(\w+): .* launches=(\d+) in=(\d+)", sys.stdin.read(), re.M)
once, hundred, edited, scaled, product, _ = [(int(n), int(b)) for _, n, b in found]


def tape(before, after, calls):
    """A call is one launch, and a tape two."""
    return {0: "with no new tape", 2: "and makes a new tape"}[after - before - calls]


# A new tape takes a start for each row, and more arguments.
repacking = 4 * ROWS + 1024
print(f"one sweep moves the matrix {once[1] // MATRIX} times")
extra = max(hundred[1] - once[1] - 99 * EACH_CALL, 0)
print(f"99 more move it {-(-extra // MATRIX)} times, {tape(once[0], hundred[0], 99)}")
pages = round((edited[1] - hundred[1] - repacking) / PAGE)
print(f"an edited value moves {pages} of its pages, {tape(hundred[0], edited[0], 0)}")
print(f"new values move it {(scaled[1] - hundred[1]) // VALUES} times")
print(f"another loop moves it {product[1] // (MATRIX // 4)} times")
