//===- sor.c - A two-dimensional recurrence -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each point takes the new values above it and to its left, so neither loop is
// parallel as it stands.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

#include <string.h>

#ifndef _OPENMP

KERNEL void relax(int rows, int columns, double weight,
                  double u[rows][columns]) {
  for (int i = 1; i < rows; i++)
    for (int j = 1; j < columns; j++)
      u[i][j] = weight * (u[i - 1][j] + u[i][j - 1]);
}

#else
#include <omp.h>

enum { BAND = 16 };

// A pipeline: each thread has a strip of columns, and follows the thread to its
// left one band of rows behind.
KERNEL void relax(int rows, int columns, double weight,
                  double u[rows][columns]) {
  int strips = omp_get_max_threads(), bands = (rows - 1 + BAND - 1) / BAND;
#pragma omp parallel for ordered(2) schedule(static, 1)
  for (int strip = 0; strip < strips; strip++)
    for (int band = 0; band < bands; band++) {
      int left = 1 + (columns - 1) * strip / strips;
      int right = 1 + (columns - 1) * (strip + 1) / strips;
      int top = 1 + band * BAND, bottom = top + BAND < rows ? top + BAND : rows;
#pragma omp ordered depend(sink : strip - 1, band)
      for (int i = top; i < bottom; i++)
        for (int j = left; j < right; j++)
          u[i][j] = weight * (u[i - 1][j] + u[i][j - 1]);
#pragma omp ordered depend(source)
    }
}

#endif

void benchmark(int size, int calls) {
  int rows = size, columns = size + 3, points = rows * columns;
  double *initial = random_doubles(points, 1, 2);
  double *u = allocate(points, sizeof *u);
  for (int call = 0; call < calls; call++) {
    // A second sweep would repair a first one that ran in the wrong order.
    memcpy(u, initial, points * sizeof *u);
    start_timer();
    relax(rows, columns, 0.4999, (double (*)[columns])u);
    stop_timer();
  }
  record_doubles(u, points);
}
