//===- Inductions.cpp - Variables that follow from the iteration ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An iteration can run on its own only if it can find the values that it
/// starts with. Counters are a function of its number. So is `rowptr[i]` where
/// LLVM has kept it from the `rowptr[i + 1]` of the iteration before.
///
//===----------------------------------------------------------------------===//

#include "transforms/normalize/Steps.h"

#include "analysis/kernel/Accesses.h"
#include "analysis/kernel/Evolution.h"
#include "analysis/kernel/PhiWeb.h"
#include "analysis/legality/Effects.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace spwave;

/// The most instructions that are repeated to get a value back.
static constexpr size_t MaxRepeated = 16;

namespace {

struct Counter {
  PHINode *Phi;
  Value *Start, *Step;
  bool NeverWraps; ///< Neither does the distance from its start, in 64 bits.
};

/// Computes what a value was in the iteration before.
class Lookback {
public:
  Lookback(const Loop &L, PHINode &Iteration) : L(L), Iteration(Iteration) {}

  /// Notes the instructions that \p V needs. Fails if they cannot be repeated.
  bool collect(Value *V);
  /// Looks back from iteration \p Number. Each load gets \p Tag.
  Value *emit(Value *V, Value *Number, StringRef Tag, IRBuilderBase &B) const;

private:
  const Loop &L;
  PHINode &Iteration;
  SmallSetVector<Instruction *, 8> Needed; ///< Each comes after its operands.
  unsigned Visits = 0;
};

} // namespace

/// Whether any number of iterations of \p L times \p Step fits in 64 bits. A
/// counter that goes from one end of its type to the other does not wrap, but
/// this product does.
static bool isDistanceExact(const Loop &L, const SCEV *Step,
                            ScalarEvolution &SE) {
  // More iterations would take years.
  unsigned TripBits = 56;
  if (const auto *Rounds =
          dyn_cast<SCEVConstant>(SE.getConstantMaxBackedgeTakenCount(&L)))
    TripBits = std::min(TripBits, Rounds->getAPInt().getActiveBits());
  return SE.getTypeSizeInBits(Step->getType()) < 64 ||
         SE.getSignedRange(Step).getMinSignedBits() + TripBits <= 64;
}

static SmallVector<Counter> findCounters(const Loop &L,
                                         SCEVExpander &Expander) {
  ScalarEvolution &SE = *Expander.getSE();
  SmallVector<Counter> Counters;
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (!isCounter(Phi, L, SE))
      continue;
    const auto *Values = cast<SCEVAddRecExpr>(SE.getSCEV(&Phi));
    const SCEV *Step = Values->getOperand(1);
    if (!Expander.isSafeToExpand(Step))
      continue;
    BasicBlock *Preheader = L.getLoopPreheader();
    Counters.push_back(
        {&Phi, Phi.getIncomingValueForBlock(Preheader),
         Expander.expandCodeFor(Step, Step->getType(),
                                Preheader->getTerminator()),
         Values->hasNoSignedWrap() && isDistanceExact(L, Step, SE)});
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
  // A local array holds nothing of the iteration before.
  if (++Visits > MaxRepeated || isa<PHINode>(I) ||
      (isa<LoadInst>(I) ? mayBeLocal(I->getOperand(0)) : !isIndexing(*I)) ||
      !all_of(I->operand_values(),
              [&](Value *Operand) { return collect(Operand); }))
    return false;
  Needed.insert(I);
  return true;
}

Value *Lookback::emit(Value *V, Value *Number, StringRef Tag,
                      IRBuilderBase &B) const {
  SmallDenseMap<Value *, Value *> Before = {
      {&Iteration, B.CreateNSWSub(Number, B.getInt64(1))}};
  auto Earlier = [&](Value *Now) {
    Value *Then = Before.lookup(throughReloads(Now));
    return Then ? Then : Now;
  };
  // The first iteration looks back at one that never ran.
  for (Instruction *I : Needed) {
    Instruction *Copy = B.Insert(I->clone(), I->getName());
    dropAssumptions(*Copy, {LLVMContext::MD_tbaa});
    if (isa<LoadInst>(Copy)) {
      Copy->setMetadata(Tag, MDNode::get(B.getContext(), {}));
      Copy->setNoSanitizeMetadata();
    }
    for (Use &Operand : Copy->operands())
      Operand = Earlier(Operand);
    Before[I] = Copy;
  }
  return Earlier(V);
}

static Value *emitSameBits(IRBuilderBase &B, Value *X, Value *Y) {
  Type *Ty = X->getType();
  if (Ty->isFloatingPointTy())
    Ty = B.getIntNTy(Ty->getPrimitiveSizeInBits());
  return B.CreateICmpEQ(B.CreateBitCast(X, Ty), B.CreateBitCast(Y, Ty));
}

static bool reloadForwarded(PHINode &Phi, const LoopCopy &Copy, const Loop &L,
                            PHINode &Iteration, IRBuilderBase &B,
                            Value **Valid) {
  Value *Start = Phi.getIncomingValueForBlock(L.getLoopPreheader());
  Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
  Type *Ty = Phi.getType();
  bool IsReal = Valid && (Ty->isFloatTy() || Ty->isDoubleTy());
  Lookback Previous(L, Iteration);
  if (&Phi == &Iteration || Phi.hasOneUse() ||
      !(Ty->isIntOrPtrTy() || IsReal) || !Copy.mayBeLoadedBefore(Start) ||
      L.isLoopInvariant(Next) || !Previous.collect(Next))
    return false;
  Value *Reloaded =
      Previous.emit(Next, &Iteration, Valid ? FixedTag : SpeculativeTag, B);
  if (Valid) {
    IRBuilder<> Before(L.getLoopPreheader()->getTerminator());
    Value *First = Previous.emit(Next, B.getInt64(0), SpeculativeTag, Before);
    *Valid = Before.CreateAnd(emitSameBits(Before, First, Start), *Valid);
  } else {
    Value *Agrees = emitSameBits(B, Reloaded, Start);
    createMarker(B, Marker::Check,
                 B.CreateOr(Agrees, B.CreateIsNotNull(&Iteration)),
                 Marker::Essential);
  }
  Phi.replaceAllUsesWith(Reloaded);
  Phi.eraseFromParent();
  return true;
}

void spwave::replaceCounters(const Loop &L, SCEVExpander &Expander,
                             Instruction &Number) {
  SmallVector<Counter> Counters = findCounters(L, Expander);
  IRBuilder<> B(L.getHeader(), isa<PHINode>(Number)
                                   ? L.getHeader()->getFirstNonPHIIt()
                                   : std::next(Number.getIterator()));
  for (const Counter &C : Counters) {
    C.Phi->replaceAllUsesWith(emitCounter(C, &Number, B));
    C.Phi->eraseFromParent();
  }
}

PHINode *spwave::numberIterations(LoopCopy &Copy, const Loop &L,
                                  SCEVExpander &Expander, Value **Valid) {
  IRBuilder<> B(L.getHeader(), L.getHeader()->begin());
  PHINode *Iteration = B.CreatePHI(B.getInt64Ty(), 2);
  Iteration->addIncoming(B.getInt64(0), L.getLoopPreheader());
  Iteration->addIncoming(PoisonValue::get(B.getInt64Ty()), L.getLoopLatch());
  B.SetInsertPoint(L.getHeader()->getFirstNonPHIIt());
  replaceCounters(L, Expander, *Iteration);
  // A stencil hands a value on through several PHIs.
  for (bool Changed = true; std::exchange(Changed, false);)
    for (PHINode &Phi : make_early_inc_range(L.getHeader()->phis()))
      Changed |= reloadForwarded(Phi, Copy, L, *Iteration, B, Valid);
  return Iteration;
}
