//===- Matrix.cpp ---------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Both conversions are counting sorts: count the entries of each new row, sum
// the counts into row starts, then move each entry to its row's cursor.
//
//===----------------------------------------------------------------------===//

#include "Matrix.h"

#include <numeric>

namespace sparse {

bool operator==(const Matrix &A, const Matrix &B) {
  return A.Rows == B.Rows && A.Columns == B.Columns &&
         A.RowStart == B.RowStart && A.Column == B.Column && A.Value == B.Value;
}

static Matrix allocate(int Rows, int Columns, int Entries) {
  return {Rows, Columns, std::vector<int>(Rows + 1), std::vector<int>(Entries),
          std::vector<double>(Entries)};
}

Matrix compress(const Triplets &T) {
  const int Entries = static_cast<int>(T.Value.size());
  Matrix A = allocate(T.Rows, T.Columns, Entries);
  for (int K = 0; K < Entries; ++K)
    ++A.RowStart[T.Row[K] + 1];
  std::partial_sum(A.RowStart.begin(), A.RowStart.end(), A.RowStart.begin());

  std::vector<int> Cursor = A.RowStart;
  for (int K = 0; K < Entries; ++K) {
    const int Place = Cursor[T.Row[K]]++;
    A.Column[Place] = T.Column[K];
    A.Value[Place] = T.Value[K];
  }
  return A;
}

Matrix transpose(const Matrix &A) {
  const int Rows = A.Rows, Entries = A.RowStart[Rows];
  Matrix B = allocate(A.Columns, Rows, Entries);
  for (int K = 0; K < Entries; ++K)
    ++B.RowStart[A.Column[K] + 1];
  std::partial_sum(B.RowStart.begin(), B.RowStart.end(), B.RowStart.begin());

  std::vector<int> Cursor = B.RowStart;
  for (int I = 0; I < Rows; ++I) {
    for (int K = A.RowStart[I]; K < A.RowStart[I + 1]; ++K) {
      const int Place = Cursor[A.Column[K]]++;
      B.Column[Place] = I;
      B.Value[Place] = A.Value[K];
    }
  }
  return B;
}

} // namespace sparse
