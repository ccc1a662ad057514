//===- Matrix.h -------------------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A sparse matrix whose rows are allocated one by one, and the loops over it.
//
//===----------------------------------------------------------------------===//

#ifndef MULTIGRID_MATRIX_H
#define MULTIGRID_MATRIX_H

#include <memory>
#include <vector>

namespace multigrid {

using Vector = std::vector<double>;

/// Row I has Length[I] entries, at Columns[I] and Values[I]. Columns are
/// counted from zero.
struct Matrix {
  int Rows = 0;
  std::vector<int> Length;
  std::vector<std::unique_ptr<int[]>> Columns;
  std::vector<std::unique_ptr<double[]>> Values;

  void appendRow(const std::vector<int> &RowColumns, const Vector &RowValues);
  long long nonzeros() const;
};

/// Computes Y = A X.
void multiply(const Matrix &A, const Vector &X, Vector &Y);

/// Computes Y = Scale A' X.
void multiplyTransposed(double Scale, const Matrix &A, const Vector &X,
                        Vector &Y);

/// Computes R = B - A X.
void computeResidual(const Matrix &A, const Vector &X, const Vector &B,
                     Vector &R);

/// Improves X as a solution of A X = B by a forward and then a backward
/// Gauss-Seidel sweep. Diagonal repeats the diagonal entries of A.
void symmetricGaussSeidel(const Matrix &A, const Vector &Diagonal,
                          const Vector &B, Vector &X);

} // namespace multigrid

#endif // MULTIGRID_MATRIX_H
