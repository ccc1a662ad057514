//===- Probes.cpp - Lets the runtime see where a thread is ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/instrument/Probes.h"

#include "transforms/instrument/Table.h"
#include "transforms/instrument/Tracing.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/versioning/LoopVersioning.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace spwave;

/// Leaves \p B after the static allocas of its function, and after the lookup.
static Value *emitThreadLookup(IRBuilderBase &B, Function &F) {
  Module &M = *F.getParent();
  constexpr StringLiteral Name = "spwave.thread";
  Constant *Variable = M.getOrInsertGlobal(Name, B.getPtrTy(), [&] {
    auto *New = new GlobalVariable(
        M, B.getPtrTy(), /*isConstant=*/false, GlobalValue::LinkOnceODRLinkage,
        ConstantPointerNull::get(B.getPtrTy()), Name, nullptr,
        GlobalValue::GeneralDynamicTLSModel);
    New->setVisibility(GlobalValue::HiddenVisibility);
    New->setComdat(M.getOrInsertComdat(Name));
    return New;
  });
  BasicBlock &Entry = F.getEntryBlock();
  B.SetInsertPoint(&Entry, Entry.getFirstNonPHIOrDbgOrAlloca());
  for (Instruction &I :
       make_early_inc_range(make_range(B.GetInsertPoint(), Entry.end())))
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && Local->isStaticAlloca())
      Local->moveBefore(Entry, Entry.begin());
  Value *Slot = B.CreateThreadLocalAddress(Variable);
  emitRarely(B, B.CreateIsNull(B.CreateLoad(B.getPtrTy(), Slot)), [&] {
    B.CreateStore(emitCall<decltype(&spwave_attach)>(B, "spwave_attach", {}),
                  Slot);
  });
  return B.CreateLoad(B.getPtrTy(), Slot, "thread");
}

namespace {
class Prober {
public:
  Prober(Function &F, GlobalVariable *Table);
  void run(const MeasuredFunction &Measured, uint32_t FirstSite,
           uint32_t FirstEvent);

private:
  unsigned depthOf(const BasicBlock *Block) const;
  Instruction *setDepth(Instruction *Before, unsigned Depth);
  void push(Instruction *Before, Value *Place);

  IRBuilder<> B;
  ProbeContext Context;
  Value *Base, *Wanted;
  Instruction *Prologue; ///< Its end.
  DominatorTree Dominators;
  LoopInfo Loops;
  SmallPtrSet<const Loop *, 16> Probed;
};
} // namespace

Prober::Prober(Function &F, GlobalVariable *Table)
    : B(F.getContext()), Context{Table, emitThreadLookup(B, F)},
      Base(SPWAVE_FIELD(spwave_thread, depth).load(B, Context.Thread)),
      Wanted(SPWAVE_FIELD(spwave_module, wanted).load(B, Table)),
      Prologue(cast<Instruction>(Wanted)), Dominators(F), Loops(Dominators) {}

unsigned Prober::depthOf(const BasicBlock *Block) const {
  unsigned Depth = 0;
  for (Loop *L = Loops.getLoopFor(Block); L; L = L->getParentLoop())
    Depth += Probed.contains(L);
  return Depth;
}

Instruction *Prober::setDepth(Instruction *Before, unsigned Depth) {
  B.SetInsertPoint(Before);
  return B.CreateStore(
      B.CreateAdd(Base, B.getInt64(Depth)),
      SPWAVE_FIELD(spwave_thread, depth).address(B, Context.Thread),
      /*isVolatile=*/true);
}

void Prober::push(Instruction *Before, Value *Place) {
  unsigned Depth = depthOf(Before->getParent());
  B.SetInsertPoint(Before);
  Value *Frame = elementOf<spwave_frame>(
      B,
      B.CreatePtrAdd(Context.Thread,
                     B.getInt64(offsetof(spwave_thread, frames))),
      B.CreateBinaryIntrinsic(Intrinsic::umin,
                              B.CreateAdd(Base, B.getInt64(Depth)),
                              B.getInt64(SPWAVE_MAX_FRAMES - 1)));
  B.CreateStore(Place, SPWAVE_FIELD(spwave_frame, site).address(B, Frame),
                /*isVolatile=*/true);
  Field Entries = SPWAVE_FIELD(spwave_frame, entries);
  B.CreateStore(B.CreateAdd(Entries.load(B, Frame), B.getInt64(1)),
                Entries.address(B, Frame), /*isVolatile=*/true);
  setDepth(Before, Depth + 1);
}

void Prober::run(const MeasuredFunction &Measured, uint32_t FirstSite,
                 uint32_t FirstEvent) {
  Function &F = *Measured.F;
  for (Loop *L : Loops.getLoopsInPreorder())
    if (!L->getLoopPreheader())
      InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr,
                             /*PreserveLCSSA=*/false);
  for (const Site &S : Measured.Sites)
    if (Loop *L = Loops.getLoopFor(S.Header); L && L->getLoopPreheader())
      Probed.insert(L);

  // Where the thread may come from deeper sites.
  SetVector<Instruction *> Landings;
  auto LandAt = [&](BasicBlock *Block) {
    Landings.insert(&*Block->getFirstInsertionPt());
  };
  auto LandAfter = [&](Instruction *Call) {
    if (auto *Invoke = dyn_cast<InvokeInst>(Call))
      LandAt(Invoke->getNormalDest());
    else
      Landings.insert(Call->getNextNode());
  };
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->canReturnTwice())
      LandAfter(Call);
    else if (isa<LandingPadInst>(I))
      LandAt(I.getParent());
  SmallVector<std::pair<Instruction *, Value *>> Starts;
  for (auto [Index, S] : enumerate(Measured.Sites)) {
    Loop *L = Loops.getLoopFor(S.Header);
    if (S.Header && !Probed.contains(L))
      continue;
    B.SetInsertPoint(Prologue->getNextNode());
    Value *Place = B.CreatePtrAdd(Wanted, B.getInt64(FirstSite + Index));
    Starts.emplace_back(
        S.Start ? S.Start : L->getLoopPreheader()->getTerminator(), Place);
    if (!S.Header) {
      LandAfter(S.Start);
      continue;
    }
    SmallVector<BasicBlock *> Exits;
    L->getUniqueExitBlocks(Exits);
    for_each(Exits, LandAt);
    if (S.Bypass)
      LandAt(S.Bypass);
    Context.Wanted[L] = Place;
  }

  for (Instruction *Landing : Landings)
    Context.Departures.push_back(
        setDepth(Landing, depthOf(Landing->getParent())));
  for (auto [Start, Place] : Starts)
    push(Start, Place);
  if (!Measured.Events.empty())
    traceEvents(F, Measured.Events, FirstEvent, Context, Loops, Dominators);
  dropInferredAttributes(F);
}

void spwave::instrument(Module &M, ArrayRef<MeasuredFunction> Functions) {
  GlobalVariable *Table = emitModuleTable(M, Functions);
  uint32_t Sites = 0, Events = 0;
  for (const MeasuredFunction &Each : Functions) {
    Prober(*Each.F, Table).run(Each, Sites, Events);
    Sites += Each.Sites.size();
    Events += Each.Events.size();
  }
}
