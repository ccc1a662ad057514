//===- KernelAnalysis.cpp - What all strategies know of a kernel ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/model/KernelAnalysis.h"
#include "analysis/kernel/Summary.h"
#include "analysis/legality/Effects.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

KernelAnalysis::KernelAnalysis(const Kernel &K, ArrayRef<Access> TheAccesses)
    : K(K), Accesses(TheAccesses), Exits(findMarkers(*K.Body, Marker::ExitIf)),
      Flow(*K.Body), Values(*K.Body, Flow.Dominators, Flow.Loops),
      Moves(K, Accesses, Flow, Values.SE), Carried(classifyCarried(K, Flow)),
      Dataflow(K, Accesses, Carried, Flow), Model(K, Dataflow, Flow),
      Dom(Model) {}

bool KernelAnalysis::hasSpeculatedExit() const {
  return any_of(Exits, [&](Marker *M) { return Dataflow.isUnavailable(M); });
}

bool KernelAnalysis::setsErrno() const {
  return is_contained(map_range(instructions(*K.Body), effectOf),
                      Effect::SetsErrno);
}

bool KernelAnalysis::hasSummaries() const {
  return any_of(instructions(*K.Body), isSummarised);
}

SmallVector<AllocaInst *> KernelAnalysis::temporaries() const {
  SmallVector<AllocaInst *> Found;
  for (Instruction &I : K.Body->getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I); Local && isTemporary(*Local))
      Found.push_back(Local);
  return Found;
}

bool KernelAnalysis::mayNotEnd() {
  return any_of(Flow.Loops.getLoopsInPreorder(), [&](const Loop *L) {
    SmallVector<BasicBlock *> Exiting;
    L->getExitingBlocks(Exiting);
    auto IsAvailable = [&](const BasicBlock *Block) {
      return !Dataflow.isUnavailable(Block->getTerminator()->getOperand(0));
    };
    auto Walks = [&](const Access &A) {
      return L->contains(A.At) && !L->isLoopInvariant(A.Pointer);
    };
    // A walk through memory ends where that does, if it has a count or an
    // inspector can follow it.
    const SCEV *Most = Values.SE.getSymbolicMaxBackedgeTakenCount(L);
    if (any_of(Accesses, Walks))
      return isa<SCEVCouldNotCompute>(Most) && none_of(Exiting, IsAvailable);
    // Any other count must be small, or known before the loop.
    constexpr unsigned Small = 4096;
    const SCEV *Exact = Values.SE.getBackedgeTakenCount(L);
    return Values.SE.getSmallConstantMaxTripCount(L) - 1 >= Small &&
           (isa<SCEVCouldNotCompute>(Exact) ||
            SCEVExprContains(Exact, [](const SCEV *Part) {
              const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
              return Leaf && isa<Instruction>(Leaf->getValue());
            }));
  });
}

bool KernelAnalysis::writesNothing() const {
  return !K.NumPromoted && Exits.empty() &&
         none_of(Accesses, [](const Access &A) { return A.Writes; });
}

Slice KernelAnalysis::indexingOf(ArrayRef<const Access *> Chosen) {
  SmallVector<Instruction *> Roots;
  for (BasicBlock &Block : *K.Body)
    Roots.push_back(Block.getTerminator());
  for (const Access *A : Chosen)
    for (Value *Operand : {A->Pointer, A->Bytes})
      if (auto *Source = dyn_cast<Instruction>(Operand))
        Roots.push_back(Source);
  Slice Found = backwardSlice(Roots, Flow.PostDominators, [&](Use &U) {
    return !Dataflow.isUnavailable(U);
  });
  Found.remove_if([&](Instruction *I) { return Dataflow.isUnavailable(I); });
  return Found;
}
