//===- Batching.cpp - Moves a slice's markers out of counted loops --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Bookkeeping for each element would make an inspector several times as dear
/// as the loop. So where a loop's count is known on entry, one marker before it
/// stands for those of all its iterations:
///
///     Step(m); Touch(&col[a], &col[a + m]);
///     for (j = a; j < a + m; j++)
///       ... col[j] ...
///
/// The new range starts and ends with bytes that are touched, and has no holes
/// but short ones.
///
//===----------------------------------------------------------------------===//

#include "analysis/kernel/ControlFlow.h"
#include "analysis/kernel/Evolution.h"
#include "analysis/kernel/LLVMCompat.h"
#include "transforms/inspector/InspectorSlice.h"
#include "transforms/inspector/RangeCoalescing.h"
#include "transforms/ir/Generated.h"

#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace spwave;

/// The runtime joins ranges that are closer than this anyway.
static constexpr uint64_t ShortHole = 64;
/// Keeps the range of a loop with the most steps from overflowing.
static constexpr uint64_t MaxElement = 4096;

namespace {
class Batcher {
public:
  Batcher(const Loop &L, ScalarEvolution &SE, Precision Wanted)
      : L(L), SE(SE), Wanted(Wanted), Expander(makeExpander(SE, "batch")),
        B(L.getLoopPreheader()->getTerminator()) {}

  void run(const ControlFlow &Flow, ArrayRef<spwave_access> Accesses);

private:
  Value *expand(const SCEV *S) {
    return Expander.expandCodeFor(S, S->getType(), B.GetInsertPoint());
  }
  bool batchTouch(Marker &Touch);
  void skipIfIdle();

  const Loop &L;
  ScalarEvolution &SE;
  Precision Wanted;
  SCEVExpander Expander;
  IRBuilder<> B;
  Value *Rounds = nullptr; ///< How often the loop goes back to its header.
};
} // namespace

bool Batcher::batchTouch(Marker &Touch) {
  const SCEV *Low = SE.getSCEV(Touch.value(InspectorSlice::Low));
  std::optional<APInt> Size = SE.computeConstantDifference(
      SE.getSCEV(Touch.value(InspectorSlice::High)), Low);
  bool IsExact = Wanted == Precision::Exact;
  if (!Size || !Size->isStrictlyPositive() ||
      (IsExact && !isa<Constant>(Touch.value(InspectorSlice::Segment))))
    return false;
  int64_t Stride = 0;
  if (const auto *Moving = dyn_cast<SCEVAddRecExpr>(Low);
      Moving && Moving->getLoop() == &L) {
    const auto *Step = dyn_cast<SCEVConstant>(Moving->getStepRecurrence(SE));
    if (!Step || Step->getAPInt().abs().ugt(Size->getLimitedValue(MaxElement) +
                                            (IsExact ? 0 : ShortHole - 1)))
      return false;
    Stride = Step->getAPInt().getSExtValue();
    Low = Moving->getStart();
  }
  if (!SE.isLoopInvariant(Low, &L) ||
      !Expander.isSafeToExpandAt(Low, &*B.GetInsertPoint()))
    return false;

  Value *First = expand(Low);
  Value *Last = B.CreatePtrAdd(First, B.CreateMul(Rounds, B.getInt64(Stride)));
  if (Stride < 0)
    std::swap(First, Last);
  createMarker(B, Marker::Touch,
               {First, B.CreatePtrAdd(Last, B.getInt(*Size)), B.getInt64(0),
                IsExact ? Touch.value(InspectorSlice::Segment) : B.getInt64(0)},
               Touch.id());
  return true;
}

/// Ends a loop after one round if it has nothing left to do.
void Batcher::skipIfIdle() {
  SmallVector<std::pair<Use *, const SCEV *>> Results;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (I.mayHaveSideEffects() || !L.isInnermost())
        return;
      for (Use &U : I.uses()) {
        if (L.contains(cast<Instruction>(U.getUser())))
          continue;
        const SCEV *Last = SE.isSCEVable(I.getType())
                               ? SE.getSCEVAtScope(&I, L.getParentLoop())
                               : nullptr;
        if (!Last || !SE.isLoopInvariant(Last, &L) ||
            !Expander.isSafeToExpandAt(Last, &*B.GetInsertPoint()))
          return;
        Results.emplace_back(&U, Last);
      }
    }
  for (auto [U, Last] : Results)
    *U = expand(Last);
  auto *Back = cast<BranchInst>(L.getLoopLatch()->getTerminator());
  Back->setCondition(B.getInt1(!L.contains(Back->getSuccessor(0))));
}

void Batcher::run(const ControlFlow &Flow, ArrayRef<spwave_access> Accesses) {
  SmallVector<Marker *> Regular;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (auto *M = dyn_cast<Marker>(static_cast<Value *>(&I))) {
        if (M->kind() == Marker::ExitIf)
          return;
        if (Flow.Loops.getLoopFor(Block) == &L &&
            Flow.Dominators.dominates(Block, L.getLoopLatch()))
          Regular.push_back(M);
      }
  const SCEV *Count = SE.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Count) ||
      SE.getTypeSizeInBits(Count->getType()) > 64 ||
      !Expander.isSafeToExpandAt(Count, &*B.GetInsertPoint()))
    return;
  Rounds = B.CreateZExt(expand(Count), B.getInt64Ty());

  // The limit on steps comes first, and keeps the ranges from overflowing.
  // The work of each of the outermost loop's iterations is told apart.
  Value *Trips =
      B.CreateBinaryIntrinsic(Intrinsic::uadd_sat, Rounds, B.getInt64(1));
  for (Marker *&M : Regular)
    if ((M->kind() == Marker::Step && M->value(0) == B.getInt64(1)) ||
        (M->kind() == Marker::Work && !L.isOutermost() &&
         isa<Constant>(M->value(0)))) {
      createMarker(B, M->kind(), B.CreateMul(Trips, M->value(0)));
      std::exchange(M, nullptr)->eraseFromParent();
    }
  // Each step is to wait only for what it reads itself.
  bool HasSteps =
      any_of(Regular, [](Marker *M) { return M && M->kind() == Marker::Part; });
  auto MayLeaveStep = [](const spwave_access &Info) {
    return Info.role != SPWAVE_READ && !(Info.flags & SPWAVE_IN_STEP);
  };
  for (Marker *M : Regular)
    if (M && M->kind() == Marker::Touch &&
        (!HasSteps || MayLeaveStep(Accesses[M->id()])) && batchTouch(*M))
      M->eraseFromParent();
  skipIfIdle();
}

/// Whether noting an index for \p First makes it needless for \p Second.
static bool covers(const spwave_access &First, const spwave_access &Second) {
  return First.role == SPWAVE_INDEX && Second.role == SPWAVE_INDEX &&
         First.array == Second.array && First.granule == Second.granule &&
         First.stride == Second.stride &&
         !(First.flags & ~Second.flags & (SPWAVE_APART | SPWAVE_INTERLEAVED)) &&
         First.stage <= Second.stage &&
         (!(Second.flags & SPWAVE_ASCENDING) ||
          ((First.flags & SPWAVE_ASCENDING) &&
           First.property == Second.property));
}

static void dropRepeats(Function &F, ArrayRef<spwave_access> Accesses,
                        const DominatorTree &Dominators, ScalarEvolution &SE) {
  SmallVector<Marker *> Touches = findMarkers(F, Marker::Touch), Repeats;
  for (Marker *Second : Touches)
    if (any_of(Touches, [&](Marker *First) {
          return covers(Accesses[First->id()], Accesses[Second->id()]) &&
                 all_of(std::array{InspectorSlice::Low, InspectorSlice::High},
                        [&](unsigned End) {
                          return SE.getSCEV(First->value(End)) ==
                                 SE.getSCEV(Second->value(End));
                        }) &&
                 Dominators.dominates(First, Second);
        }))
      Repeats.push_back(Second);
  for (Marker *Repeat : Repeats)
    Repeat->eraseFromParent();
}

void spwave::batchMarkers(Function &F, ArrayRef<spwave_access> Accesses,
                          Precision Wanted) {
  ControlFlow Flow(F);
  Evolution Analysis(F, Flow.Dominators, Flow.Loops);
  dropRepeats(F, Accesses, Flow.Dominators, Analysis.SE);
  SmallVector<Loop *, 4> Nest = Flow.Loops.getLoopsInPreorder();
  for (Loop *L : reverse(Nest))
    if (L->getLoopPreheader() && L->getLoopLatch() &&
        L->getExitingBlock() == L->getLoopLatch())
      Batcher(*L, Analysis.SE, Wanted).run(Flow, Accesses);
}
