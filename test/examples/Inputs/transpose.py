"""Prints what `transpose --rows N` should, but finds it by comparison sorting.

    transpose.py N
"""

import bisect
import struct
import sys


def fnv1a(data: bytes) -> int:
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


def main(rows: int) -> None:
    columns, count = 2 * rows, 8 * rows
    # The kth number from std::minstd_rand is 48271^k modulo 2^31 - 1.
    entries = [
        (k // 4, pow(48271, k + 1, 2**31 - 1) % rows, k + 1) for k in range(count)
    ]
    new_rows, new_columns, values = zip(*sorted(entries))
    starts = [bisect.bisect_left(new_rows, row) for row in range(columns + 1)]
    layout = f"={columns + 1}i{count}i{count}d"
    checksum = fnv1a(struct.pack(layout, *starts, *new_columns, *values))
    print(f"rows {rows}\ncolumns {columns}\nnonzeros {count}")
    print(f"checksum {checksum:016x}")


if __name__ == "__main__":
    main(int(sys.argv[1]))
