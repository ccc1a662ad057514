//===- Hoist.cpp - Moves invariants ahead of a loop -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM leaves `matrix->rowptr` in a loop when a store might change it. Here it
/// is loaded once, and the runtime checks that no store does. The load that
/// stays behind has no uses and carries FixedTag. A load that has moved
/// carries SpeculativeTag unless the loop was sure to read the same address.
/// Likewise `rowptr[i + 1]`, which LLVM loads again after each store, is loaded
/// once in each iteration.
///
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Accesses.h"
#include "analysis/kernel/PhiWeb.h"
#include "analysis/legality/Effects.h"
#include "transforms/normalize/Steps.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

namespace {

class Hoister {
public:
  Hoister(LoopCopy &Copy, Loop &L, const DominatorTree &Dominators)
      : Copy(Copy), L(L), Dominators(Dominators),
        B(Copy.Body->getEntryBlock().getTerminator()), Valid(B.getTrue()) {}

  Value *run();

private:
  bool hoist(Instruction &I);
  bool hoistLoad(LoadInst &Load);
  bool mergeReloads(PHINode &Phi);
  void mergeVaryingReloads(PHINode &Phi);
  Instruction *copyAhead(Instruction &I);
  bool seemsWritten(LoadInst &Load) const;
  bool isCertain(LoadInst &Load) const;

  LoopCopy &Copy;
  Loop &L;
  const DominatorTree &Dominators;
  IRBuilder<> B;
  Value *Valid;
  /// The loads that stay behind, and what replaces each.
  SmallVector<std::pair<LoadInst *, Instruction *>> Witnesses;
};

} // namespace

/// Returns the equal of \p I before the loop, which it adds if there is none.
Instruction *Hoister::copyAhead(Instruction &I) {
  for (Instruction &Earlier : *B.GetInsertBlock())
    if (Earlier.isIdenticalToWhenDefined(&I)) {
      Earlier.dropPoisonGeneratingAnnotations();
      return &Earlier;
    }
  Instruction *New = B.Insert(I.clone(), I.getName());
  New->dropUBImplyingAttrsAndMetadata();
  New->dropUnknownNonDebugMetadata();
  New->dropPoisonGeneratingAnnotations();
  if (isa<LoadInst>(New))
    New->setMetadata(SpeculativeTag, MDNode::get(B.getContext(), {}));
  return New;
}

/// Whether the loop writes the same object, other than in another field.
bool Hoister::seemsWritten(LoadInst &Load) const {
  const DataLayout &Layout = Load.getDataLayout();
  auto Conflicts = [&](Instruction &I) {
    auto *Fill = dyn_cast<MemIntrinsic>(&I);
    if (!Fill && !isa<StoreInst>(I))
      return false;
    Value *Target = Fill ? Fill->getRawDest() : getLoadStorePointerOperand(&I);
    if (getUnderlyingObject(Target) !=
        getUnderlyingObject(Load.getPointerOperand()))
      return false;
    if (!Fill && getLoadStoreType(&I)->isFPOrFPVectorTy() &&
        !Load.getType()->isFloatingPointTy())
      return false;
    return Target->getPointerOffsetFrom(Load.getPointerOperand(), Layout)
               .value_or(0) == 0;
  };
  return any_of(L.blocks(),
                [&](BasicBlock *Block) { return any_of(*Block, Conflicts); });
}

static bool dependsOnLoad(const Value *V, unsigned Depth = 0) {
  const auto *I = dyn_cast<Instruction>(V);
  return I && (Depth == MaxAnalysisRecursionDepth || isa<LoadInst>(I) ||
               any_of(I->operand_values(), [&](const Value *Operand) {
                 return dependsOnLoad(Operand, Depth + 1);
               }));
}

/// An address that was itself hoisted is not certain: the loop may change it.
bool Hoister::isCertain(LoadInst &Load) const {
  SmallVector<BasicBlock *> Ends = {L.getLoopLatch()};
  L.getExitingBlocks(Ends);
  return !dependsOnLoad(Load.getPointerOperand()) &&
         all_of(Ends, [&](BasicBlock *End) {
           return Dominators.dominates(Load.getParent(), End);
         });
}

bool Hoister::hoistLoad(LoadInst &Load) {
  if (Load.hasMetadata(FixedTag) ||
      Load.getType()->getPrimitiveSizeInBits() > 64 || seemsWritten(Load))
    return false;
  Instruction *Early = copyAhead(Load);
  if (isCertain(Load))
    Early->setMetadata(SpeculativeTag, nullptr);
  Load.replaceAllUsesWith(Early);
  if (any_of(Witnesses, [&](auto Old) {
        return Old.second == Early && Dominators.dominates(Old.first, &Load);
      })) {
    Load.eraseFromParent();
    return true;
  }
  Load.setMetadata(FixedTag, MDNode::get(B.getContext(), {}));
  Witnesses.emplace_back(&Load, Early);
  return true;
}

/// Where LLVM has loaded a field before the loop and again after each store, a
/// web of PHIs joins the loads. They are all one value.
bool Hoister::mergeReloads(PHINode &Phi) {
  SmallSetVector<Value *, 2> Sources = PhiWeb(Phi).Sources;
  if (Sources.empty() ||
      !all_of(Sources, [&](Value *V) { return L.isLoopInvariant(V); }))
    return false;

  if (Sources.size() == 2 && Phi.getParent() == L.getHeader()) {
    Value *Start = Phi.getIncomingValueForBlock(B.GetInsertBlock());
    Value *Reloaded = Sources[Sources[0] == Start];
    if (!Copy.mayBeLoadedBefore(Start) || !dependsOnLoad(Reloaded))
      return false;
    Valid = B.CreateAnd(B.CreateICmpEQ(Start, Reloaded), Valid, "unchanged");
    Sources.remove(Start);
  }
  if (Sources.size() != 1)
    return false;
  Phi.replaceAllUsesWith(Sources.front());
  Phi.eraseFromParent();
  return true;
}

/// The same for an element such as `rowptr[i + 1]`, which is one value within
/// an iteration.
void Hoister::mergeVaryingReloads(PHINode &Phi) {
  PhiWeb Web(Phi);
  if (!Phi.getType()->isIntOrPtrTy() || !Web.choosesAmongReloads())
    return;
  for (Value *Source : Web.Sources) {
    auto *First = cast<LoadInst>(Source);
    // No member can then hold on to a value from before the first load.
    auto Follows = [&](Value *V) {
      return V == First || Dominators.dominates(First, cast<Instruction>(V));
    };
    if (!L.contains(First) || mayBeLocal(First->getPointerOperand()) ||
        seemsWritten(*First) || !all_of(Web.Sources, Follows) ||
        !all_of(Web.Phis, Follows))
      continue;
    First->setMetadata(FixedTag, MDNode::get(B.getContext(), {}));
    Phi.replaceAllUsesWith(First);
    Phi.eraseFromParent();
    return;
  }
}

/// Whether \p I loads a number that a branch may test, as a check of the
/// arguments does.
static bool isTested(const Instruction &I, const Loop &L) {
  return isa<LoadInst>(I) && I.getType()->isFloatingPointTy() &&
         !L.isInnermost() && any_of(I.users(), [&](const User *U) {
           return isa<FPToSIInst, FPToUIInst>(U) ||
                  (isa<FCmpInst>(U) &&
                   any_of(U->operands(), IsaPred<Constant>));
         });
}

bool Hoister::hoist(Instruction &I) {
  if (!I.getType()->isIntOrPtrTy() && !isTested(I, L))
    return false;
  if (auto *Phi = dyn_cast<PHINode>(&I))
    return mergeReloads(*Phi);
  // Each iteration will have its own local variables.
  if (!L.hasLoopInvariantOperands(&I) || any_of(I.operand_values(), mayBeLocal))
    return false;
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return hoistLoad(*Load);
  if (!isIndexing(I))
    return false;
  I.replaceAllUsesWith(copyAhead(I));
  I.eraseFromParent();
  return true;
}

Value *Hoister::run() {
  ReversePostOrderTraversal Order(Copy.Body.get());
  for (bool Changed = true; std::exchange(Changed, false);)
    for (BasicBlock *Block : Order)
      if (L.contains(Block))
        for (Instruction &I : make_early_inc_range(*Block))
          Changed |= hoist(I);
  for (BasicBlock *Block : L.blocks())
    for (PHINode &Phi : make_early_inc_range(Block->phis()))
      mergeVaryingReloads(Phi);
  return Valid;
}

Value *spwave::hoistInvariants(LoopCopy &Copy, Loop &L,
                               const DominatorTree &Dominators) {
  return Hoister(Copy, L, Dominators).run();
}
