//===- IncompleteLU.cpp ---------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Row-by-row elimination and the two triangular solves.
//
//===----------------------------------------------------------------------===//

#include "IncompleteLU.h"

#include <cmath>

int pcg::factorILU0(const Matrix &A, Vector &LU) {
  for (int I = 0; I < A.Rows; ++I) {
    for (int K = A.RowStart[I]; K < A.Diagonal[I]; ++K) {
      int J = A.Column[K];
      double Multiplier = LU[K] / LU[A.Diagonal[J]];
      LU[K] = Multiplier;

      // Subtract that multiple of row J in the columns that both rows store.
      int P = K + 1, Q = A.Diagonal[J] + 1;
      while (P < A.RowStart[I + 1] && Q < A.RowStart[J + 1]) {
        if (A.Column[P] < A.Column[Q])
          ++P;
        else if (A.Column[P] > A.Column[Q])
          ++Q;
        else
          LU[P++] -= Multiplier * LU[Q++];
      }
    }
    double Pivot = LU[A.Diagonal[I]];
    if (!std::isfinite(Pivot) || Pivot <= 0)
      return I;
  }
  return -1;
}

void pcg::solveLower(const Matrix &A, const Vector &LU, const Vector &R,
                     Vector &Y) {
  for (int I = 0; I < A.Rows; ++I) {
    double Sum = R[I];
    for (int K = A.RowStart[I]; K < A.Diagonal[I]; ++K)
      Sum -= LU[K] * Y[A.Column[K]];
    Y[I] = Sum;
  }
}

void pcg::solveUpper(const Matrix &A, const Vector &LU, const Vector &Y,
                     Vector &Z) {
  for (int I = A.Rows - 1; I >= 0; --I) {
    double Sum = Y[I];
    for (int K = A.Diagonal[I] + 1; K < A.RowStart[I + 1]; ++K)
      Sum -= LU[K] * Z[A.Column[K]];
    Z[I] = Sum / LU[A.Diagonal[I]];
  }
}
