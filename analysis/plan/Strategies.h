//===- Strategies.h - The three ways to plan a loop -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each completes a Plan whose arrays have been grouped, or refuses. makePlan
/// tries them in this order, since each costs more at run time than the last.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_PLAN_STRATEGIES_H
#define SPWAVE_ANALYSIS_PLAN_STRATEGIES_H

#include "analysis/plan/Plan.h"

namespace spwave {

/// Tiles, with the extents of the arrays in closed form.
llvm::Error planAffine(Plan &P, const PlanOptions &Options);

/// Tiles, with the extents surveyed before each call.
llvm::Error planTiled(Plan &P, const PlanOptions &Options);

/// An inspector, and a schedule that is kept while the pattern is the same.
llvm::Error planWavefront(Plan &P, const PlanOptions &Options);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_PLAN_STRATEGIES_H
