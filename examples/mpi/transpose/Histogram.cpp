//===- Histogram.cpp ------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The histogram buffer. The paper gives every run a slice of one estimated
// size. Here the entries are counted first, so each slice fits exactly.
//
//===----------------------------------------------------------------------===//

#include "Runs.h"
#include "Transpose.h"

#include <algorithm>
#include <numeric>

using namespace mpitranspose;

static Runs collectHistogram(const Distribution &D, const Matrix &A) {
  const RunOrder Order(D, A.Columns);
  const Count Entries = A.entries();
  // Finding a run takes two divisions, so it is done once for each entry.
  const Array<Index> Run = allocate<Index>(Entries);
  for (Count K = 0; K < Entries; ++K)
    Run[K] = Order.runOf(A.Column[K]);

  Runs R{allocate<Count>(A.Columns), allocate<Index>(Entries),
         allocate<double>(Entries)};
  std::fill_n(R.Length.get(), A.Columns, 0);
  for (Count K = 0; K < Entries; ++K)
    ++R.Length[Run[K]];

  std::vector<Count> Cursor(A.Columns);
  std::exclusive_scan(R.Length.get(), R.Length.get() + A.Columns,
                      Cursor.begin(), Count{0});
  for (Index I = 0; I < A.LocalRows; ++I) {
    const Index Row = D.global(I);
    for (Count K = A.RowStart[I]; K < A.RowStart[I + 1]; ++K) {
      const Count Place = Cursor[Run[K]]++;
      R.Column[Place] = Row;
      R.Value[Place] = A.Value[K];
    }
  }
  return R;
}

Matrix mpitranspose::transposeHistogram(const Distribution &D, const Matrix &A,
                                        Exchange &X) {
  return exchangeAndMix(D, A, collectHistogram(D, A), X);
}
