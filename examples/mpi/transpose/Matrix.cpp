//===- Matrix.cpp ---------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Matrix.h"

#include <algorithm>
#include <cstring>
#include <numeric>

using namespace mpitranspose;

Index Distribution::share(Index Rows, int Owner) const {
  const Count Cycle = Count{Block} * Ranks;
  const Count Rest = Rows % Cycle - Count{Block} * Owner;
  return Rows / Cycle * Block + std::clamp<Count>(Rest, 0, Block);
}

Matrix::Matrix(const Distribution &D, Index Rows, Index Columns)
    : Rows(Rows), Columns(Columns), LocalRows(D.share(Rows, D.Rank)),
      RowStart(Count{LocalRows} + 1) {}

void Matrix::allocateEntries() {
  std::partial_sum(RowStart.begin(), RowStart.end(), RowStart.begin());
  Column = allocate<Index>(entries());
  Value = allocate<double>(entries());
}

/// One step of the SplitMix64 generator.
static std::uint64_t hash(std::uint64_t X) {
  X += 0x9e3779b97f4a7c15;
  X = (X ^ X >> 30) * 0xbf58476d1ce4e5b9;
  X = (X ^ X >> 27) * 0x94d049bb133111eb;
  return X ^ X >> 31;
}

Matrix mpitranspose::makeRandomMatrix(const Distribution &D, Index Rows,
                                      Index Columns, Index MeanLength) {
  Matrix A(D, Rows, Columns);
  for (Index I = 0; I < A.LocalRows; ++I)
    A.RowStart[I + 1] = hash(D.global(I)) % (2 * Count{MeanLength} + 1);
  A.allocateEntries();

  for (Index I = 0; I < A.LocalRows; ++I) {
    std::uint64_t Random = hash(D.global(I));
    for (Count K = A.RowStart[I]; K < A.RowStart[I + 1]; ++K) {
      Random = hash(Random);
      A.Column[K] = Random % Columns;
      A.Value[K] = (Random >> 11) * 0x1p-53;
    }
  }
  return A;
}

std::uint64_t mpitranspose::checksum(const Distribution &D, const Matrix &A) {
  std::uint64_t Sum = 0;
  for (Index I = 0; I < A.LocalRows; ++I) {
    std::uint64_t Hash = hash(D.global(I));
    for (Count K = A.RowStart[I]; K < A.RowStart[I + 1]; ++K) {
      std::uint64_t Bits;
      std::memcpy(&Bits, &A.Value[K], sizeof Bits);
      Hash = hash(hash(Hash ^ A.Column[K]) ^ Bits);
    }
    Sum += Hash;
  }
  return Sum;
}
