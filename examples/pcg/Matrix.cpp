//===- Matrix.cpp ---------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Entry look-up and the grid generator.
//
//===----------------------------------------------------------------------===//

#include "Matrix.h"

#include <algorithm>

using namespace pcg;

int Matrix::find(int Row, int Col) const {
  auto End = Column.begin() + RowStart[Row + 1];
  auto It = std::lower_bound(Column.begin() + RowStart[Row], End, Col);
  return It != End && *It == Col ? static_cast<int>(It - Column.begin()) : -1;
}

Matrix pcg::makeGrid(int N) {
  Matrix A;
  A.Rows = N * N * N;
  A.Column.reserve(7 * A.Rows);
  A.Value.reserve(7 * A.Rows);
  A.RowStart.push_back(0);
  for (int Row = 0; Row < A.Rows; ++Row) {
    auto AddIf = [&](bool Inside, int Offset, double Value) {
      if (!Inside)
        return;
      A.Column.push_back(Row + Offset);
      A.Value.push_back(Value);
    };
    int X = Row % N, Y = Row / N % N, Z = Row / (N * N);
    AddIf(Z > 0, -N * N, -1);
    AddIf(Y > 0, -N, -1);
    AddIf(X > 0, -1, -1);
    A.Diagonal.push_back(static_cast<int>(A.Column.size()));
    AddIf(true, 0, 6);
    AddIf(X < N - 1, 1, -1);
    AddIf(Y < N - 1, N, -1);
    AddIf(Z < N - 1, N * N, -1);
    A.RowStart.push_back(static_cast<int>(A.Column.size()));
  }
  return A;
}
