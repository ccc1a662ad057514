//===- RowCoroutine.cpp - Rows that stop at a tile's edge -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/executor/RowCoroutine.h"
#include "analysis/kernel/LLVMCompat.h"
#include "analysis/legality/Effects.h"
#include "transforms/executor/Iteration.h"
#include "transforms/ir/Generated.h"
#include "transforms/lowering/Evaluator.h"
#include "transforms/normalize/Steps.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace spwave;

namespace {
class CoroutineBuilder {
public:
  CoroutineBuilder(Kernel &K, BasicBlock *Header);
  RowCoroutine run(const Nest &N);

private:
  Value *member(IRBuilderBase &B, unsigned Index) const {
    return B.CreateStructGEP(State, Own, Index);
  }
  bool isResumed(const Use &U) const;
  void hoistArithmetic();
  SmallVector<Instruction *> findLiveValues();
  void moveToState(Instruction &Live, unsigned Index);
  Kernel extractStep() const;
  void addEntry(Value *Steps, Value *Next);

  Kernel &K;
  Function &F;
  Argument *Own, *Limit;
  ControlFlow Flow;
  Loop &Main;
  BasicBlock *Header, *Preheader, *Latch;
  /// The main loop, and all that may follow it.
  BlockSet Resumed;
  StructType *State = nullptr;
};
} // namespace

CoroutineBuilder::CoroutineBuilder(Kernel &K, BasicBlock *Header)
    : K(K), F(*K.Body), Own(F.getArg(F.arg_size() - 2)), Limit(Own + 1),
      Flow(F), Main(*Flow.Loops.getLoopFor(Header)), Header(Header),
      Preheader(Main.getLoopPreheader()), Latch(Main.getLoopLatch()),
      Resumed(blocksBefore({Header})) {}

bool CoroutineBuilder::isResumed(const Use &U) const {
  auto *User = cast<Instruction>(U.getUser());
  auto *Phi = dyn_cast<PHINode>(User);
  return Resumed.contains(Phi ? Phi->getIncomingBlock(U) : User->getParent());
}

/// Addresses that are computed again show how the lanes lie to each other.
void CoroutineBuilder::hoistArithmetic() {
  BasicBlock &Entry = F.getEntryBlock();
  auto IsAtHand = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    return !I || I->getParent() == &Entry;
  };
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    if (Block != &Entry && !Resumed.contains(Block))
      for (Instruction &I : make_early_inc_range(*Block))
        if (isIndexing(I) && !I.mayReadFromMemory() &&
            all_of(I.operand_values(), IsAtHand))
          I.moveBefore(Entry, Entry.getTerminator()->getIterator());
}

SmallVector<Instruction *> CoroutineBuilder::findLiveValues() {
  SmallVector<Instruction *> Live;
  append_range(Live, make_pointer_range(Header->phis()));
  for (BasicBlock &Block : drop_begin(F))
    for (Instruction &I : Block)
      if (!Resumed.contains(&Block) &&
          any_of(I.uses(), [&](const Use &U) { return isResumed(U); }))
        Live.push_back(&I);
  return Live;
}

void CoroutineBuilder::moveToState(Instruction &Live, unsigned Index) {
  auto Store = [&](Value *V, BasicBlock *Block) {
    IRBuilder<> B(Block->getTerminator());
    B.CreateStore(V, member(B, Index));
  };
  auto Load = [&](Instruction *Before) {
    IRBuilder<> B(Before);
    return B.CreateLoad(Live.getType(), member(B, Index), Live.getName());
  };
  if (Live.getParent() == Header) {
    auto &Phi = cast<PHINode>(Live);
    for (BasicBlock *From : {Preheader, Latch})
      Store(Phi.getIncomingValueForBlock(From), From);
    Phi.replaceAllUsesWith(Load(&*Header->getFirstNonPHIIt()));
    Phi.eraseFromParent();
    return;
  }
  for (Use *U : to_vector(make_pointer_range(Live.uses()))) {
    auto *Phi = dyn_cast<PHINode>(U->getUser());
    if (!isResumed(*U) || U->get() != &Live)
      continue;
    if (BasicBlock *From = Phi ? Phi->getIncomingBlock(*U) : nullptr)
      Phi->setIncomingValueForBlock(From, Load(From->getTerminator()));
    else
      U->set(Load(cast<Instruction>(U->getUser())));
  }
  Store(&Live, Live.getParent());
}

Kernel CoroutineBuilder::extractStep() const {
  ValueToValueMapTy Map;
  Kernel Step = cloneKernel(K, Map);
  BasicBlock &Entry = Step.Body->getEntryBlock();
  auto *End = cast<BasicBlock>(Map[Latch]);
  for (BasicBlock *Next : successors(End))
    Next->removePredecessor(End, /*KeepOneInputPHIs=*/true);
  ReplaceInstWithInst(End->getTerminator(), ReturnInst::Create(F.getContext()));
  Entry.getTerminator()->setSuccessor(0, cast<BasicBlock>(Map[Header]));
  EliminateUnreachableBlocks(*Step.Body);
  return Step;
}

/// \p Next is the number of the step that the header is about to run.
void CoroutineBuilder::addEntry(Value *Steps, Value *Next) {
  auto NewBlock = [&](StringRef Name) {
    return BasicBlock::Create(F.getContext(), Name, &F);
  };
  BasicBlock *Resume = NewBlock("resume"), *Paused = NewBlock("paused"),
             *Suspend = NewBlock("suspend");
  IRBuilder<> B(Suspend);
  Type *Word = B.getInt64Ty();
  B.CreateRetVoid();

  Instruction *Start = F.getEntryBlock().getTerminator();
  B.SetInsertPoint(Start->getSuccessor(0)->getFirstInsertionPt());
  for (unsigned Index : {RowCoroutine::NextStep, RowCoroutine::NumSteps})
    B.CreateStore(B.getInt64(0), member(B, Index));
  B.SetInsertPoint(Start);
  Value *Known = B.CreateLoad(Word, member(B, RowCoroutine::NextStep));
  B.CreateCondBr(B.CreateICmpEQ(Known, B.getInt64(RowCoroutine::Fresh)),
                 Start->getSuccessor(0), Resume);
  Start->eraseFromParent();

  B.SetInsertPoint(Preheader->getTerminator());
  B.CreateStore(Steps, member(B, RowCoroutine::NumSteps));
  Preheader->getTerminator()->setSuccessor(0, Resume);

  B.SetInsertPoint(Resume);
  Value *Count = B.CreateLoad(Word, member(B, RowCoroutine::NumSteps));
  Value *End = B.CreateBinaryIntrinsic(Intrinsic::umin, Count, Limit);
  Value *First = B.CreateLoad(Word, member(B, RowCoroutine::NextStep));
  B.CreateCondBr(B.CreateICmpULT(First, End), Header, Suspend);

  auto *Back = cast<BranchInst>(Latch->getTerminator());
  BasicBlock *Exit = Back->getSuccessor(Back->getSuccessor(0) == Header);
  B.SetInsertPoint(Back);
  Value *Following = B.CreateAdd(Next, B.getInt64(1), "step", true, true);
  B.CreateStore(Following, member(B, RowCoroutine::NextStep));
  B.CreateCondBr(B.CreateICmpEQ(Following, End), Paused, Header)
      ->copyMetadata(*Back, {LLVMContext::MD_loop});
  Back->eraseFromParent();

  B.SetInsertPoint(Paused);
  B.CreateCondBr(B.CreateICmpEQ(End, Count), Exit, Suspend);
  Exit->replacePhiUsesWith(Latch, Paused);
}

RowCoroutine CoroutineBuilder::run(const Nest &N) {
  IRBuilder<> B(&*Header->getFirstNonPHIIt());
  Instruction *Next = B.CreateLoad(B.getInt64Ty(), Own, "step");
  {
    Evolution Analysis(F, Flow.Dominators, Flow.Loops);
    SCEVExpander Expander = makeExpander(Analysis.SE, "spwave");
    replaceCounters(Main, Expander, *Next);
  }
  hoistArithmetic();

  bool Carries = !Header->phis().empty();
  SmallVector<Instruction *> Live = findLiveValues();
  SmallVector<Type *> Members(2, B.getInt64Ty());
  for (Instruction *I : Live)
    Members.push_back(I->getType());
  State = StructType::get(F.getContext(), Members);
  for (auto [Index, I] : enumerate(Live))
    moveToState(*I, Index + 2);
  Kernel Step = extractStep();

  B.SetInsertPoint(Preheader->getTerminator());
  Evaluator Values(N, B, to_vector_of<Value *>(make_pointer_range(F.args())),
                   K.iteration(), /*Trips=*/nullptr);
  addEntry(Values.evaluate(N.Cut->Last + 1), Next);
  return {State, std::move(K), std::move(Step), Carries};
}

RowCoroutine spwave::makeRowCoroutine(const AffinePlan &P) {
  LLVMContext &Context = P.K.Body->getContext();
  ValueToValueMapTy Map;
  Kernel K = makeIteration(
      P, Map, {PointerType::getUnqual(Context), Type::getInt64Ty(Context)});
  return makeRowCoroutine(P, std::move(K),
                          cast<BasicBlock>(Map[P.steps()->Main->getHeader()]));
}

RowCoroutine spwave::makeRowCoroutine(const AffinePlan &P, Kernel &&Row,
                                      BasicBlock *Header) {
  return CoroutineBuilder(Row, Header).run(P.TheNest);
}
