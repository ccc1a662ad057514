// A thread that waits for a task sees its non-temporal stores too. Only threads
// that run at the same time can show that, so the sweep is large and repeated.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s
// CHECK: sweep: calls=60 scheduled=60 inspections=1

#include "../Inputs/harness.h"

enum { Side = 300, N = Side * Side, Rounds = 60 };

KERNEL void sweep(int n, const int *rowptr, const int *col, uint64_t *x) {
  for (int i = 0; i < n; i++) {
    uint64_t sum = 1;
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum = sum * 31 + x[col[j]];
    __builtin_nontemporal_store(sum, &x[i]);
  }
}

SETUP void run(void) {
  int *rowptr = NEW(int, N + 1), *col = NEW(int, 3 * N), count = 0;
  for (int i = 0; i < N; rowptr[++i] = count) {
    if (i >= Side)
      col[count++] = i - Side;
    if (i % Side)
      col[count++] = i - 1;
    if (i + Side < N)
      col[count++] = i + Side;
  }
  uint64_t *x = NEW(uint64_t, N);
  for (int round = 0; round < Rounds; round++)
    sweep(N, rowptr, col, x);
  SHOW(x, N);
}

int main(void) { run(); }
