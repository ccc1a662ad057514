//===- sweep.h - A sweep over a matrix of many pages ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_OFFLOAD_INPUTS_SWEEP_H
#define SPWAVE_TEST_OFFLOAD_INPUTS_SWEEP_H

// NOLINTBEGIN: this header is C.
#include "../../Inputs/grid.h"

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
