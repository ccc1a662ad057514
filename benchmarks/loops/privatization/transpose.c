//===- transpose.c - Sparse transposition ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A counting sort of the entries by column. Each goes where its column's
// cursor points and advances it, so the new rows come out sorted.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

#include <stdlib.h>
#include <string.h>

#ifndef _OPENMP

KERNEL void transpose(int n, const int *start, const int *column,
                      const double *value, int *new_start, int *new_column,
                      double *new_value, int *cursor) {
  memset(cursor, 0, n * sizeof *cursor);
  for (int i = 0; i < n; i++)
    for (int p = start[i]; p < start[i + 1]; p++)
      cursor[column[p]]++;

  new_start[0] = 0;
  for (int j = 0; j < n; j++) {
    new_start[j + 1] = new_start[j] + cursor[j];
    cursor[j] = new_start[j];
  }

  for (int i = 0; i < n; i++)
    for (int p = start[i]; p < start[i + 1]; p++) {
      int place = cursor[column[p]]++;
      new_column[place] = i;
      new_value[place] = value[p];
    }
}

#else
#include <omp.h>

// Each thread counts a block of rows by itself, and its cursors start where
// those of the thread before it will end. The first uses the caller's cursors.
KERNEL void transpose(int n, const int *start, const int *column,
                      const double *value, int *new_start, int *new_column,
                      double *new_value, int *cursor) {
  int *cursors[omp_get_max_threads()];
#pragma omp parallel
  {
    int thread = omp_get_thread_num(), threads = omp_get_num_threads();
    int *own =
        thread ? allocate(n, sizeof *own) : memset(cursor, 0, n * sizeof *own);
    cursors[thread] = own;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++)
      for (int p = start[i]; p < start[i + 1]; p++)
        own[column[p]]++;

#pragma omp single
    {
      int place = new_start[0] = 0;
      for (int j = 0; j < n; j++) {
        for (int t = 0; t < threads; t++) {
          int count = cursors[t][j];
          cursors[t][j] = place;
          place += count;
        }
        new_start[j + 1] = place;
      }
    }

#pragma omp for schedule(static) nowait
    for (int i = 0; i < n; i++)
      for (int p = start[i]; p < start[i + 1]; p++) {
        int place = own[column[p]]++;
        new_column[place] = i;
        new_value[place] = value[p];
      }
    if (thread)
      free(own);
  }
}

#endif

void benchmark(int size, int calls) {
  Matrix a = grid_matrix(size, 1);
  int *start = allocate(a.rows + 1, sizeof *start);
  int *column = allocate(a.entries, sizeof *column);
  double *value = allocate(a.entries, sizeof *value);
  int *cursor = allocate(a.rows, sizeof *cursor);
  start_timer();
  for (int call = 0; call < calls; call++)
    transpose(a.rows, a.start, a.column, a.value, start, column, value, cursor);
  stop_timer();
  record_ints(start, a.rows + 1);
  record_ints(column, a.entries);
  record_doubles(value, a.entries);
}
