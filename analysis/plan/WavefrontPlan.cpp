//===- WavefrontPlan.cpp - Plans a schedule for a sparse loop -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Refusal.h"
#include "analysis/plan/Strategies.h"

using namespace llvm;
using namespace spwave;

static Error checkRecurrences(const Plan &P) {
  for (unsigned Index : P.Carried.Recurrences)
    if (P.Analysis.Dataflow.isUnavailable(
            P.K.marker(Marker::Next).value(Index)))
      return refuseCarried(Reason::CarriedValue, Index, P.K);
  // If a loop only moves its cursors, the inspector would do all of its work.
  if (!P.Carried.Recurrences.empty() && P.Carried.SerialPart.empty() &&
      !P.has(ArrayPlan::Traced) && !P.Analysis.hasSpeculatedExit())
    return refuseCarried(Reason::CarriedValue, P.Carried.Recurrences.front(),
                         P.K);
  for (const ArrayPlan &Array : P.Arrays)
    for (const Access *A : Array.Accesses)
      if (Affine Address = P.Analysis.Model.affine(A->Pointer);
          Array.How != ArrayPlan::Work && A->Writes &&
          P.Analysis.Flow.alwaysRuns(A->At->getParent()) &&
          all_of(Address.parts(),
                 [](Affine::Part Part) { return Part.T->What == Term::Input; }))
        return refuseArray(Reason::SameLocation, *A, P.K);
  return Error::success();
}

/// An inspector must count the same steps as the executor. A loop of a few
/// rounds, or with no loop inside it, has none that are worth a signal.
static void findStepLoops(WavefrontPlan &P) {
  ScalarEvolution &SE = P.Analysis.Values.SE;
  auto IsLong = [&](const Loop *L) { return !SE.getSmallConstantTripCount(L); };
  for (const Loop *L : P.Analysis.Flow.Loops) {
    auto IsShared = [&](const ArrayPlan &A) {
      return A.How >= ArrayPlan::Direct &&
             any_of(A.Accesses,
                    [&](const Access *Own) { return L->contains(Own->At); });
    };
    if (IsLong(L) && any_of(*L, IsLong) && any_of(P.Arrays, IsShared) &&
        !P.Analysis.hasSummaries() &&
        P.Analysis.Dataflow.isCertain(L->getHeader()))
      P.StepLoops.push_back(L);
  }
}

PlanOrRefusal spwave::planWavefront(KernelAnalysis &Analysis,
                                    const PlanOptions &Options) {
  // Rows that are allocated one by one are a sparse structure too.
  if (Analysis.K.Dense && all_of(Analysis.Accesses, std::mem_fn(&Access::Base)))
    return refuse(Reason::NotSparse);
  auto P = std::make_unique<WavefrontPlan>(Analysis);
  findWorkArrays(*P);
  if (Error E = checkRecurrences(*P))
    return E;
  if (Error E = checkReloads(*P))
    return E;
  for (ArrayPlan &Array : P->Arrays) {
    if (Array.How != ArrayPlan::Work)
      Array.Scratch = findScratch(Array.Accesses, Analysis.Model);
    if (!Array.Scratch)
      continue;
    considerAudit(*Array.Scratch, Array.Accesses, Analysis.Dataflow,
                  Analysis.Flow.Loops);
    if (Array.Scratch->NeedsAudit) {
      Array.Scratch.reset();
      continue;
    }
    Array.How = ArrayPlan::Private;
    P->MayRollBack |= !Array.Scratch->Audited;
  }
  P->Updates = findOwnedUpdates(*P);
  if (Error E = planSparseArrays(*P, Solver(Options.IslBudget)))
    return E;
  // Edges that need no trace are as cheap, and no iteration then runs twice.
  if (P->inspection() == ArrayPlan::Direct)
    P->Updates.clear();
  collectChecks(*P);
  for (const ArrayPlan &A : P->Arrays)
    if (!A.Scratch && !P->K.isSupplied(A.Base))
      for (const Region &R : A.Regions)
        addStream(R, Analysis.Model, P->Streams);
  P->Packing = planPacking(*P);
  // A read in place is ordered only by the write that follows it, which may be
  // in a later part.
  if (!P->Packing && P->Updates.empty() && P->InPlace.empty() &&
      !P->hasNoDependences())
    findStepLoops(*P);
  return P;
}
