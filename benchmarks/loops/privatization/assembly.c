//===- assembly.c - Finite-element assembly -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Adds the Laplacian's 4 x 4 matrix for each linear tetrahedron to a sparse
// matrix, searching the rows for the places, and its volume to a load vector.
// Tetrahedra with a common corner add to the same entries.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

#include <math.h>
#include <string.h>

static inline __attribute__((always_inline)) void
add_element(const int *corner, const double *position, const int *start,
            const int *column, double *value, double *load) {
  double edge[3][3];
  for (int e = 0; e < 3; e++)
    for (int d = 0; d < 3; d++)
      edge[e][d] = position[3 * corner[e] + d] - position[3 * corner[3] + d];

  // The gradients of the shape functions, times the determinant of the edges.
  double gradient[4][3], determinant = 0;
  for (int d = 0; d < 3; d++) {
    int u = (d + 1) % 3, v = (d + 2) % 3;
    gradient[0][d] = edge[1][u] * edge[2][v] - edge[1][v] * edge[2][u];
    gradient[1][d] = edge[2][u] * edge[0][v] - edge[2][v] * edge[0][u];
    gradient[2][d] = edge[0][u] * edge[1][v] - edge[0][v] * edge[1][u];
    gradient[3][d] = -gradient[0][d] - gradient[1][d] - gradient[2][d];
    determinant += edge[0][d] * gradient[0][d];
  }

  for (int i = 0; i < 4; i++) {
    int row = corner[i];
    load[row] += fabs(determinant) / 24;
    for (int j = 0; j < 4; j++) {
      double product = 0;
      for (int d = 0; d < 3; d++)
        product += gradient[i][d] * gradient[j][d];
      for (int p = start[row]; p < start[row + 1]; p++)
        if (column[p] == corner[j]) {
          value[p] += product / (6 * fabs(determinant));
          break;
        }
    }
  }
}

#ifndef _OPENMP

KERNEL void assemble(int elements, const int *corners, const double *position,
                     const Matrix *a, double *load) {
  for (int e = 0; e < elements; e++)
    add_element(&corners[4 * e], position, a->start, a->column, a->value, load);
}

#else
#include "partial_sums.h"

// Private copies of the values and the load, which change the rounding.
KERNEL void assemble(int elements, const int *corners, const double *position,
                     const Matrix *a, double *load) {
  static PartialSums values, loads;
#pragma omp parallel
  {
    double *own_value = own_sums(&values, a->value, a->entries);
    double *own_load = own_sums(&loads, load, a->rows);
#pragma omp for
    for (int e = 0; e < elements; e++)
      add_element(&corners[4 * e], position, a->start, a->column, own_value,
                  own_load);
    merge_sums(&values, a->value, a->entries);
    merge_sums(&loads, load, a->rows);
  }
}

#endif

/// Cuts each cell of a cubic grid into six tetrahedra around its diagonal.
static int *cut_cells(int cells) {
  int side = cells + 1, step[3] = {1, side, side * side};
  int *corners = allocate(24 * cells * cells * cells, sizeof *corners);
  int *next = corners;
  for (int cell = 0; cell < cells * cells * cells; cell++) {
    int x = cell % cells, y = cell / cells % cells, z = cell / cells / cells;
    int near = (z * side + y) * side + x;
    int far = near + step[0] + step[1] + step[2];
    for (int out = 0; out < 3; out++)
      for (int in = 0; in < 3; in++)
        if (in != out) {
          *next++ = near;
          *next++ = near + step[out];
          *next++ = far - step[in];
          *next++ = far;
        }
  }
  return corners;
}

void benchmark(int size, int calls) {
  int side = size + 1, *corners = cut_cells(size);
  Matrix a = grid_matrix(side, 1);
  double *position = random_doubles(3 * a.rows, -0.1, 0.1);
  for (int node = 0; node < a.rows; node++)
    for (int d = 0, rest = node; d < 3; d++, rest /= side)
      position[3 * node + d] += rest % side;
  double *load = allocate(a.rows, sizeof *load);

  for (int call = 0; call < calls; call++) {
    memset(a.value, 0, a.entries * sizeof *a.value);
    memset(load, 0, a.rows * sizeof *load);
    start_timer();
    assemble(6 * size * size * size, corners, position, &a, load);
    stop_timer();
  }
  record_doubles(a.value, a.entries);
  record_doubles(load, a.rows);
}
