//===- Planning.h - Finds a form of a loop that has a plan ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_PLANNING_H
#define SPWAVE_PASS_PLANNING_H

#include "analysis/plan/Plan.h"
#include "transforms/normalize/Outline.h"

namespace spwave {

class StageDump;

struct PlannedLoop {
  std::unique_ptr<KernelAnalysis> Analysis;
  std::unique_ptr<const Plan> Chosen;
};

/// Analyses and plans the kernel of \p Outlined. It rewrites a sparse one where
/// that leads to a plan. A refusal is that of the first
/// form.
llvm::Expected<PlannedLoop>
planLoop(OutlinedLoop &Outlined, const PlanOptions &Options, StageDump &Dump);

} // namespace spwave

#endif // SPWAVE_PASS_PLANNING_H
