"""Prints the result that mpitranspose should, from the whole matrix in one process.

    mpitranspose.py ROWS COLUMNS ROW_LENGTH
"""

import struct
import sys


def splitmix(value: int) -> int:
    value = (value + 0x9E3779B97F4A7C15) % 2**64
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    value = (value ^ value >> 27) * 0x94D049BB133111EB % 2**64
    return value ^ value >> 31


def main(rows: int, columns: int, row_length: int) -> None:
    transpose: list[list[tuple[int, float]]] = [[] for _ in range(columns)]
    for row in range(rows):
        random = splitmix(row)
        for _ in range(random % (2 * row_length + 1)):
            random = splitmix(random)
            transpose[random % columns].append((row, (random >> 11) / 2**53))

    checksum = 0
    for row, entries in enumerate(transpose):
        digest = splitmix(row)
        for column, value in entries:
            (bits,) = struct.unpack("Q", struct.pack("d", value))
            digest = splitmix(splitmix(digest ^ column) ^ bits)
        checksum += digest
    print(f"rows {rows}\ncolumns {columns}\nnonzeros {sum(map(len, transpose))}")
    print(f"checksum {checksum % 2**64:016x}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
