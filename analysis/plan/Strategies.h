//===- Strategies.h - The ways to plan a loop -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A strategy returns a plan that keeps the loop's dependences, or refuses.
/// Whether that plan is worth running is for Planner.cpp to say.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_PLAN_STRATEGIES_H
#define SPWAVE_ANALYSIS_PLAN_STRATEGIES_H

#include "analysis/plan/Plan.h"

namespace spwave {

PlanOrRefusal planAffine(KernelAnalysis &Analysis, const PlanOptions &Options);
PlanOrRefusal planTiled(KernelAnalysis &Analysis, const PlanOptions &Options);
PlanOrRefusal planWavefront(KernelAnalysis &Analysis,
                            const PlanOptions &Options);

// The steps that they share.

/// These name a variable: the array of \p A, or a carried scalar.
llvm::Error refuseArray(Reason Why, const Access &A, const Kernel &K);
llvm::Error refuseCarried(Reason Why, unsigned Index, const Kernel &K);

/// Treats arrays of \p P as Histogram and Filled, if it has such.
std::optional<HistogramPlan> findHistograms(Plan &P);
/// Treats as Work what seems to be such, among the arrays that are Traced.
void findWorkArrays(Plan &P);

/// Models the arrays of \p P that have no treatment of their own yet, or has
/// the row inspector follow them, or makes them tallies.
llvm::Error modelArrays(AffinePlan &P);

/// Has \p P check before each call that no exit will be taken.
llvm::Error ruleOutExits(AffinePlan &P);

/// Moves into the serial part all accesses to Serial arrays, and all carried
/// scalars but those that can be reduced. That may make more arrays Serial.
llvm::Error splitOffSerialPart(TiledPlan &P);
/// Two arrays may be one only if each iteration keeps the order of its accesses
/// to them. A serial part does not, nor does a key that is read ahead of the
/// loop.
void keepInPlaceIfInOrder(TiledPlan &P);

/// Refuses if an inspector cannot check that a carried value can be reloaded.
llvm::Error checkReloads(const Plan &P);
/// Decides what an inspector reports of each array, and improves on Traced
/// wherever the relations allow it.
llvm::Error planSparseArrays(Plan &P, const Solver &Isl);
/// Whether no two iterations conflict through \p A.
bool isIndependent(const ArrayPlan &A);
/// Gathers all that the treatments rely on. They must be final.
void collectChecks(Plan &P);

/// Returns the updates of a loop that does nothing else to shared memory.
llvm::SmallVector<OwnedUpdate, 0> findOwnedUpdates(const Plan &P);

/// Finds what is worth copying for a packed executor, if anything is.
std::optional<PackingPlan> planPacking(const Plan &P);

/// Refuses if an inspector cannot vouch for iterations that may be rolled back.
llvm::Error checkSpeculation(const Plan &P);
/// Has the inspector verify the flags, such as `nsw`, that the model of the
/// indices takes on trust. It must come before any check that is not essential.
void requireFlags(Plan &P);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_PLAN_STRATEGIES_H
