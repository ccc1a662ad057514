//===- Unsorted.cpp -------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The unsorted buffer. The sender only groups its entries by rank, and leaves
// the sorting to the receiver.
//
//===----------------------------------------------------------------------===//

#include "Transpose.h"

#include <numeric>

using namespace mpitranspose;

namespace {

/// Entries of the result, grouped by rank. Row is local to its owner.
struct Triplets {
  Parts ByRank;
  Array<Index> Row, Column;
  Array<double> Value;
};

} // namespace

static Triplets collectUnsorted(const Distribution &D, const Matrix &A) {
  const Count Entries = A.entries();
  Triplets T{Parts(D.Ranks + 1), allocate<Index>(Entries),
             allocate<Index>(Entries), allocate<double>(Entries)};
  for (Count K = 0; K < Entries; ++K)
    ++T.ByRank[D.owner(A.Column[K]) + 1];
  std::partial_sum(T.ByRank.begin(), T.ByRank.end(), T.ByRank.begin());

  std::vector<Count> Cursor = T.ByRank;
  for (Index I = 0; I < A.LocalRows; ++I) {
    const Index Row = D.global(I);
    for (Count K = A.RowStart[I]; K < A.RowStart[I + 1]; ++K) {
      const Count Place = Cursor[D.owner(A.Column[K])]++;
      T.Row[Place] = D.local(A.Column[K]);
      T.Column[Place] = Row;
      T.Value[Place] = A.Value[K];
    }
  }
  return T;
}

/// A counting sort by row. Each sender's columns ascend, and a block of columns
/// has one sender, so taking the blocks in order leaves every row sorted.
static void mixUnsorted(const Distribution &D, const Triplets &T, Matrix &B) {
  const Count Entries = T.ByRank.back();
  const Index Blocks = (B.Columns - 1) / D.Block + 1;
  std::vector<Count> Length(Blocks);
  for (Count K = 0; K < Entries; ++K) {
    ++B.RowStart[T.Row[K] + 1];
    ++Length[T.Column[K] / D.Block];
  }
  B.allocateEntries();

  std::vector<Count> First(Blocks), Next = T.ByRank;
  for (Index J = 0; J < Blocks; ++J) {
    First[J] = Next[J % D.Ranks];
    Next[J % D.Ranks] += Length[J];
  }

  std::vector<Count> Cursor = B.RowStart;
  for (Index J = 0; J < Blocks; ++J) {
    for (Count K = First[J]; K < First[J] + Length[J]; ++K) {
      const Count Place = Cursor[T.Row[K]]++;
      B.Column[Place] = T.Column[K];
      B.Value[Place] = T.Value[K];
    }
  }
}

Matrix mpitranspose::transposeUnsorted(const Distribution &D, const Matrix &A,
                                       Exchange &X) {
  Triplets T = collectUnsorted(D, A);

  const Parts Received = X.incoming(T.ByRank);
  X.trade(T.Row, T.ByRank, Received);
  X.trade(T.Column, T.ByRank, Received);
  X.trade(T.Value, T.ByRank, Received);
  T.ByRank = Received;

  Matrix B(D, A.Columns, A.Rows);
  mixUnsorted(D, T, B);
  return B;
}
