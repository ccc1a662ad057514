//===- matmul.c - A dense matrix product ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// C += A B on flat arrays, with the loops in the order of the definition.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

#ifndef _OPENMP

KERNEL void multiply(int m, int n, int depth, const double *a, const double *b,
                     double *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < depth; k++)
        c[i * n + j] += a[i * depth + k] * b[k * n + j];
}

#else

enum { PANEL = 64 };

// Rows are shared out. The inner loop runs along rows of B, a panel of which
// stays in the cache. Each sum keeps its order.
KERNEL void multiply(int m, int n, int depth, const double *a, const double *b,
                     double *c) {
#pragma omp parallel
  for (int first = 0; first < depth; first += PANEL) {
    int end = first + PANEL < depth ? first + PANEL : depth;
    // A static schedule gives each thread the same rows every time.
#pragma omp for schedule(static) nowait
    for (int i = 0; i < m; i++)
      for (int k = first; k < end; k++) {
        double factor = a[i * depth + k];
#pragma omp simd
        for (int j = 0; j < n; j++)
          c[i * n + j] += factor * b[k * n + j];
      }
  }
}

#endif

void benchmark(int size, int calls) {
  int m = size, n = size + 3, depth = size + 1;
  double *a = random_doubles(m * depth, -1, 1);
  double *b = random_doubles(depth * n, -1, 1);
  double *c = allocate(m * n, sizeof *c);
  start_timer();
  for (int call = 0; call < calls; call++)
    multiply(m, n, depth, a, b, c);
  stop_timer();
  record_doubles(c, m * n);
}
