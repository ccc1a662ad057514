//===- Runs.h - Entries sorted by their new rows --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What the histogram buffer and the linked lists send. A run is what one rank
// has for one row of the result, sorted by column. A run's place tells its row,
// so an entry carries only one coordinate.
//
//===----------------------------------------------------------------------===//

#ifndef MPITRANSPOSE_RUNS_H
#define MPITRANSPOSE_RUNS_H

#include "Exchange.h"
#include "Matrix.h"

namespace mpitranspose {

/// Run R has Length[R] entries, which follow those of run R - 1.
struct Runs {
  Array<Count> Length;
  Array<Index> Column;
  Array<double> Value;
};

/// A sender has a run for each of the \p Rows rows of the result, in the order
/// of their owners. Row I has run runsByOwner(...)[D.owner(I)] + D.local(I).
Parts runsByOwner(const Distribution &D, Index Rows);

/// Exchanges the runs that the ranks have collected from \p A, and returns this
/// rank's rows of the transpose.
Matrix exchangeAndMix(const Distribution &D, const Matrix &A, Runs R,
                      Exchange &X);

} // namespace mpitranspose

#endif
