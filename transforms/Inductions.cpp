//===- Inductions.cpp - Variables that follow from the iteration ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/Inductions.h"
#include "analysis/PhiWeb.h"

#include "transforms/Generated.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace spwave;

/// The most instructions that are repeated to get a value back.
static constexpr size_t MaxRepeated = 16;

namespace {

struct Counter {
  PHINode *Phi;
  Value *Start, *Step;
  bool NeverWraps;
};

/// Computes what a value was in the iteration before.
class Lookback {
public:
  Lookback(const Loop &L, PHINode &Iteration) : L(L), Iteration(Iteration) {}

  /// Notes the instructions that \p V needs. Fails if they cannot be repeated.
  bool collect(Value *V);
  Value *emit(Value *V, IRBuilderBase &B) const;

private:
  const Loop &L;
  PHINode &Iteration;
  SmallSetVector<Instruction *, 8> Needed; ///< Each comes after its operands.
  unsigned Visits = 0;
};

} // namespace

static SmallVector<Counter> findCounters(const Loop &L,
                                         SCEVExpander &Expander) {
  ScalarEvolution &SE = *Expander.getSE();
  SmallVector<Counter> Counters;
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (!SE.isSCEVable(Phi.getType()) ||
        SE.getTypeSizeInBits(Phi.getType()) > 64)
      continue;
    const auto *Values = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(&Phi));
    if (!Values || Values->getLoop() != &L || !Values->isAffine() ||
        !Expander.isSafeToExpand(Values->getOperand(1)))
      continue;
    const SCEV *Step = Values->getOperand(1);
    BasicBlock *Preheader = L.getLoopPreheader();
    Counters.push_back({&Phi, Phi.getIncomingValueForBlock(Preheader),
                        Expander.expandCodeFor(Step, Step->getType(),
                                               Preheader->getTerminator()),
                        Values->hasNoSignedWrap()});
  }
  return Counters;
}

static Value *emitCounter(const Counter &C, Value *Iteration,
                          IRBuilderBase &B) {
  Value *Step = B.CreateSExt(C.Step, B.getInt64Ty());
  Value *Advance =
      Step == B.getInt64(1) ? Iteration : B.CreateMul(Iteration, Step);
  if (C.Phi->getType()->isPointerTy())
    return B.CreatePtrAdd(C.Start, Advance);
  Value *Start = B.CreateSExt(C.Start, B.getInt64Ty());
  Value *Wide = Start == B.getInt64(0)
                    ? Advance
                    : B.CreateAdd(Start, Advance, "", false, C.NeverWraps);
  return B.CreateTrunc(Wide, C.Phi->getType(), "", false, C.NeverWraps);
}

/// If \p V only chooses among equal loads, returns one of them, and else \p V.
static Value *throughReloads(Value *V) {
  auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi)
    return V;
  PhiWeb Web(*Phi);
  return Web.choosesAmongReloads() ? Web.Sources.front() : V;
}

bool Lookback::collect(Value *V) {
  if (V == &Iteration || L.isLoopInvariant(V))
    return true;
  auto *I = cast<Instruction>(throughReloads(V));
  if (Needed.contains(I))
    return true;
  if (++Visits > MaxRepeated || !I->getType()->isIntOrPtrTy() ||
      isa<PHINode>(I) ||
      !(isa<LoadInst>(I) || isSafeToSpeculativelyExecute(I)) ||
      !all_of(I->operand_values(),
              [&](Value *Operand) { return collect(Operand); }))
    return false;
  Needed.insert(I);
  return true;
}

Value *Lookback::emit(Value *V, IRBuilderBase &B) const {
  SmallDenseMap<Value *, Value *> Before = {
      {&Iteration, B.CreateNSWSub(&Iteration, B.getInt64(1))}};
  auto Earlier = [&](Value *Now) {
    return Before.lookup_or(throughReloads(Now), Now);
  };
  // The first iteration looks back at one that never ran.
  for (Instruction *I : Needed) {
    Instruction *Copy = B.Insert(I->clone(), I->getName());
    Copy->dropUBImplyingAttrsAndMetadata({LLVMContext::MD_tbaa});
    Copy->dropPoisonGeneratingAnnotations();
    if (isa<LoadInst>(Copy))
      Copy->setMetadata(SpeculativeTag, MDNode::get(B.getContext(), {}));
    for (Use &Operand : Copy->operands())
      Operand = Earlier(Operand);
    Before[I] = Copy;
  }
  return Earlier(V);
}

/// That the first value is what such a load would give is a guess, and is
/// checked.
static void reloadForwarded(PHINode &Phi, const LoopCopy &Copy, const Loop &L,
                            PHINode &Iteration, IRBuilderBase &B) {
  Value *Start = Phi.getIncomingValueForBlock(L.getLoopPreheader());
  Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
  Lookback Previous(L, Iteration);
  if (&Phi == &Iteration || Phi.hasOneUse() || !Phi.getType()->isIntOrPtrTy() ||
      !Copy.mayBeLoadedBefore(Start) || L.isLoopInvariant(Next) ||
      !Previous.collect(Next))
    return;
  Value *Reloaded = Previous.emit(Next, B);
  Value *Agrees = B.CreateICmpEQ(Reloaded, Start);
  createMarker(B, Marker::Check,
               B.CreateOr(Agrees, B.CreateIsNotNull(&Iteration)),
               Marker::Essential);
  Phi.replaceAllUsesWith(Reloaded);
  Phi.eraseFromParent();
}

PHINode *spwave::numberIterations(LoopCopy &Copy, const Loop &L,
                                  SCEVExpander &Expander) {
  SmallVector<Counter> Counters = findCounters(L, Expander);
  IRBuilder<> B(L.getHeader(), L.getHeader()->begin());
  PHINode *Iteration = B.CreatePHI(B.getInt64Ty(), 2);
  Iteration->addIncoming(B.getInt64(0), L.getLoopPreheader());
  Iteration->addIncoming(PoisonValue::get(B.getInt64Ty()), L.getLoopLatch());
  B.SetInsertPoint(L.getHeader()->getFirstNonPHIIt());
  for (const Counter &C : Counters) {
    C.Phi->replaceAllUsesWith(emitCounter(C, Iteration, B));
    C.Phi->eraseFromParent();
  }
  for (PHINode &Phi : make_early_inc_range(L.getHeader()->phis()))
    reloadForwarded(Phi, Copy, L, *Iteration, B);
  return Iteration;
}
