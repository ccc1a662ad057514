//===- grid.h - The system that the execution tests work on ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A diagonally dominant five-point matrix with sorted rows. A sweep over it has
// one level for each antidiagonal of the grid: 2 * Side - 1, which is 23.
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_EXECUTION_GRID_H
#define SPWAVE_TEST_EXECUTION_GRID_H

#include <stdint.h>
#include <stdio.h>

/// Keeps a kernel's name in the report, and its arguments unknown to it.
#define KERNEL __attribute__((noinline))
/// Keeps the loops that set up a test out of the report.
#define SETUP __attribute__((noinline, optnone, unused)) static

enum { Side = 12, N = Side * Side };

static int Rowptr[N + 1], Diag[N], Col[5 * N];
static double Val[5 * N];

/// A number between 1 and 2 whose sums and products are seldom exact.
SETUP double noise(int Seed) { return 1 + (Seed * 37 % 101) / 101.0; }

SETUP void fill(double *Vector, int Seed) {
  for (int I = 0; I < N; ++I)
    Vector[I] = noise(Seed + I);
}

SETUP void makeGrid(void) {
  int Count = 0;
  for (int I = 0; I < N; ++I) {
    int Neighbours[] = {I - Side, I % Side ? I - 1 : -1, I,
                        (I + 1) % Side ? I + 1 : -1, I + Side};
    for (int K = 0; K < 5; ++K) {
      int J = Neighbours[K];
      if (J < 0 || J >= N)
        continue;
      if (J == I)
        Diag[I] = Count;
      Col[Count] = J;
      Val[Count] = (J == I ? 9 : -1) * noise(Count);
      ++Count;
    }
    Rowptr[I + 1] = Count;
  }
}

/// Prints the FNV-1a hash of every bit of an array.
SETUP void printHash(const char *Name, const void *Data, size_t Bytes) {
  uint64_t Hash = 0xcbf29ce484222325;
  for (size_t I = 0; I < Bytes; ++I)
    Hash = (Hash ^ ((const unsigned char *)Data)[I]) * 0x100000001b3;
  printf("%s %016llx\n", Name, (unsigned long long)Hash);
}

#define PRINT(Array) printHash(#Array, Array, sizeof(Array))

#endif // SPWAVE_TEST_EXECUTION_GRID_H
