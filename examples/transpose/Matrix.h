//===- Matrix.h - Sparse formats and conversions --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TRANSPOSE_MATRIX_H
#define TRANSPOSE_MATRIX_H

#include <vector>

namespace sparse {

/// Coordinate form (COO): entry K is Value[K], at (Row[K], Column[K]).
struct Triplets {
  int Rows = 0, Columns = 0;
  std::vector<int> Row, Column;
  std::vector<double> Value;
};

/// Compressed sparse rows (CSR): row I has the entries from RowStart[I] up to
/// RowStart[I + 1].
struct Matrix {
  int Rows = 0, Columns = 0;
  std::vector<int> RowStart, Column;
  std::vector<double> Value;
};

bool operator==(const Matrix &A, const Matrix &B);

/// The entries of a row keep their order, and duplicates stay apart.
Matrix compress(const Triplets &T);

/// Each row of the result is sorted by column, and duplicates keep their order.
Matrix transpose(const Matrix &A);

} // namespace sparse

#endif
