//===- TiledPlan.cpp - The three ways to plan a loop ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Cost.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/legality/Effects.h"
#include "analysis/plan/Fission.h"
#include "analysis/plan/SparseArrays.h"
#include "analysis/plan/Speculation.h"
#include "analysis/plan/Strategies.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

/// How many times its tail the rest of a split loop must cost. For a sparse
/// loop a wavefront is the alternative, and that has no serial part.
static constexpr unsigned DenseRatio = 3, SparseRatio = 12;

static SmallVector<Marker *> exitsOf(const Plan &P) {
  return findMarkers(*P.K.Body, Marker::ExitIf);
}

/// Such a check says that a carried value can be loaded again.
static Error checkReloads(const Plan &P) {
  for (const Marker *Check : findMarkers(*P.K.Body, Marker::Check))
    if (P.Dataflow.isUnavailable(Check))
      return refuse(Reason::CarriedValue, Check);
  return Error::success();
}

static void beginTiled(Plan &P, const PlanOptions &Options) {
  P.Tiled = true;
  if (!is_contained(Options.Disabled, Family::Privatization))
    P.Histograms = findHistograms(P);
  // Only the executor can tell whether a histogram overlaps another array.
  P.MayRollBack =
      (P.Histograms && !P.Histograms->CursorStep) || P.hasSpeculatedExit();
}

/// Two arrays may be one only if each iteration keeps the order of its accesses
/// to them. A tail does not, nor does a key that is read ahead of the loop.
static void keepInPlaceIfInOrder(Plan &P) {
  erase_if(P.InPlace, [&](auto Pair) {
    return P.Histograms || P.arrayAt(Pair.first).How == ArrayPlan::Serial;
  });
}

static Error finishTiled(Plan &P) {
  if (Error E = splitOffSerialPart(P, P.K.Dense ? DenseRatio : SparseRatio))
    return E;
  // Cursors are moved before the executor starts, and cannot be moved back.
  if (P.Histograms && P.Histograms->CursorStep && P.MayRollBack)
    return refuse(Reason::EarlyExit, exitsOf(P).front());
  P.Cost =
      (P.K.Dense ? costOfInnermost : costOfIteration)(*P.K.Body, P.Flow.Loops);
  P.RunsToEnd = P.K.SelfContained && exitsOf(P).empty() && !P.MayRollBack &&
                !P.K.numCarried() && !P.has(ArrayPlan::Work) &&
                !P.has(ArrayPlan::Serial);
  return P.Histograms || P.MayRollBack ? checkSpeculation(P) : Error::success();
}

Error spwave::planAffine(Plan &P, const PlanOptions &Options) {
  if (!exitsOf(P).empty())
    return refuse(Reason::EarlyExit, exitsOf(P).front());
  beginTiled(P, Options);
  // Undoing writes takes a trace, and a check takes a survey.
  if ((P.MayRollBack && P.has(ArrayPlan::Traced)) ||
      !findMarkers(*P.K.Body, Marker::Check).empty())
    return refuse(Reason::NotAffine);
  if (Error E = planNest(P, Solver(Options.IslBudget)).moveInto(P.Closed))
    return E;
  if (Error E = finishTiled(P))
    return E;
  keepInPlaceIfInOrder(P);
  return Error::success();
}

/// Whether \p A is written, and could be left to a tail.
static bool mayBeSerial(const ArrayPlan &A, const Plan &P) {
  return A.How == ArrayPlan::Traced &&
         none_of(A.Accesses, [&](const Access *Own) {
           return P.Flow.Loops.getLoopFor(Own->At->getParent());
         });
}

Error spwave::planTiled(Plan &P, const PlanOptions &Options) {
  beginTiled(P, Options);
  if (Error E = checkReloads(P))
    return E;
  if (P.writesNothing())
    return finishTiled(P);
  // A survey that is repeated for each call must be cheap beside the loop.
  if (!P.Histograms && P.K.Dense &&
      (!P.Flow.Loops.empty() || !exitsOf(P).empty()))
    return refuse(Reason::NotAffine);
  if (!P.Histograms &&
      none_of(P.Arrays, [&](const ArrayPlan &A) { return mayBeSerial(A, P); }))
    return refuse(Reason::Dependent);

  if (Error E = planSparseArrays(P, Solver(Options.IslBudget)))
    return E;
  for (ArrayPlan &A : P.Arrays)
    if (A.How >= ArrayPlan::Direct && !isIndependent(A)) {
      A.How = ArrayPlan::Serial;
      for (Region &R : A.Regions)
        R.Within.reset();
    }
  if (Error E = finishTiled(P))
    return E;
  // The extents of a sparse product are better kept than found anew.
  if (!P.Histograms && !P.K.Dense && !P.has(ArrayPlan::Serial))
    return refuse(Reason::Independent);
  collectChecks(P);
  keepInPlaceIfInOrder(P);
  return Error::success();
}

static Error checkRecurrences(Plan &P) {
  for (unsigned Index : P.Carried.Recurrences)
    if (Value *Next = P.K.marker(Marker::Next).value(Index);
        P.Dataflow.isUnavailable(Next))
      return refuse(Reason::CarriedValue, dyn_cast<Instruction>(Next));
  // If a loop only moves its cursors, the inspector would do all of its work.
  if (!P.Carried.Recurrences.empty() && P.Carried.SerialPart.empty() &&
      !P.has(ArrayPlan::Traced) && !P.hasSpeculatedExit())
    return refuse(Reason::CarriedValue);
  for (const Access &A : P.Accesses)
    if (Affine Address = P.Model.affine(A.Pointer);
        A.Writes && P.Flow.alwaysRuns(A.At->getParent()) &&
        all_of(Address.parts(),
               [](Affine::Part Part) { return Part.T->What == Term::Input; }))
      return refuse(Reason::SameLocation, A.At);
  return Error::success();
}

/// A product by rows is worth its threads, and so is a gather that computes.
/// Either becomes a sweep if its two vectors are one.
static bool isWorthInspecting(const Plan &P) {
  auto Computes = [](const Instruction &I) {
    return isa<BinaryOperator, CallInst>(I) && I.getType()->isFPOrFPVectorTy();
  };
  return !P.hasNoDependences() ||
         (!P.writesNothing() && (!P.Flow.Loops.empty() ||
                                 (P.Carried.Serial.empty() &&
                                  any_of(instructions(*P.K.Body), Computes))));
}

Error spwave::planWavefront(Plan &P, const PlanOptions &Options) {
  if (Error E = checkRecurrences(P))
    return E;
  if (Error E = checkReloads(P))
    return E;
  for (ArrayPlan &Array : P.Arrays) {
    Array.Scratch = findScratch(Array.Accesses, P.Model);
    if (!Array.Scratch)
      continue;
    Array.How = ArrayPlan::Private;
    if (!P.audited())
      considerAudit(*Array.Scratch, Array.Accesses, P.Dataflow, P.Flow);
    P.MayRollBack |= !Array.Scratch->Audited;
  }
  if (Error E = planSparseArrays(P, Solver(Options.IslBudget)))
    return E;
  if (!isWorthInspecting(P))
    return refuse(Reason::Independent);
  P.MayRollBack |= P.hasSpeculatedExit();
  collectChecks(P);
  for (const ArrayPlan &A : P.Arrays)
    if (!A.Scratch)
      for (const Region &R : A.Regions)
        addStream(R, P.Model, P.Streams);
  return P.MayRollBack ? checkSpeculation(P) : Error::success();
}
