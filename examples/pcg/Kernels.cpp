//===- Kernels.cpp --------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The matrix-vector product and the two Gauss-Seidel sweeps.
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"

void pcg::multiply(const Matrix &A, const Vector &X, Vector &Y) {
  for (int I = 0; I < A.Rows; ++I) {
    double Sum = 0;
    for (int K = A.RowStart[I]; K < A.RowStart[I + 1]; ++K)
      Sum += A.Value[K] * X[A.Column[K]];
    Y[I] = Sum;
  }
}

void pcg::forwardSweep(const Matrix &A, const Vector &R, Vector &Y) {
  for (int I = 0; I < A.Rows; ++I) {
    double Sum = R[I];
    for (int K = A.RowStart[I]; K < A.Diagonal[I]; ++K)
      Sum -= A.Value[K] * Y[A.Column[K]];
    Y[I] = Sum / A.Value[A.Diagonal[I]];
  }
}

void pcg::backwardSweep(const Matrix &A, const Vector &Y, Vector &Z) {
  for (int I = A.Rows - 1; I >= 0; --I) {
    double Sum = 0;
    for (int K = A.Diagonal[I] + 1; K < A.RowStart[I + 1]; ++K)
      Sum += A.Value[K] * Z[A.Column[K]];
    Z[I] = Y[I] - Sum / A.Value[A.Diagonal[I]];
  }
}
