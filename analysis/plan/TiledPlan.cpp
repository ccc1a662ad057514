//===- TiledPlan.cpp - Plans tiles, which need no dependence graph --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Cost.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/plan/Strategies.h"

using namespace llvm;
using namespace spwave;

TiledPlan::TiledPlan(Kind What, KernelAnalysis &Analysis,
                     const PlanOptions &Options)
    : Plan(What, Analysis),
      UnitCost(K.Dense ? K.UnitCost
                       : costOfIteration(*K.Body, Analysis.Flow.Loops)) {
  if (!is_contained(Options.Disabled, Family::Privatization))
    Histograms = findHistograms(*this);
  // Only the executor can tell whether a histogram overlaps another array.
  MayRollBack |= Histograms && !hasCursors();
  findWorkArrays(*this);
}

SmallVector<Family, 2> TiledPlan::families() const {
  SmallVector<Family, 2> All;
  if (Histograms)
    All.push_back(Family::Privatization);
  if (has(ArrayPlan::Serial) && !Carried.Logged)
    All.push_back(Family::Fission);
  if (What == Affine && !Analysis.Flow.Loops.empty())
    All.push_back(Family::Nests);
  if (K.numCarried() || Carried.Logged)
    All.push_back(Family::Reductions);
  if (All.empty())
    All.push_back(Family::Independent);
  return All;
}

void spwave::keepInPlaceIfInOrder(TiledPlan &P) {
  erase_if(P.InPlace, [&](auto Pair) {
    return P.Histograms || P.treatmentOf(Pair.first) == ArrayPlan::Serial;
  });
}

/// Whether \p A is written, and could be left to the serial part.
static bool mayBeSerial(const ArrayPlan &A, const LoopInfo &Loops) {
  return A.How == ArrayPlan::Traced &&
         none_of(A.Accesses, [&](const Access *Own) {
           return Loops.getLoopFor(Own->At->getParent());
         });
}

/// Leaves to the serial part each array through which iterations may conflict.
static Error planWrites(TiledPlan &P, const PlanOptions &Options) {
  const LoopInfo &Loops = P.Analysis.Flow.Loops;
  // Without histograms, this strategy is for the stores of a single loop.
  if (!P.Histograms && P.K.Dense &&
      (!Loops.empty() || !P.Analysis.Exits.empty()))
    return refuse(Reason::NotAffine);
  if (!P.Histograms && none_of(P.Arrays, [&](const ArrayPlan &A) {
        return mayBeSerial(A, Loops);
      }))
    return refuse(Reason::Dependent);
  // Cursors are moved before the executor starts, and cannot be moved back.
  if (P.hasCursors() && P.MayRollBack)
    return P.K.refuseExit(*P.Analysis.Exits.front());
  if (Error E = planSparseArrays(P, Solver(Options.IslBudget)))
    return E;
  for (ArrayPlan &A : P.Arrays)
    if (A.How >= ArrayPlan::Direct && !isIndependent(A)) {
      A.How = ArrayPlan::Serial;
      for (Region &R : A.Regions)
        R.Within.reset();
    }
  return Error::success();
}

PlanOrRefusal spwave::planTiled(KernelAnalysis &Analysis,
                                const PlanOptions &Options) {
  auto P = std::make_unique<TiledPlan>(Plan::Tiled, Analysis, Options);
  if (Error E = checkReloads(*P))
    return E;
  if (!Analysis.writesNothing())
    if (Error E = planWrites(*P, Options))
      return E;
  if (Error E = splitOffSerialPart(*P))
    return E;
  collectChecks(*P);
  keepInPlaceIfInOrder(*P);
  return P;
}
