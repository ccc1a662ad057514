// Gathers and scatters, forwards and backwards. One inspection serves every
// call, whatever the vectors.
//
// RUN: %build-both
// RUN: %compare | FileCheck %s --match-full-lines

#include "../Inputs/grid.h"

// CHECK: backward: calls=2 scheduled=2 inspections=1 inspector=direct levels=23
KERNEL void backward(int n, const int *rowptr, const int *col, const int *diag,
                     const double *val, double *x) {
  for (int i = n - 1; i >= 0; i--) {
    double sum = x[i];
    for (int j = diag[i] + 1; j < rowptr[i + 1]; j++)
      sum -= val[j] * x[col[j]];
    x[i] = sum / val[diag[i]];
  }
}

// CHECK: gauss_seidel: calls=2 scheduled=2 inspections=1 inspector=direct levels=23
KERNEL void gauss_seidel(int n, const int *rowptr, const int *col,
                         const double *val, const double *b, double *x) {
  for (int i = 0; i < n; i++) {
    double sum = b[i];
    for (int j = rowptr[i]; j < rowptr[i + 1]; j++)
      sum -= val[j] * x[col[j]];
    x[i] += sum / 16;
  }
}

// Neighbours on an antidiagonal update the same element, so they are ordered.
// CHECK: scatter: calls=2 scheduled=2 inspections=1 inspector=traced levels=34
KERNEL void scatter(int n, const int *colptr, const int *row, const int *diag,
                    const double *val, double *x) {
  for (int j = 0; j < n; j++) {
    x[j] /= val[diag[j]];
    for (int p = diag[j] + 1; p < colptr[j + 1]; p++)
      x[row[p]] -= val[p] * x[j];
  }
}

int main(void) {
  static double b[N], x[2][N];
  makeGrid();
  for (int r = 0; r < 2; r++) {
    fill(b, r);
    fill(x[r], r + 2);
    gauss_seidel(N, Rowptr, Col, Val, b, x[r]);
    PRINT(x);
    backward(N, Rowptr, Col, Diag, Val, x[r]);
    PRINT(x);
    scatter(N, Rowptr, Col, Diag, Val, x[r]);
    PRINT(x);
  }
}
