//===- SparseArrays.h - Regions and relations for each array --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Decides what a survey reports of each array, and how the dependences through
/// each written one are found.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_PLAN_SPARSEARRAYS_H
#define SPWAVE_ANALYSIS_PLAN_SPARSEARRAYS_H

#include "analysis/plan/Plan.h"

namespace spwave {

/// Improves on Traced wherever the relations allow it.
llvm::Error planSparseArrays(Plan &P, const Solver &Isl);

/// Whether no two iterations conflict through \p A.
bool isIndependent(const ArrayPlan &A);

/// Gathers all that the treatments rely on. They must be final.
void collectChecks(Plan &P);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_PLAN_SPARSEARRAYS_H
