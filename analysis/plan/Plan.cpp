//===- Plan.cpp - How one loop is to be inspected and run -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/plan/Plan.h"
#include "analysis/kernel/Cost.h"
#include "analysis/plan/Strategies.h"

using namespace llvm;
using namespace spwave;

bool ArrayPlan::has(const Instruction *I) const {
  return any_of(Accesses, [&](const Access *A) { return A->At == I; });
}

Plan::Plan(Kind What, KernelAnalysis &Analysis)
    : What(What), K(Analysis.K), Analysis(Analysis), Carried(Analysis.Carried),
      MayRollBack(What != Affine && Analysis.hasSpeculatedExit()) {
  if (What != Affine)
    Inspector.emplace(Checks(Analysis.Dom));
  for (const Access &A : Analysis.Accesses) {
    auto Place = std::ranges::find(Arrays, A.Base, &ArrayPlan::Base);
    ArrayPlan &Array =
        Place == Arrays.end() ? Arrays.emplace_back(A.Base) : *Place;
    Array.Accesses.push_back(&A);
    if (A.Writes)
      Array.How = ArrayPlan::Traced;
  }
}

/// A value is recorded, read back, and then waited for by the next iteration.
static uint64_t costOfSerialPart(const CarriedScalars &Carried,
                                 const LoopInfo &Loops) {
  if (!Carried.hasSerialPart())
    return 0;
  constexpr uint64_t Latency = 2;
  uint64_t Total = 0, Waiting = Latency;
  SmallPtrSet<Value *, 8> Values;
  for (const Use *U : Carried.Recorded)
    if (!isa<PHINode>(U->getUser()) && Values.insert(U->get()).second)
      Total += timesInIteration(*cast<Instruction>(U->getUser()), Loops);
  for (const Instruction *I : Carried.SerialPart) {
    Total += costOf(*I) * timesInIteration(*I, Loops);
    Waiting = std::max(Waiting, Latency * timesInIteration(*I, Loops));
  }
  return Total + Waiting;
}

PlanCost Plan::cost() const {
  uint64_t Total = costOfIteration(*K.Body, Analysis.Flow.Loops);
  // A step of a skewed nest waits for the last, so it is dearer than it looks.
  constexpr uint64_t Waiting = 2;
  if (const Steps *Cut = steps(); Cut && Cut->Skew && Cut->RowLanes > 1)
    Total *= Waiting;
  return {!Inspector      ? PlanCost::ClosedForm
          : What == Tiled ? PlanCost::Extents
                          : PlanCost::Schedule,
          costOfSerialPart(Carried, Analysis.Flow.Loops), Total};
}

ArrayPlan::Treatment Plan::inspection() const {
  ArrayPlan::Treatment Dearest = ArrayPlan::Direct;
  for (const ArrayPlan &A : Arrays)
    Dearest = std::max(Dearest, A.How);
  return Dearest;
}

SmallVector<Value *, 2> Plan::basesOf(ArrayPlan::Treatment How) const {
  SmallVector<Value *, 2> Bases;
  for (const ArrayPlan &A : Arrays)
    if (A.How == How)
      Bases.push_back(A.Base);
  return Bases;
}

SmallVector<const ArrayPlan *> Plan::copied() const {
  SmallVector<const ArrayPlan *> Found;
  for (ArrayPlan::Treatment How : {ArrayPlan::Private, ArrayPlan::Work})
    for (const ArrayPlan &A : Arrays)
      if (A.How == How)
        Found.push_back(&A);
  return Found;
}

SmallVector<const ArrayPlan *> Plan::tallies() const {
  SmallVector<const ArrayPlan *> Found;
  for (const ArrayPlan &A : Arrays)
    if (HasTallies && A.How == ArrayPlan::Serial)
      Found.push_back(&A);
  return Found;
}

bool Plan::hasNoDependences() const {
  return all_of(Arrays, [](const ArrayPlan &A) {
    return A.isCopied() || isIndependent(A);
  });
}

bool Plan::runsToEnd() const {
  return What != Wavefront && K.SelfContained && Analysis.Exits.empty() &&
         !MayRollBack && !K.numCarried() && !has(ArrayPlan::Work) &&
         !has(ArrayPlan::Serial);
}

SmallVector<const ArrayPlan *> Plan::audited() const {
  SmallVector<const ArrayPlan *> Found = copied();
  erase_if(Found, [](const ArrayPlan *A) {
    return !A->Scratch || !A->Scratch->Audited;
  });
  return Found;
}

bool Plan::skipsRows() const {
  return !StepLoops.empty() &&
         all_of(Analysis.Flow.Loops.getLoopsInPreorder(), [&](const Loop *L) {
           return L->isOutermost() ||
                  Analysis.Values.SE.hasLoopInvariantBackedgeTakenCount(L);
         });
}

bool Plan::staysInStep(const ArrayPlan &A) const {
  return any_of(StepLoops, [&](const Loop *L) {
    return all_of(A.Accesses,
                  [&](const Access *Own) {
                    return L->contains(Own->At) &&
                           !Analysis.Dataflow.isUnavailable(Own->Pointer);
                  }) &&
           all_of(A.Regions,
                  [&](const Region &R) { return L->contains(R.Site); });
  });
}

ArrayRef<std::string> Plan::properties() const {
  return Inspector ? Inspector->Verified.properties() : ArrayRef<std::string>();
}

StringRef spwave::familyName(Family F) {
  constexpr std::array Names = {"wavefronts",    "independent", "reductions",
                                "privatization", "fission",     "nests"};
  return Names[to_underlying(F)];
}
