//===- cholesky.c - A dense Cholesky factorization ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Overwrites the lower triangle row by row. An entry needs those to its left,
// and the finished row that has its column's number.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

#include <math.h>
#include <string.h>

#ifndef _OPENMP

KERNEL void factor(int n, double a[n][n]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++)
        a[i][j] -= a[i][k] * a[j][k];
      a[i][j] /= a[j][j];
    }
    for (int k = 0; k < i; k++)
      a[i][i] -= a[i][k] * a[i][k];
    a[i][i] = sqrt(a[i][i]);
  }
}

#else

enum { PANEL = 32 };

static void finish_entry(int n, double a[n][n], int i, int j) {
  double rest = a[i][j];
  for (int k = 0; k < j; k++)
    rest -= a[i][k] * a[j][k];
  a[i][j] = i == j ? sqrt(rest) : rest / a[j][j];
}

// A wavefront over panels of columns: one thread finishes the block on the
// diagonal, then all share the rows below it. Each sum keeps its order.
KERNEL void factor(int n, double a[n][n]) {
#pragma omp parallel
  for (int first = 0; first < n; first += PANEL) {
    int end = first + PANEL < n ? first + PANEL : n;
#pragma omp single
    for (int i = first; i < end; i++)
      for (int j = first; j <= i; j++)
        finish_entry(n, a, i, j);
#pragma omp for
    for (int i = end; i < n; i++)
      for (int j = first; j < end; j++)
        finish_entry(n, a, i, j);
  }
}

#endif

void benchmark(int size, int calls) {
  int entries = size * size;
  double *matrix = random_doubles(entries, -1, 1);
  double *a = allocate(entries, sizeof *a);
  for (int i = 0; i < size; i++)
    matrix[i * size + i] += size + 1; // Makes it positive definite.
  for (int call = 0; call < calls; call++) {
    memcpy(a, matrix, entries * sizeof *a);
    start_timer();
    factor(size, (double (*)[size])a);
    stop_timer();
  }
  record_doubles(a, entries);
}
