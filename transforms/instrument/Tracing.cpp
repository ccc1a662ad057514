//===- Tracing.cpp - Reports accesses while the runtime asks --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/instrument/Tracing.h"

#include "analysis/fp/Rules.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace spwave;

namespace {
/// The calls of the runtime are placed first, unguarded. So LLVM's utilities
/// keep their operands right while loops are copied.
class Tracer {
public:
  Tracer(Function &F, const ProbeContext &Context);

  void addNote(const Event &E, uint32_t Number);
  void addIteration(BasicBlock *Header, Value *Wanted);
  void addDeparture(Instruction *Probe);
  /// Moves the calls in \p L, which is in LCSSA form, to a copy of it.
  void copyLeaf(Loop &L);
  void guardAll(Function &F);

private:
  Value *needsAttention(IRBuilderBase &B, Value *Wanted) const;

  const ProbeContext &Context;
  /// For each instruction, the first one from there on that may run other
  /// events or leaves the block.
  DenseMap<Instruction *, Instruction *> NextBreak;
  /// Each with the flag that asks for it even if no trace is under way, if any.
  DenseMap<Instruction *, Value *> Calls;
};
} // namespace

Tracer::Tracer(Function &F, const ProbeContext &Context) : Context(Context) {
  for (BasicBlock &Block : F) {
    Instruction *Break = nullptr, *Tail = Block.getTerminatingMustTailCall();
    for (Instruction &I : reverse(Block))
      NextBreak[&I] = Break =
          !Break || &I == Tail || mayRunEvents(I) ? &I : Break;
  }
}

Value *Tracer::needsAttention(IRBuilderBase &B, Value *Wanted) const {
  Value *Tracing = B.CreateIsNotNull(
      SPWAVE_FIELD(spwave_thread, tracing).load(B, Context.Thread));
  if (!Wanted)
    return Tracing;
  Value *Flag = B.CreateLoad(B.getInt8Ty(), Wanted, /*isVolatile=*/true);
  return B.CreateOr(Tracing, B.CreateIsNotNull(Flag));
}

void Tracer::addNote(const Event &E, uint32_t Number) {
  Instruction *Next = E.At;
  // What precedes the thread's lookup is noted after it.
  if (!Next || (isa<AllocaInst>(Next) && Next->getParent()->isEntryBlock()))
    Next = cast<Instruction>(Context.Thread);
  IRBuilder<> B(NextBreak.lookup(Next));
  Value *Bytes = B.CreateZExtOrTrunc(E.Bytes, B.getInt64Ty());
  if (E.Scale != 1)
    Bytes = B.CreateMul(Bytes, B.getInt64(E.Scale));
  Calls.try_emplace(SPWAVE_CALL(B, spwave_note, Context.Table,
                                B.getInt32(Number), E.Address, Bytes));
}

void Tracer::addIteration(BasicBlock *Header, Value *Wanted) {
  IRBuilder<> B(&*Header->getFirstInsertionPt());
  Calls[SPWAVE_CALL(B, spwave_iterate, Context.Thread, Wanted)] = Wanted;
}

void Tracer::addDeparture(Instruction *Probe) {
  IRBuilder<> B(Probe->getNextNode());
  Calls.try_emplace(SPWAVE_CALL(B, spwave_depart, Context.Thread));
}

void Tracer::copyLeaf(Loop &L) {
  ValueToValueMapTy Map;
  SmallVector<BasicBlock *> Copies, Exits;
  L.getUniqueExitBlocks(Exits);
  Instruction *Entry = L.getLoopPreheader()->getTerminator();
  for (BasicBlock *Block : L.blocks())
    Map[Block] = Copies.emplace_back(
        CloneBasicBlock(Block, Map, ".traced", Block->getParent()));
  remapInstructionsInBlocks(Copies, Map);
  for (BasicBlock *Exit : Exits)
    for (PHINode &Phi : Exit->phis())
      for (unsigned Index : seq(Phi.getNumIncomingValues()))
        if (BasicBlock *From = Phi.getIncomingBlock(Index); L.contains(From)) {
          Value *Result = Phi.getIncomingValue(Index);
          Phi.addIncoming(L.isLoopInvariant(Result) ? Result : &*Map[Result],
                          cast<BasicBlock>(Map[From]));
        }
  IRBuilder<> B(Entry);
  ReplaceInstWithInst(
      Entry, BranchInst::Create(
                 cast<BasicBlock>(Map[L.getHeader()]), L.getHeader(),
                 needsAttention(B, Context.Wanted.lookup(L.getHeader()))));
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : make_early_inc_range(*Block))
      if (Value *Wanted = Calls.lookup(&I); Calls.erase(&I)) {
        Calls[cast<Instruction>(Map[&I])] = Wanted;
        I.eraseFromParent();
      }
}

void Tracer::guardAll(Function &F) {
  // Consecutive calls share a guard.
  SmallVector<SmallVector<Instruction *>> Groups;
  for (Instruction &I : instructions(F)) {
    if (!Calls.contains(&I))
      continue;
    if (!Calls.contains(I.getPrevNode()) || Calls.lookup(&I))
      Groups.emplace_back();
    Groups.back().push_back(&I);
  }
  for (ArrayRef<Instruction *> Group : Groups) {
    IRBuilder<> B(Group.back()->getNextNode());
    emitRarely(B, needsAttention(B, Calls.lookup(Group.front())), [&] {
      for (Instruction *Call : Group) {
        Call->moveBefore(*B.GetInsertBlock(), B.GetInsertPoint());
        // The back end then computes the addresses here, and not ahead.
        cast<CallInst>(Call)->addFnAttr(Attribute::Cold);
      }
    });
  }
}

/// Two copies of fast-math arithmetic would give a program two answers.
static bool isLeaf(const Loop *L) {
  return L->isInnermost() && L->getLoopPreheader() && L->isSafeToClone() &&
         none_of(L->blocks(), [](BasicBlock *Block) {
           return Block->isEHPad() || Block->hasAddressTaken() ||
                  any_of(*Block, mayRunEvents) || any_of(*Block, isRelaxed);
         });
}

void spwave::traceEvents(Function &F, ArrayRef<Event> Events,
                         uint32_t FirstNumber, const ProbeContext &Context) {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  SmallVector<Loop *, 4> All = Loops.getLoopsInPreorder();
  SmallVector<Loop *> Leaves(make_filter_range(All, isLeaf));
  Tracer Calls(F, Context);
  for (auto [Index, E] : enumerate(Events))
    Calls.addNote(E, FirstNumber + Index);
  for (Instruction *Probe : Context.Departures)
    Calls.addDeparture(Probe);
  for (Loop *L : All)
    if (Value *Wanted = Context.Wanted.lookup(L->getHeader()))
      Calls.addIteration(L->getHeader(), Wanted);
  for (Loop *L : Leaves)
    formLCSSA(*L, Dominators, &Loops, nullptr);
  for (Loop *L : Leaves)
    Calls.copyLeaf(*L);
  Calls.guardAll(F);
}
