//===- spmv.c - A sparse matrix-vector product ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// y = A x. The rows are independent unless y overlaps an input.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

KERNEL void multiply(int n, const int *start, const int *column,
                     const double *value, const double *x, double *y) {
#ifdef _OPENMP
#pragma omp parallel for
#endif
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int p = start[i]; p < start[i + 1]; p++)
      sum += value[p] * x[column[p]];
    y[i] = sum;
  }
}

void benchmark(int size, int calls) {
  Matrix a = grid_matrix(size, 1);
  double *x = random_doubles(a.rows, -1, 1), *y = allocate(a.rows, sizeof *y);
  for (int call = 0; call < calls; call++) {
    start_timer();
    multiply(a.rows, a.start, a.column, a.value, x, y);
    stop_timer();
    for (int i = 0; i < a.rows; i++)
      x[i] += y[i] / calls; // An Euler step, so that each call leaves a trace.
  }
  record_doubles(x, a.rows);
}
