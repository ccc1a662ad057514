//===- Lists.cpp ----------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linked lists. Cells are allocated on demand, so nothing is counted in
// advance. MPI cannot follow pointers, so the lists are packed into runs.
//
//===----------------------------------------------------------------------===//

#include "Runs.h"
#include "Transpose.h"

#include <forward_list>

using namespace mpitranspose;

namespace {

struct Cell {
  Index Column;
  double Value;
};

} // namespace

static Runs collectLists(const Distribution &D, const Matrix &A) {
  const RunOrder Order(D, A.Columns);
  std::vector<std::forward_list<Cell>> Lists(A.Columns);
  // Backwards, because a list grows at its front.
  for (Index I = A.LocalRows - 1; I >= 0; --I) {
    const Index Row = D.global(I);
    for (Count K = A.RowStart[I + 1] - 1; K >= A.RowStart[I]; --K)
      Lists[Order.runOf(A.Column[K])].push_front({Row, A.Value[K]});
  }

  Runs R{allocate<Count>(A.Columns), allocate<Index>(A.entries()),
         allocate<double>(A.entries())};
  Count Place = 0;
  for (Index Run = 0; Run < A.Columns; ++Run) {
    const Count Start = Place;
    for (const Cell &C : Lists[Run]) {
      R.Column[Place] = C.Column;
      R.Value[Place++] = C.Value;
    }
    R.Length[Run] = Place - Start;
    Lists[Run].clear();
  }
  return R;
}

Matrix mpitranspose::transposeLists(const Distribution &D, const Matrix &A,
                                    Exchange &X) {
  return exchangeAndMix(D, A, collectLists(D, A), X);
}
