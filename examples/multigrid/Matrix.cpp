//===- Matrix.cpp ---------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Row storage, the matrix-vector products and the smoother.
//
//===----------------------------------------------------------------------===//

#include "Matrix.h"

#include <algorithm>
#include <numeric>

using namespace multigrid;

void Matrix::appendRow(const std::vector<int> &RowColumns,
                       const Vector &RowValues) {
  Length.push_back(static_cast<int>(RowColumns.size()));
  Columns.push_back(std::make_unique<int[]>(RowColumns.size()));
  Values.push_back(std::make_unique<double[]>(RowValues.size()));
  std::copy(RowColumns.begin(), RowColumns.end(), Columns.back().get());
  std::copy(RowValues.begin(), RowValues.end(), Values.back().get());
  ++Rows;
}

long long Matrix::nonzeros() const {
  return std::accumulate(Length.begin(), Length.end(), 0LL);
}

void multigrid::multiply(const Matrix &A, const Vector &X, Vector &Y) {
  for (int I = 0; I < A.Rows; ++I) {
    const int *Columns = A.Columns[I].get();
    const double *Values = A.Values[I].get();
    double Sum = 0;
    for (int K = 0; K < A.Length[I]; ++K)
      Sum += Values[K] * X[Columns[K]];
    Y[I] = Sum;
  }
}

void multigrid::multiplyTransposed(double Scale, const Matrix &A,
                                   const Vector &X, Vector &Y) {
  std::fill(Y.begin(), Y.end(), 0.0);
  for (int I = 0; I < A.Rows; ++I) {
    const int *Columns = A.Columns[I].get();
    const double *Values = A.Values[I].get();
    double Factor = Scale * X[I];
    for (int K = 0; K < A.Length[I]; ++K)
      Y[Columns[K]] += Values[K] * Factor;
  }
}

void multigrid::computeResidual(const Matrix &A, const Vector &X,
                                const Vector &B, Vector &R) {
  multiply(A, X, R);
  for (int I = 0; I < A.Rows; ++I)
    R[I] = B[I] - R[I];
}

void multigrid::symmetricGaussSeidel(const Matrix &A, const Vector &Diagonal,
                                     const Vector &B, Vector &X) {
  for (int I = 0; I < A.Rows; ++I) {
    const int *Columns = A.Columns[I].get();
    const double *Values = A.Values[I].get();
    double Sum = B[I];
    for (int K = 0; K < A.Length[I]; ++K)
      Sum -= Values[K] * X[Columns[K]];
    X[I] += Sum / Diagonal[I];
  }

  for (int I = A.Rows - 1; I >= 0; --I) {
    const int *Columns = A.Columns[I].get();
    const double *Values = A.Values[I].get();
    double Sum = B[I];
    for (int K = 0; K < A.Length[I]; ++K)
      Sum -= Values[K] * X[Columns[K]];
    X[I] += Sum / Diagonal[I];
  }
}
