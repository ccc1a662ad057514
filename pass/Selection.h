//===- Selection.h - A loop that has been accepted ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_SELECTION_H
#define SPWAVE_PASS_SELECTION_H

#include "analysis/fp/FloatTarget.h"
#include "pass/Options.h"
#include "transforms/inspector/InspectorSlice.h"
#include "transforms/normalize/Outline.h"

#include "llvm/IR/PassManager.h"

namespace spwave {

/// All that is needed to transform a loop. Its function is still untouched.
struct Candidate {
  /// On the heap, since the plan refers to it.
  std::unique_ptr<OutlinedLoop> Outlined;
  std::unique_ptr<Plan> ThePlan;
  InspectorSlice Inspector;
  Pins Pinned;
};

/// Is given each candidate loop with its analysis, or with why it must stay
/// serial. Returns whether it has changed the function.
using LoopVisitor =
    llvm::function_ref<bool(llvm::Loop &, llvm::Expected<Candidate>)>;

/// Visits outer loops before inner ones. Inside one that was accepted, visits
/// only those that may be sweeps of their own, or may take over from a dense
/// nest. Returns whether any visit has changed \p F.
bool forEachCandidate(llvm::Function &F,
                      llvm::FunctionAnalysisManager &Analyses,
                      const Options &Chosen, const Compilation &Around,
                      LoopVisitor Visit);

/// The loop metadata of a loop that has an executor.
constexpr const char *TransformedTag = "spwave.transformed";

} // namespace spwave

#endif // SPWAVE_PASS_SELECTION_H
