//===- sweep.h - A sweep over a matrix of many pages ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_OFFLOAD_INPUTS_SWEEP_H
#define SPWAVE_TEST_OFFLOAD_INPUTS_SWEEP_H

// NOLINTBEGIN: this header is C.
#include "../../Inputs/grid.h"

/// A nine-point matrix. For a Width of 64, its values take 288,800 bytes, its
/// indices 160,788, and a vector 32,768.
SETUP Matrix largeGrid(int Width) {
  int Rows = Width * Width;
  Matrix A = {0,
              0,
              NEW(int, Rows + 1),
              NEW(int, 9 * Rows),
              NEW(int, Rows),
              NEW(double, 9 * Rows)};
  assemble(&A, Width, 9, All);
  return A;
}

KERNEL void sweep(Matrix A, const double *B, double *X) {
  for (int I = 0; I < A.n; ++I) {
    double Sum = B[I];
    for (int J = A.ptr[I]; J < A.ptr[I + 1]; ++J)
      Sum -= A.val[J] * X[A.col[J]];
    X[I] += Sum / 40;
  }
}

KERNEL void multiply(Matrix A, const double *X, double *Y) {
  for (int I = 0; I < A.n; ++I) {
    double Sum = 0;
    for (int J = A.ptr[I]; J < A.ptr[I + 1]; ++J)
      Sum += A.val[J] * X[A.col[J]];
    Y[I] = Sum;
  }
}
// NOLINTEND

#endif // SPWAVE_TEST_OFFLOAD_INPUTS_SWEEP_H
