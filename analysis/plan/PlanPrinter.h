//===- PlanPrinter.h - The output of print<spwave-dependences> ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_PLAN_PLANPRINTER_H
#define SPWAVE_ANALYSIS_PLAN_PLANPRINTER_H

#include "analysis/plan/Plan.h"

namespace spwave {

/// Prints each written array's relations before and after simplification, and
/// the properties that the inspector verifies.
void printDependences(Plan &P, llvm::raw_ostream &OS);

/// The relations that are left after simplification, each after its array's
/// name.
std::vector<std::string> simplifiedRelations(Plan &P);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_PLAN_PLANPRINTER_H
