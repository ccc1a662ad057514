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

#include <algorithm>

namespace mpitranspose {

/// Run R has Length[R] entries, which follow those of run R - 1.
struct Runs {
  Array<Count> Length;
  Array<Index> Column;
  Array<double> Value;
};

/// A sender has a run for each row of the result, in the order of their owners.
class RunOrder {
public:
  RunOrder(const Distribution &D, Index Rows)
      : D(D), Cycles(Rows / D.Block / D.Ranks),
        Rest(Rows - Cycles * D.Block * D.Ranks) {}

  /// The number of rows that the ranks before \p Owner have.
  Count first(int Owner) const {
    const Count InCycle = Count{D.Block} * Owner;
    return Cycles * InCycle + std::min(InCycle, Rest);
  }
  Count runOf(Index Row) const { return first(D.owner(Row)) + D.local(Row); }

private:
  Distribution D;
  Count Cycles; ///< Times that every rank is dealt a whole block.
  Count Rest;   ///< Rows after those.
};

/// Exchanges the runs that the ranks have collected from \p A, and returns this
/// rank's rows of the transpose.
Matrix exchangeAndMix(const Distribution &D, const Matrix &A, Runs R,
                      Exchange &X);

} // namespace mpitranspose

#endif
