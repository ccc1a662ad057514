//===- Fission.cpp - Splitting a recurrence off a loop --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/plan/Fission.h"
#include "analysis/kernel/Cost.h"
#include "analysis/kernel/Refusal.h"

using namespace llvm;
using namespace spwave;

static Error addSerialArray(ArrayPlan &Array, const Plan &P,
                            SerialValues &SerialPart) {
  Array.How = ArrayPlan::Serial;
  for (const Access *A : Array.Accesses) {
    if (!isa<LoadInst, StoreInst>(A->At) ||
        P.Flow.Loops.getLoopFor(A->At->getParent()))
      return refuse(Reason::Dependent, A->At);
    SerialPart.insert(A->At);
  }
  return Error::success();
}

/// As addSerialUser, but a store can wait too if all accesses to its array do.
static Error addSerialUserOrArray(Use &U, Plan &P, SerialValues &SerialPart) {
  auto *I = cast<Instruction>(U.getUser());
  if (isa<StoreInst>(I) && U.getOperandNo() == 0)
    for (ArrayPlan &Array : P.Arrays)
      if (Array.has(I) &&
          is_contained({ArrayPlan::Direct, ArrayPlan::Serial}, Array.How))
        return addSerialArray(Array, P, SerialPart);
  return addSerialUser(P.K, U, SerialPart) ? Error::success()
                                           : refuse(Reason::CarriedValue, I);
}

/// A value is recorded, read back, and then waited for by the next iteration.
static uint64_t costOfSerialPart(const CarriedScalars &Carried) {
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

static bool isWorthSplitting(const Plan &P, unsigned LeastRatio) {
  uint64_t Total = (P.Carried.Logged ? costOfInnermost : costOfIteration)(
      *P.K.Body, P.Flow.Loops);
  // A step of a wavefront waits for the last, so it is dearer than it looks.
  constexpr uint64_t Waiting = 2;
  if (const Steps *Cut = P.steps(); Cut && Cut->Skew && Cut->RowLanes > 1)
    Total *= Waiting;
  return Total >= (LeastRatio + 1) * costOfSerialPart(P.Carried);
}

Error spwave::splitOffSerialPart(Plan &P, unsigned LeastRatio) {
  SerialValues SerialPart;
  for (ArrayPlan &Array : P.Arrays)
    if (Array.How == ArrayPlan::Serial)
      if (Error E = addSerialArray(Array, P, SerialPart))
        return E;
  // A row that spans several tiles has no one tile to add its result to.
  for (unsigned Index = 0; Index < P.K.numCarried(); ++Index)
    if (!P.K.Reductions.contains(Index) || P.steps())
      SerialPart.insert(P.K.carried(Index));
  for (size_t Done = 0; Done < SerialPart.size(); ++Done)
    for (Use &U : SerialPart[Done]->uses())
      if (Error E = addSerialUserOrArray(U, P, SerialPart))
        return E;

  // The length of a log follows from the trip counts.
  bool MayLog =
      P.Closed && !P.Flow.Loops.empty() &&
      P.Closed->Trips.size() == P.Flow.Loops.getLoopsInPreorder().size();
  std::optional<CarriedScalars> Split = distribute(P.K, SerialPart, P.Flow);
  if (!Split && MayLog)
    Split = distribute(P.K, SerialPart, P.Flow, MayLog);
  if (!Split)
    return refuse(Reason::CarriedValue);
  P.Carried = std::move(*Split);
  P.Carried.Reduced = std::exchange(P.Carried.Recurrences, {});
  return SerialPart.empty() || isWorthSplitting(P, LeastRatio)
             ? Error::success()
             : refuse(Reason::CheapRecurrence);
}
