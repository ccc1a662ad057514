//===- Fission.h - Splitting a recurrence off a loop ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In
///
///     for (i = 0; i < n; i++) {
///       x[i] = costly(y[i]);
///       w[slot[i]] = x[i];      // the last writer must win
///     }
///
/// only the second statement has an order to keep. It joins the tail of
/// Carried.h: the threads run the rest and record `slot[i]` and `x[i]`, and one
/// thread then replays the tail. Whatever depends on the tail is part of it, so
/// nothing in the first half needs anything from the second.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_PLAN_FISSION_H
#define SPWAVE_ANALYSIS_PLAN_FISSION_H

#include "analysis/plan/Plan.h"

namespace spwave {

/// Moves into the tail all accesses to Serial arrays, and all carried scalars
/// but the reductions that can be folded. That may defer more arrays. Refuses
/// if it cannot be done, or if the rest is less than \p LeastRatio times the
/// tail.
llvm::Error splitOffSerialPart(Plan &P, unsigned LeastRatio);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_PLAN_FISSION_H
