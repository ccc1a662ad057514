//===- Speculation.h - Iterations that may be undone ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An executor that may be undone can run iterations, and take branches, that
/// the serial loop never would. The source's freedom from undefined behaviour
/// says nothing of those, yet they must end, not fault, and touch only what the
/// survey has seen.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_PLAN_SPECULATION_H
#define SPWAVE_ANALYSIS_PLAN_SPECULATION_H

#include "analysis/plan/Plan.h"

namespace spwave {

/// Refuses a loop in which a survey cannot vouch for such iterations.
llvm::Error checkSpeculation(const Plan &P);

/// Has the survey verify the flags, such as `nsw`, that the model of the
/// indices takes on trust. It must come before any check that is not essential.
void requireFlags(Plan &P);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_PLAN_SPECULATION_H
