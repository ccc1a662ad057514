//===- CacheKey.cpp - What a schedule depends on --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/dataflow/CacheKey.h"
#include "analysis/kernel/Slice.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

/// What decides the operands of \p I and whether it runs, in this iteration or
/// through a recurrence.
static Slice causesOf(Instruction &I, const Kernel &Inspector,
                      PostDominatorTree &PostDominators) {
  SmallSetVector<Instruction *, 8> Roots;
  auto AddSource = [&](Value *V) {
    if (auto *Arg = dyn_cast<Argument>(V)) {
      if (Arg->getArgNo() <= Inspector.NumInputs)
        return;
      V = Inspector.marker(Marker::Next)
              .value(Arg->getArgNo() - Inspector.NumInputs - 1);
      // One carried value may be handed to another, even in a circle.
      if (isa<Argument>(V))
        V = &Inspector.marker(Marker::Next);
    }
    if (auto *Source = dyn_cast<Instruction>(V))
      Roots.insert(Source);
  };
  for_each(I.operand_values(), AddSource);
  Roots.set_union(decidingBranches(SmallPtrSet<BasicBlock *, 1>{I.getParent()},
                                   PostDominators));
  Slice Causes;
  for (size_t Known = 0; Known != Roots.size();) {
    Known = Roots.size();
    Causes = backwardSlice(Roots.getArrayRef(), PostDominators);
    for (Instruction *Cause : Causes)
      for (Value *Operand :
           make_filter_range(Cause->operand_values(), IsaPred<Argument>))
        AddSource(Operand);
  }
  return Causes;
}

static bool isUnavailableBranch(const Instruction *I) {
  const auto *Branch = dyn_cast<BranchInst>(I);
  return Branch && Branch->isConditional() &&
         isa<PoisonValue>(Branch->getCondition());
}

SmallVector<IndexLoad> spwave::findIndexLoads(const Kernel &Inspector,
                                              bool MayStop) {
  PostDominatorTree PostDominators(*Inspector.Body);
  for (Marker *Exit : findMarkers(*Inspector.Body, Marker::ExitIf))
    MayStop |=
        any_of(causesOf(*Exit, Inspector, PostDominators), IsaPred<LoadInst>);

  SmallVector<IndexLoad> Loads;
  DenseMap<Instruction *, Slice> Causes;
  for (Instruction &I : instructions(*Inspector.Body))
    if (auto *Load = dyn_cast<LoadInst>(&I))
      Loads.push_back({Load});
  for (IndexLoad &L : Loads) {
    const Slice &Own = Causes[L.Load] =
        causesOf(*L.Load, Inspector, PostDominators);
    L.Speculative = MayStop || L.Load->hasMetadata(SpeculativeTag) ||
                    Own.contains(L.Load) || any_of(Own, isUnavailableBranch);
  }

  // Counting itself, a load has more causes than any that is strictly among
  // them.
  auto Rank = [&](const IndexLoad &L) {
    return Causes[L.Load].size() + !Causes[L.Load].contains(L.Load);
  };
  sort(Loads, [&](const IndexLoad &A, const IndexLoad &B) {
    return Rank(A) < Rank(B);
  });
  for (IndexLoad &L : Loads)
    for (const IndexLoad &Earlier : Loads)
      if (Causes[L.Load].contains(Earlier.Load) &&
          !Causes[Earlier.Load].contains(L.Load))
        L.Stage = std::max(L.Stage, Earlier.Stage + 1);
  return Loads;
}

/// The array that the pointer operand \p U is only compared with or measured
/// from, if there is one.
static Value *frameOf(const Use &U, const Kernel &Inspector,
                      ArrayRef<Value *> BaseOfAccess) {
  if (auto *Compare = dyn_cast<ICmpInst>(U.getUser()))
    return Inspector.baseOf(Compare->getOperand(1 - U.getOperandNo()));
  auto *M = dyn_cast<Marker>(U.getUser());
  if (M && M->kind() == Marker::Touch)
    return BaseOfAccess[M->id()];
  if (M && is_contained({Marker::Audit, Marker::Store, Marker::Log}, M->kind()))
    return Inspector.baseOf(U);
  if (M && M->kind() == Marker::Next)
    return Inspector.start(U.getOperandNo() - Marker::FirstValue);
  return nullptr;
}

SmallVector<unsigned> spwave::findKeyInputs(const Kernel &Inspector,
                                            ArrayRef<Value *> BaseOfAccess) {
  SmallBitVector Key(Inspector.NumInputs);
  auto AddToKey = [&](Value *V) {
    if (V && Inspector.isInput(V))
      Key.set(cast<Argument>(V)->getArgNo());
  };
  for (unsigned Index = 0; Index < Inspector.numCarried(); ++Index)
    if (!Inspector.start(Index)->getType()->isPointerTy() &&
        !isa<PoisonValue>(Inspector.marker(Marker::Next).value(Index)))
      AddToKey(Inspector.start(Index));

  for (Instruction &I : instructions(*Inspector.Body))
    for (Use &U : I.operands()) {
      if (!U->getType()->isPointerTy()) {
        AddToKey(U);
        continue;
      }
      // Each load has its Touch marker, and the others only derive a pointer.
      if (isa<LoadInst, GetElementPtrInst, PHINode, SelectInst, FreezeInst>(
              I) ||
          isa<Function, PoisonValue>(U))
        continue;
      Value *Frame = frameOf(U, Inspector, BaseOfAccess);
      if (!Frame || Frame != Inspector.baseOf(U)) {
        AddToKey(Frame);
        for_each(Inspector.rootsOf(U), AddToKey);
      }
    }
  return to_vector_of<unsigned>(Key.set_bits());
}
