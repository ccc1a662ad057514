//===- inputs.h - Reproducible vectors and matrices -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_LOOPS_SUPPORT_INPUTS_H
#define SPWAVE_BENCHMARKS_LOOPS_SUPPORT_INPUTS_H

/// A square matrix in compressed sparse rows.
typedef struct {
  int rows, entries;
  int *start, *column;
  double *value;
} Matrix;

/// These draw on one pseudo-random sequence, and return values from low up to
/// but not including high.
double *random_doubles(int count, double low, double high);
float *random_floats(int count, double low, double high);
int *random_ints(int count, int low, int high);

/// Returns a matrix with random values and sorted rows, which couples the
/// points of a cubic grid that are at most `reach` apart along every axis. A
/// reach of 1 gives the 27-point pattern.
Matrix grid_matrix(int side, int reach);

#endif
