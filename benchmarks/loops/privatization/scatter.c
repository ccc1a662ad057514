//===- scatter.c - A product with a sparse transpose ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// y += A^T x, with A stored by rows. Rows that share a column add to the same
// element, and the rounding depends on their order.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

#ifndef _OPENMP

KERNEL void multiply_transposed(int n, const int *start, const int *column,
                                const double *value, const double *x,
                                double *y) {
  for (int i = 0; i < n; i++)
    for (int p = start[i]; p < start[i + 1]; p++)
      y[column[p]] += value[p] * x[i];
}

#else
#include "partial_sums.h"

// Private copies of y, which change the rounding.
KERNEL void multiply_transposed(int n, const int *start, const int *column,
                                const double *value, const double *x,
                                double *y) {
  static PartialSums sums;
#pragma omp parallel
  {
    double *own = own_sums(&sums, y, n);
#pragma omp for
    for (int i = 0; i < n; i++)
      for (int p = start[i]; p < start[i + 1]; p++)
        own[column[p]] += value[p] * x[i];
    merge_sums(&sums, y, n);
  }
}

#endif

void benchmark(int size, int calls) {
  Matrix a = grid_matrix(size, 1);
  double *x = random_doubles(a.rows, -1, 1), *y = allocate(a.rows, sizeof *y);
  start_timer();
  for (int call = 0; call < calls; call++)
    multiply_transposed(a.rows, a.start, a.column, a.value, x, y);
  stop_timer();
  record_doubles(y, a.rows);
}
