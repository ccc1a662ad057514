//===- Matrix.h -------------------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A square sparse matrix in compressed sparse row form, and a model problem.
//
//===----------------------------------------------------------------------===//

#ifndef PCG_MATRIX_H
#define PCG_MATRIX_H

#include <vector>

namespace pcg {

using Vector = std::vector<double>;

constexpr int MaxGridSide = 256;
constexpr int MaxRows = MaxGridSide * MaxGridSide * MaxGridSide;

/// Row I occupies positions RowStart[I] to RowStart[I + 1] - 1 of Column and
/// Value. Its columns are distinct, ascending and counted from zero.
struct Matrix {
  int Rows = 0;
  std::vector<int> RowStart;
  std::vector<int> Column;
  std::vector<double> Value;
  /// The position of each row's diagonal entry, or -1 if none is stored.
  std::vector<int> Diagonal;

  int nonzeros() const { return RowStart[Rows]; }

  /// Returns the position of entry (Row, Col), or -1 if it is not stored.
  int find(int Row, int Col) const;
};

/// Returns the 7-point Laplacian on an N x N x N grid in natural order, with
/// Dirichlet boundaries. N must be from 1 to MaxGridSide.
Matrix makeGrid(int N);

} // namespace pcg

#endif // PCG_MATRIX_H
