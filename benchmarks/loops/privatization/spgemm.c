//===- spgemm.c - The values of a sparse matrix product -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// C = A B by Gustavson's method, where C's pattern is known. All that the rows
// share is a dense workspace, which is zero before and after each.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

#include <stdlib.h>

static inline __attribute__((always_inline)) void
multiply_row(int i, const Matrix *a, const Matrix *b, Matrix *c, double *work) {
  for (int p = a->start[i]; p < a->start[i + 1]; p++) {
    int k = a->column[p];
    double factor = a->value[p];
    for (int q = b->start[k]; q < b->start[k + 1]; q++)
      work[b->column[q]] += factor * b->value[q];
  }
  for (int p = c->start[i]; p < c->start[i + 1]; p++) {
    c->value[p] = work[c->column[p]];
    work[c->column[p]] = 0;
  }
}

#ifndef _OPENMP

KERNEL void multiply(const Matrix *a, const Matrix *b, Matrix *c,
                     double *work) {
  for (int i = 0; i < a->rows; i++)
    multiply_row(i, a, b, c, work);
}

#else
#include <omp.h>

// A workspace for each thread. The first uses the caller's.
KERNEL void multiply(const Matrix *a, const Matrix *b, Matrix *c,
                     double *work) {
#pragma omp parallel
  {
    double *own = omp_get_thread_num() ? allocate(c->rows, sizeof *own) : work;
#pragma omp for nowait
    for (int i = 0; i < a->rows; i++)
      multiply_row(i, a, b, c, own);
    if (own != work)
      free(own);
  }
}

#endif

void benchmark(int size, int calls) {
  Matrix a = grid_matrix(size, 1), b = grid_matrix(size, 1);
  Matrix c = grid_matrix(size, 2);
  double *work = allocate(c.rows, sizeof *work);
  start_timer();
  for (int call = 0; call < calls; call++)
    multiply(&a, &b, &c, work);
  stop_timer();
  record_doubles(c.value, c.entries);
  record_doubles(work, c.rows);
}
