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
      MayRollBack(Analysis.hasSpeculatedExit()) {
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
static uint64_t costOfSerialPart(const CarriedScalars &Carried) {
  if (!Carried.hasSerialPart())
    return 0;
  constexpr uint64_t Latency = 2;
  SmallPtrSet<Value *, 8> Values;
  for (const Use *U : Carried.Recorded)
    if (!isa<PHINode>(U->getUser()))
      Values.insert(U->get());
  uint64_t Total = Latency + Values.size();
  for (const Instruction *I : Carried.SerialPart)
    Total += costOf(*I);
  return Total;
}

PlanCost Plan::cost() const {
  uint64_t Total = (Carried.Logged ? costOfInnermost : costOfIteration)(
      *K.Body, Analysis.Flow.Loops);
  // A step of a skewed nest waits for the last, so it is dearer than it looks.
  constexpr uint64_t Waiting = 2;
  if (const Steps *Cut = steps(); Cut && Cut->Skew && Cut->RowLanes > 1)
    Total *= Waiting;
  return {!Inspector      ? PlanCost::ClosedForm
          : What == Tiled ? PlanCost::Extents
                          : PlanCost::Schedule,
          costOfSerialPart(Carried), Total};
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

const ScratchArray *Plan::audited() const {
  for (const ArrayPlan &A : Arrays)
    if (A.Scratch && A.Scratch->Audited)
      return &*A.Scratch;
  return nullptr;
}

ArrayRef<std::string> Plan::properties() const {
  return Inspector ? Inspector->Verified.properties() : ArrayRef<std::string>();
}

StringRef spwave::familyName(Family F) {
  constexpr std::array Names = {"wavefronts",    "independent", "reductions",
                                "privatization", "fission",     "nests"};
  return Names[to_underlying(F)];
}
