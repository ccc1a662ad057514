//===- Fission.cpp - Splitting a recurrence off a loop --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Loop distribution. In
///
///     for (i = 0; i < n; i++) {
///       x[i] = costly(y[i]);
///       w[slot[i]] = x[i];      // the last writer must win
///     }
///
/// only the second statement has an order to keep. It joins the serial part of
/// Carried.h: the threads run the rest and record `slot[i]` and `x[i]`, and one
/// thread then replays that part. Whatever depends on it joins it too, so
/// nothing in the first half needs anything from the second.
///
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Refusal.h"
#include "analysis/plan/Strategies.h"

using namespace llvm;
using namespace spwave;

static Error addSerialArray(ArrayPlan &Array, const Plan &P,
                            SerialValues &SerialPart) {
  Array.How = ArrayPlan::Serial;
  for (const Access *A : Array.Accesses) {
    if (!isa<LoadInst, StoreInst>(A->At) ||
        (!isa<AffinePlan>(P) &&
         P.Analysis.Flow.Loops.getLoopFor(A->At->getParent())))
      return refuseArray(Reason::Dependent, *A, P.K);
    SerialPart.insert(A->At);
  }
  return Error::success();
}

/// A row that spans several tiles has no one tile to add its result to.
static SmallVector<unsigned> serialScalarsOf(const Plan &P) {
  return to_vector(
      make_filter_range(seq(P.K.numCarried()), [&](unsigned Index) {
        return !P.K.Reductions.contains(Index) || P.steps();
      }));
}

/// \p Conflicting is an array through which iterations meet, if there is one.
static Error refuseToSplit(const Plan &P, const ArrayPlan *Conflicting,
                           const Instruction *Cause = nullptr) {
  if (P.HasTallies)
    return refuse(Reason::NotAffine, Cause);
  SmallVector<unsigned> Scalars = serialScalarsOf(P);
  if (Conflicting)
    return refuseArray(Reason::Dependent, *Conflicting->Accesses.back(), P.K);
  return Scalars.empty()
             ? refuse(Reason::CarriedValue, Cause)
             : refuseCarried(Reason::CarriedValue, Scalars.front(), P.K);
}

/// The length of a log follows from the trip counts of the loops that add to
/// it.
static bool hasBoundedLog(const CarriedScalars &Carried, const AffinePlan &P) {
  return all_of(Carried.Recorded, [&](const Use *U) {
    auto *User = cast<Instruction>(U->getUser());
    auto *Phi = dyn_cast<PHINode>(User);
    const Loop *L = P.Analysis.Flow.Loops.getLoopFor(
        Phi ? Phi->getIncomingBlock(*U) : User->getParent());
    while (L && P.TheNest.Trips.contains(L))
      L = L->getParentLoop();
    return !L;
  });
}

/// As addSerialUser, but a store can wait too if all accesses to its array do.
static Error addSerialUserOrArray(Use &U, Plan &P, const ArrayPlan *Conflicting,
                                  SerialValues &SerialPart) {
  auto *I = cast<Instruction>(U.getUser());
  if (isa<StoreInst>(I) && U.getOperandNo() == 0)
    for (ArrayPlan &Array : P.Arrays)
      if (Array.has(I) &&
          is_contained({ArrayPlan::Direct, ArrayPlan::Serial}, Array.How))
        return addSerialArray(Array, P, SerialPart);
  return addSerialUser(P.K, U, SerialPart) ? Error::success()
                                           : refuseToSplit(P, Conflicting, I);
}

Error spwave::splitOffSerialPart(TiledPlan &P) {
  SerialValues SerialPart;
  const ArrayPlan *Conflicting = nullptr;
  for (ArrayPlan &Array : P.Arrays)
    if (Array.How == ArrayPlan::Serial) {
      Conflicting = &Array;
      if (Error E = addSerialArray(Array, P, SerialPart))
        return E;
    }
  for (unsigned Index : serialScalarsOf(P))
    SerialPart.insert(P.K.carried(Index));
  for (size_t Done = 0; Done < SerialPart.size(); ++Done)
    for (Use &U : SerialPart[Done]->uses())
      if (Error E = addSerialUserOrArray(U, P, Conflicting, SerialPart))
        return E;

  const auto *Closed = dyn_cast<AffinePlan>(&P);
  std::optional<CarriedScalars> Split =
      distribute(P.K, SerialPart, P.Analysis.Flow);
  if (!Split && Closed)
    Split = distribute(P.K, SerialPart, P.Analysis.Flow, /*MayLog=*/true);
  if (!Split || (Split->Logged && !hasBoundedLog(*Split, *Closed)))
    return refuseToSplit(P, Conflicting);
  P.Carried = std::move(*Split);
  P.Carried.Reduced = std::exchange(P.Carried.Recurrences, {});
  return Error::success();
}
