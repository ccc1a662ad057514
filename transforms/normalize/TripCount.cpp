//===- TripCount.cpp - How many iterations a call has ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The count is of iterations that run to the loop's latch. An exit that it
/// does not account for stays in the kernel, where an inspector or the executor
/// will meet it. So a count that is only a guess is safe: the original loop
/// takes over at the last counted iteration, and goes on for as long as it
/// must.
///
//===----------------------------------------------------------------------===//

#include "transforms/normalize/Steps.h"

#include "analysis/kernel/Cost.h"
#include "analysis/kernel/Refusal.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace spwave;

/// A loop with a constant count of at most this is left alone. A dense nest has
/// more work in each iteration.
static constexpr uint64_t FewTrips = 32, FewRows = 15;
namespace {

/// Each of its estimates is of how often the loop goes round before it leaves
/// from a given block, and is null if there is none.
class TripCounter {
public:
  TripCounter(const Loop &L, SCEVExpander &Expander, const LoopCopy &Copy)
      : L(L), Copy(Copy), Expander(Expander), SE(*Expander.getSE()),
        B(L.getLoopPreheader()->getTerminator()) {}

  Value *exactly(BasicBlock *Exiting) {
    return expand(SE.getExitCount(&L, Exiting), /*Signed=*/false);
  }
  Value *atMost(BasicBlock *Exiting);
  Value *presumably(BasicBlock *Exiting);

  /// The fewest trips that \p Estimate allows at any exit. Null if it knows
  /// none.
  Value *least(Value *(TripCounter::*Estimate)(BasicBlock *),
               SmallVectorImpl<BasicBlock *> &Used);
  /// Roughly how often the innermost of \p Chain runs, given the \p Trips.
  Value *size(Value *Trips, ArrayRef<const Loop *> Chain);

private:
  Value *expand(const SCEV *S, bool Signed);

  const Loop &L;
  const LoopCopy &Copy;
  SCEVExpander &Expander;
  ScalarEvolution &SE;
  IRBuilder<> B;
};

} // namespace

Value *TripCounter::expand(const SCEV *S, bool Signed) {
  if (isa<SCEVCouldNotCompute>(S) || SE.getTypeSizeInBits(S->getType()) > 64 ||
      !SE.isLoopInvariant(S, &L) || !Expander.isSafeToExpand(S))
    return nullptr;
  Value *V = Expander.expandCodeFor(S, S->getType(), B.GetInsertPoint());
  return B.CreateIntCast(isa<Constant>(V) ? V : B.CreateFreeze(V),
                         B.getInt64Ty(), Signed);
}

/// Covers conditions such as `i < n && ok`.
Value *TripCounter::atMost(BasicBlock *Exiting) {
  const SCEV *Bound =
      SE.getExitCount(&L, Exiting, ScalarEvolution::SymbolicMaximum);
  return isa<SCEVConstant>(Bound) ? nullptr : expand(Bound, /*Signed=*/false);
}

/// Covers `i != stop` with a step that is known only at run time, and a counter
/// that is narrower than its bound.
Value *TripCounter::presumably(BasicBlock *Exiting) {
  Value *Condition = cast<BranchInst>(Exiting->getTerminator())->getCondition();
  // As in `step > 0 ? i <= last : i >= last`.
  if (auto *Choice = dyn_cast<SelectInst>(Condition);
      Choice && L.isLoopInvariant(Choice->getCondition()))
    Condition = Choice->getTrueValue();
  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare || !SE.isSCEVable(Compare->getOperand(0)->getType()))
    return nullptr;
  for (unsigned Side : {0, 1}) {
    const SCEV *Moving = SE.getSCEV(Compare->getOperand(Side));
    if (isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(Moving))
      Moving = cast<SCEVCastExpr>(Moving)->getOperand();
    const auto *Variable = dyn_cast<SCEVAddRecExpr>(Moving);
    if (!Variable || Variable->getLoop() != &L)
      continue;
    const SCEV *Stop = SE.getSCEV(Compare->getOperand(1 - Side)),
               *Start = Variable->getStart();
    if (Stop->getType()->isPointerTy()) {
      Stop = SE.getPtrToIntExpr(Stop, B.getInt64Ty());
      Start = SE.getPtrToIntExpr(Start, B.getInt64Ty());
    }
    if (isa<SCEVCouldNotCompute>(Stop) || isa<SCEVCouldNotCompute>(Start))
      continue;
    Stop = SE.getTruncateOrNoop(Stop, Start->getType());
    Value *Distance = expand(SE.getMinusSCEV(Stop, Start), /*Signed=*/true);
    Value *Step = expand(Variable->getStepRecurrence(SE), /*Signed=*/true);
    if (!Distance || !Step)
      continue;
    Value *Falls = B.CreateIsNeg(Step);
    auto Forwards = [&](Value *V, uint64_t Least) {
      return B.CreateBinaryIntrinsic(Intrinsic::smax,
                                     B.CreateSelect(Falls, B.CreateNeg(V), V),
                                     B.getInt64(Least));
    };
    Distance = Forwards(Distance, 0);
    return B.CreateUDiv(Distance, Forwards(Step, 1));
  }
  return nullptr;
}

Value *TripCounter::least(Value *(TripCounter::*Estimate)(BasicBlock *),
                          SmallVectorImpl<BasicBlock *> &Used) {
  SmallVector<BasicBlock *> Exits;
  L.getExitingBlocks(Exits);
  Value *Least = nullptr;
  SmallVector<BasicBlock *> Counted;
  for (BasicBlock *Exiting : Exits) {
    Value *Rounds = (this->*Estimate)(Exiting);
    // A call in one of the first iterations does not make the loop a short one.
    if (auto *Known = dyn_cast_if_present<ConstantInt>(Rounds);
        !Rounds || (Known && Known->getZExtValue() <= FewTrips &&
                    Copy.detourFrom(Exiting, L)))
      continue;
    Value *Trips = L.isLoopLatch(Exiting)
                       ? B.CreateAdd(Rounds, B.getInt64(1), "trips")
                       : Rounds;
    Least =
        Least ? B.CreateBinaryIntrinsic(Intrinsic::umin, Least, Trips) : Trips;
    Counted.push_back(Exiting);
  }
  // A sanitizer's check for overflow says nothing of how long the loop will
  // run.
  if (all_of(Counted, [](BasicBlock *Exiting) {
        return Exiting->getTerminator()->hasMetadata(
            LLVMContext::MD_nosanitize);
      }))
    return nullptr;
  append_range(Used, Counted);
  return Least;
}

Value *TripCounter::size(Value *Trips, ArrayRef<const Loop *> Chain) {
  Value *Size = Trips;
  for (const Loop *Inner : drop_end(Chain)) {
    const SCEV *Count = SE.getBackedgeTakenCount(Inner);
    Value *Factor = B.getInt64(UnknownTrips);
    // A triangle is about as wide as it is high.
    if (Value *Rounds = expand(Count, /*Signed=*/false))
      Factor = B.CreateAdd(Rounds, B.getInt64(1));
    else if (isa<SCEVAddRecExpr>(Count))
      Factor = B.CreateAdd(B.CreateLShr(Trips, 1), B.getInt64(1));
    Size = B.CreateMul(Size, Factor, "size");
  }
  return Size;
}

Expected<TripCount> spwave::emitTripCount(const LoopCopy &Copy, const Loop &L,
                                          const LoopInfo &Loops,
                                          SCEVExpander &Expander, bool Dense) {
  TripCounter C(L, Expander, Copy);
  TripCount Result;
  SmallVector<BasicBlock *> StillChecked;
  Result.Trips = C.least(&TripCounter::exactly, Result.Counted);
  for (auto Estimate : {&TripCounter::atMost, &TripCounter::presumably})
    if (!Result.Trips)
      Result.Trips = C.least(Estimate, StillChecked);
  if (!Result.Trips)
    return refuse(Reason::NoTripCount);
  if (auto *Known = dyn_cast<ConstantInt>(Result.Trips);
      Known &&
      Known->getZExtValue() <= (Dense && !L.isInnermost() ? FewRows : FewTrips))
    return refuse(Reason::FewIterations);
  Result.Size = Result.Trips;
  if (!Dense)
    return Result;

  ScalarEvolution &SE = *Expander.getSE();
  NestCost Cost = weighNest(L, Loops, SE);
  Result.Size = C.size(Result.Trips, Cost.Chain);
  Result.UnitCost = Cost.PerTrip;
  if (const SCEV *Rounds = SE.getBackedgeTakenCount(&L);
      !isa<SCEVCouldNotCompute>(Rounds) && Expander.isSafeToExpand(Rounds))
    Result.Rounds = Expander.expandCodeFor(
        Rounds, Rounds->getType(), L.getLoopPreheader()->getTerminator());
  return Result;
}
