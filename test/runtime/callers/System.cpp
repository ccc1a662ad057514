//===- System.cpp - Sparse matrices and vectors for tests -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/runtime/callers/System.h"
#include <random>

using namespace spwave::test;

static void addRow(System &S, const std::vector<int> &Columns) {
  for (int Column : Columns) {
    S.Values.push_back(1.0 / static_cast<double>(11 + S.Index.size() % 13));
    S.Index.push_back(Column);
  }
  S.Start.push_back(static_cast<int>(S.Index.size()));
  S.B.push_back(1 + S.rows() % 7 / 3.0);
  S.X.push_back(2 + S.rows() % 5 / 7.0);
}

System System::grid(int Side) {
  System S;
  for (int I = 0; I < Side * Side; ++I) {
    std::vector<int> Columns;
    if (I >= Side)
      Columns.push_back(I - Side);
    if (I % Side != 0)
      Columns.push_back(I - 1);
    if ((I + 1) % Side != 0)
      Columns.push_back(I + 1);
    if (I + Side < Side * Side)
      Columns.push_back(I + Side);
    addRow(S, Columns);
  }
  return S;
}

System System::random(int Rows, uint64_t Seed) {
  std::mt19937_64 Random(Seed);
  System S;
  for (int I = 0; I < Rows; ++I) {
    std::vector<int> Columns(Random() % 6);
    for (int &Column : Columns) {
      uint64_t Reach = Random() % 2 ? 8 : Rows;
      Column =
          static_cast<int>((I + Random() % Reach + 4ULL * Rows - 4) % Rows);
    }
    addRow(S, Columns);
  }
  return S;
}
