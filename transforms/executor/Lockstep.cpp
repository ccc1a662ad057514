//===- Lockstep.cpp - Rows of any length in lanes -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/executor/Lockstep.h"
#include "analysis/kernel/ControlFlow.h"
#include "transforms/executor/UnrollAndJam.h"
#include "transforms/ir/Generated.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace spwave;

using Branches = SmallPtrSet<const Instruction *, 8>;

/// Adds the tail of \p L, and notes where the lanes \p MayPart.
///
///     do body; while (all go on);
///     if (!all are done)
///       for each lane: if (it goes on) do body; while (it goes on);
static SoloRegion addTail(Loop &L, Branches &MayPart) {
  BasicBlock *Exit = L.getExitBlock();
  Function *F = Exit->getParent();
  // A copy of the loop then takes over from it with no further ado.
  for (BasicBlock *Block : {L.getHeader(), Exit})
    while (auto *Phi = dyn_cast<PHINode>(&Block->front()))
      DemotePHIToStack(Phi);
  auto NewBlock = [&](StringRef Name) {
    return BasicBlock::Create(F->getContext(), Name, F, Exit);
  };
  BasicBlock *Ended = NewBlock("ended"), *Start = NewBlock("tail"),
             *End = NewBlock("tail.end");
  ValueToValueMapTy Map;
  Map[Exit] = End;
  SoloRegion Tail = {Start};
  for (BasicBlock *Block : L.blocks())
    Map[Block] = Tail.emplace_back(CloneBasicBlock(Block, Map, ".tail", F));
  remapInstructionsInBlocks(Tail, Map);
  Tail.push_back(End);

  auto *Latch = cast<BranchInst>(L.getLoopLatch()->getTerminator());
  IRBuilder<> B(Latch);
  if (Latch->getSuccessor(0) == Exit)
    InvertBranch(Latch, B);
  Latch->setSuccessor(1, Ended);
  Value *GoesOn = Latch->getCondition();
  B.SetInsertPoint(Ended);
  MayPart.insert({Latch, B.CreateCondBr(B.CreateNot(GoesOn), Exit, Start)});
  B.SetInsertPoint(Start);
  B.CreateCondBr(GoesOn, cast<BasicBlock>(Map[L.getHeader()]), End);
  B.SetInsertPoint(End);
  B.CreateBr(Exit);
  return Tail;
}

/// Makes the branch of \p Block take its first way if all its lanes would.
/// Returns their vote, or null if there is no choice.
static Instruction *holdVote(BasicBlock &Block) {
  SmallVector<Marker *> Lanes;
  for (Instruction &I : Block)
    if (auto *Lane = dyn_cast<Marker>(&I))
      Lanes.push_back(Lane);
  if (Lanes.empty())
    return nullptr;
  IRBuilder<> B(Block.getTerminator());
  Value *Bits = B.getInt8(0);
  for (auto [Index, Lane] : enumerate(Lanes))
    Bits = B.CreateOr(
        B.CreateShl(B.CreateZExt(Lane->value(0), B.getInt8Ty()), Index), Bits);
  Value *Vote = B.CreateFreeze(Bits, "vote");
  Value *All = B.CreateICmpEQ(Vote, B.getInt8((1U << Lanes.size()) - 1));
  cast<BranchInst>(Block.getTerminator())->setCondition(All);
  if (Lanes.size() > 1 && !Lanes.front()->id())
    createMarker(B, Marker::ExitIf, B.CreateXor(All, B.CreateIsNotNull(Vote)));
  return cast<Instruction>(Vote);
}

Lockstep spwave::runInLockstep(Function &Step, unsigned Lanes) {
  ControlFlow Flow(Step);
  SmallVector<Loop *> Uneven;
  for (Loop *L : Flow.Loops)
    if (L->getLoopLatch() && L->getExitingBlock() == L->getLoopLatch()) {
      formLCSSARecursively(*L, Flow.Dominators, &Flow.Loops, nullptr);
      Uneven.push_back(L);
    }
  Branches MayPart;
  SmallVector<SoloRegion> Tails;
  for (Loop *L : Uneven)
    Tails.push_back(addTail(*L, MayPart));
  for (BasicBlock &Block : Step)
    if (Instruction *Branch = Block.getTerminator();
        Branch->getNumSuccessors() > 1) {
      IRBuilder<> B(Branch);
      createMarker(B, Marker::Check, cast<BranchInst>(Branch)->getCondition(),
                   /*Id=*/MayPart.contains(Branch));
    }

  Lockstep Result = {unrollAndJam(Step, Lanes, Tails)};
  for (BasicBlock &Block : *Result.Body)
    if (Instruction *Vote = holdVote(Block))
      Result.Votes.push_back(Vote);
  eraseMarkers(*Result.Body, Marker::Check);
  runPasses(*Result.Body, "mem2reg");
  return Result;
}
