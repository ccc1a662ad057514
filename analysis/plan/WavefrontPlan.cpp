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
    Array.How = ArrayPlan::Private;
    if (!P->audited())
      considerAudit(*Array.Scratch, Array.Accesses, Analysis.Dataflow,
                    Analysis.Flow);
    P->MayRollBack |= !Array.Scratch->Audited;
  }
  if (Error E = planSparseArrays(*P, Solver(Options.IslBudget)))
    return E;
  collectChecks(*P);
  for (const ArrayPlan &A : P->Arrays)
    if (!A.Scratch)
      for (const Region &R : A.Regions)
        addStream(R, Analysis.Model, P->Streams);
  P->Packing = planPacking(*P);
  return P;
}
