//===- Pruning.cpp - Cuts a copy of a kernel down -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/ir/Pruning.h"

#include "analysis/kernel/ControlFlow.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/kernel/Slice.h"
#include "transforms/ir/Emit.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace spwave;

/// Copies of shared paths can multiply, so their total is bounded.
static constexpr unsigned MaxInstructions = 20'000;

static void replaceByJump(Instruction &Branch, BasicBlock *Target) {
  ReplaceInstWithInst(&Branch, BranchInst::Create(Target));
}

void spwave::replaceByPoison(Instruction &I) {
  I.replaceAllUsesWith(PoisonValue::get(I.getType()));
  I.eraseFromParent();
}

void spwave::dropUnavailable(Function &Original, ValueToValueMapTy &Map,
                             function_ref<bool(const Value *)> IsUnavailable) {
  for (Instruction &Own : instructions(Original)) {
    auto *I = cast<Instruction>(Map[&Own]);
    auto *M = dyn_cast<Marker>(static_cast<Value *>(I));
    if (M ? M->kind() == Marker::Next ||
                (M->kind() != Marker::State && !IsUnavailable(&Own))
          : !IsUnavailable(&Own))
      continue;
    if (auto *Branch = dyn_cast<BranchInst>(I);
        Branch && Branch->isConditional())
      Branch->setCondition(PoisonValue::get(Branch->getCondition()->getType()));
    if (!I->isTerminator())
      replaceByPoison(*I);
  }
}

void spwave::pruneToMarkers(Function &F, ArrayRef<Instruction *> Kept) {
  ControlFlow Flow(F);
  SmallVector<Instruction *> Roots(Kept);
  for (Instruction &I : make_filter_range(instructions(F), IsaPred<Marker>))
    Roots.push_back(&I);
  Slice Live = backwardSlice(Roots, Flow.PostDominators);
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (!I.isTerminator() && !Live.contains(&I))
      replaceByPoison(I);
  // A branch that leads to a live PHI is live, so none needs an update.
  for (BasicBlock &Block : F)
    if (Instruction *Branch = Block.getTerminator();
        Branch->getNumSuccessors() > 1 && !Live.contains(Branch))
      replaceByJump(*Branch, Flow.joinOf(&Block));
  EliminateUnreachableBlocks(F, nullptr, /*KeepOneInputPHIs=*/true);
}

void spwave::makeSpeculatable(Function &F) {
  stripDebugInfo(F);
  spellOutSums(F);
  for (Instruction &I : instructions(F)) {
    dropAssumptions(I, {F.getContext().getMDKindID(SpeculativeTag),
                        F.getContext().getMDKindID(ReplayedTag)});
    I.setMetadata(LLVMContext::MD_loop, nullptr);
    if (!I.isIntDivRem() || isSafeToSpeculativelyExecute(&I))
      continue;
    IRBuilder<> B(&I);
    Value *Traps = emitTrapTest(B, I);
    I.setOperand(1, B.CreateSelect(Traps, ConstantInt::get(I.getType(), 1),
                                   I.getOperand(1)));
  }
}

BasicBlock *spwave::splitWay(BranchInst &Branch, unsigned Way) {
  BasicBlock *From = Branch.getParent(), *To = Branch.getSuccessor(Way);
  BasicBlock *Middle = BasicBlock::Create(
      From->getContext(), Way ? "else" : "then", From->getParent(), To);
  BranchInst::Create(To, Middle);
  To->replacePhiUsesWith(From, Middle);
  Branch.setSuccessor(Way, Middle);
  return Middle;
}

/// The two ways may share blocks, so the first is a copy:
///
///     branch -> copy of the first way -> second way -> join
static void detour(BranchInst &Branch, BasicBlock *Join) {
  BasicBlock *From = Branch.getParent();
  if (Branch.getSuccessor(0) == Branch.getSuccessor(1)) {
    Branch.getSuccessor(0)->removePredecessor(From, /*KeepOneInputPHIs=*/true);
    return replaceByJump(Branch, Branch.getSuccessor(0));
  }
  if (is_contained(Branch.successors(), Join))
    return replaceByJump(Branch,
                         Branch.getSuccessor(Branch.getSuccessor(0) == Join));
  BasicBlock *First = splitWay(Branch, 0), *Second = splitWay(Branch, 1);
  BlockSet Way = blocksBefore({First}, Join);
  ValueToValueMapTy Map;
  Map[Join] = Second;
  SmallVector<BasicBlock *> Copies;
  for (BasicBlock *Block : Way) {
    Map[Block] =
        Copies.emplace_back(CloneBasicBlock(Block, Map, "", From->getParent()));
    for (PHINode &Phi : Copies.back()->phis())
      Phi.removeIncomingValueIf([&](unsigned Index) {
        return !Way.contains(Phi.getIncomingBlock(Index));
      });
  }
  remapInstructionsInBlocks(Copies, Map);
  replaceByJump(Branch, Copies.front());
}

Error spwave::takeBothWays(Function &F) {
  // Inner branches come first. The joins are those of the unchanged function.
  SmallVector<std::pair<BranchInst *, BasicBlock *>> Branches;
  ControlFlow Flow(F);
  for (BasicBlock *Block : post_order(&F))
    if (auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
        Branch && Branch->isConditional() &&
        isa<PoisonValue>(Branch->getCondition()))
      Branches.emplace_back(Branch, Flow.joinOf(Block));
  for (auto [Branch, Join] : Branches) {
    detour(*Branch, Join);
    if (F.getInstructionCount() > MaxInstructions)
      return refuse(Reason::TooLarge);
  }
  EliminateUnreachableBlocks(F, nullptr, /*KeepOneInputPHIs=*/true);
  return Error::success();
}
