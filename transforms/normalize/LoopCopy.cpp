//===- LoopCopy.cpp - A private copy of a loop ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/normalize/LoopCopy.h"

#include "analysis/kernel/Refusal.h"
#include "analysis/kernel/SourceNames.h"
#include "analysis/legality/Effects.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/LiveIns.h"
#include "transforms/normalize/Pinning.h"
#include "transforms/normalize/Steps.h"
#include "transforms/normalize/Summaries.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace spwave;

bool LoopCopy::mayBeLoadedBefore(const Value *V) const {
  if (isa<CastInst, BinaryOperator, GetElementPtrInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  const auto *Arg = dyn_cast<Argument>(V);
  return Arg &&
         isa<LoadInst, CastInst, PHINode, BinaryOperator, GetElementPtrInst>(
             LiveIns[Arg->getArgNo()]);
}

unsigned LoopCopy::detourFrom(BasicBlock *Exiting, const Loop &L) const {
  for (BasicBlock *To : successors(Exiting))
    for (auto [Index, End] : enumerate(DetourEnds))
      if (End && !L.contains(To) &&
          isPotentiallyReachable(To, cast<Instruction>(End)->getParent()))
        return Index + 1;
  return 0;
}

/// Whether \p Address is used in \p L only after \p Birth, and cannot get into
/// the loop in any other guise.
static bool isConfined(const Value &Address, const Instruction &Birth,
                       const Loop &L, const DominatorTree &Dominators) {
  return all_of(Address.uses(), [&](const Use &U) {
    const auto *I = cast<Instruction>(U.getUser());
    if (isFieldAddress(I) || (isa<GetElementPtrInst>(I) && !L.contains(I)))
      return isConfined(*I, Birth, L, Dominators);
    if (I->isLifetimeStartOrEnd() || Dominators.dominates(&Birth, U))
      return L.contains(I) || !isa<PHINode>(I);
    return !L.contains(I) && (isa<LoadInst, MemIntrinsic>(I) ||
                              (isa<StoreInst>(I) && U.getOperandNo() == 1));
  });
}

/// The local variables that live for one iteration of \p L.
static Expected<SmallPtrSet<Value *, 4>>
findLocals(const Loop &L, const DominatorTree &Dominators) {
  SmallPtrSet<Value *, 4> Locals;
  SmallVector<LifetimeIntrinsic *> Events;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (auto *Event = dyn_cast<LifetimeIntrinsic>(&I))
        Events.push_back(Event);
  for (LifetimeIntrinsic *Event : Events)
    if (auto *Local = dyn_cast<AllocaInst>(Event->getArgOperand(0));
        Local && Local->isStaticAlloca() &&
        Event->getIntrinsicID() == Intrinsic::lifetime_start &&
        isConfined(*Local, *Event, L, Dominators))
      Locals.insert(Local);
  for (LifetimeIntrinsic *Event : Events)
    if (!Locals.contains(Event->getArgOperand(0)))
      return refuse(Reason::LocalArray, Event);
  return Locals;
}

/// The first value of \p Phi, or the PHI itself if that depends on the way in.
static Value *startOf(PHINode &Phi, const Loop &L) {
  SmallPtrSet<Value *, 2> Starts;
  for (Use &Incoming : Phi.incoming_values())
    if (!L.contains(Phi.getIncomingBlock(Incoming)))
      Starts.insert(Incoming);
  return Starts.size() == 1 ? *Starts.begin() : &Phi;
}

static void addLiveIns(const Loop &L, LiveInSet &Outside) {
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      for (Use &U : I.operands())
        if (auto *Phi = dyn_cast<PHINode>(&I);
            L.isLoopInvariant(U) &&
            (!Phi || L.contains(Phi->getIncomingBlock(U))))
          Outside.add(U);
  for (PHINode &Phi : L.getHeader()->phis())
    if (Value *Start = startOf(Phi, L); Start == &Phi)
      Outside.Passed.insert(Start);
    else
      Outside.add(Start);
}

/// Gives the copy of the header of \p L one way in and one way round.
static void connectHeader(const Loop &L, const LiveInSet &Outside,
                          ValueToValueMapTy &Map, Function &F) {
  auto *Header = cast<BasicBlock>(Map[L.getHeader()]);
  SmallSetVector<BasicBlock *, 4> Latches(pred_begin(Header), pred_end(Header));
  SmallVector<Value *> State;
  for (auto [Old, New] : zip(L.getHeader()->phis(), Header->phis())) {

    Value *Start = startOf(Old, L);
    New.addIncoming(Start == &Old ? F.getArg(find(Outside.Passed, Start) -
                                             Outside.Passed.begin())
                                  : MapValue(Start, Map),
                    &F.getEntryBlock());
    State.push_back(&New);
  }
  IRBuilder<> B(&F.getEntryBlock());
  B.CreateBr(Header);
  B.SetInsertPoint(Header->getFirstNonPHIIt());
  createMarker(B, Marker::State, State);
  if (Latches.size() > 1)
    SplitBlockPredecessors(Header, Latches.getArrayRef(), ".latch");
}

static LoopCopy cloneLoop(const Loop &L, const LiveInSet &Outside,
                          const Pins *Chosen) {
  Function &Parent = *L.getHeader()->getParent();
  LLVMContext &Context = Parent.getContext();
  auto Types =
      map_to_vector(Outside.Passed, [](Value *V) { return V->getType(); });
  Function *F = createFunction(
      Parent, FunctionType::get(Type::getVoidTy(Context), Types, false),
      "spwave.prologue");
  ValueToValueMapTy Map;
  for (auto [LiveIn, Arg] : zip(Outside.Passed, F->args()))
    Map[LiveIn] = &Arg;

  SmallVector<BasicBlock *> Blocks = {BasicBlock::Create(Context, "entry", F)};
  for (Instruction *I : Outside.Repeated) {
    Instruction *Copy = I->clone();
    Copy->insertInto(Blocks.front(), Blocks.front()->end());
    Map[I] = Copy;
  }
  BasicBlock *Exit = BasicBlock::Create(Context, "exit", F);
  ReturnInst::Create(Context, Exit);
  for (BasicBlock *Block : L.blocks()) {
    Map[Block] = Blocks.emplace_back(CloneBasicBlock(Block, Map, "", F));
    for (auto [Old, New] : zip(*Block, *Blocks.back())) {
      New.dropDbgRecords();
      if (isa<PHINode, LoadInst>(Old))
        inheritName(New, Old);
    }
    for (BasicBlock *Next : successors(Block))
      if (!L.contains(Next))
        Map[Next] = Exit;
  }
  // Forget the ways in, and any from dead code.
  for (BasicBlock *Block : drop_begin(Blocks))
    for (PHINode &Phi : Block->phis())
      Phi.removeIncomingValueIf([&](unsigned Index) {
        return !L.contains(Phi.getIncomingBlock(Index));
      });
  remapInstructionsInBlocks(Blocks, Map);
  connectHeader(L, Outside, Map, *F);
  if (Chosen)
    pinCopy(Chosen->ByFunction.find(&Parent)->second, Map);
  return {TemporaryFunction(F), to_vector_of<WeakTrackingVH>(Outside.Passed)};
}

/// A copy of \p Helper that computes the same wherever it is inlined.
static TemporaryFunction isolate(Function &Helper, const FunctionPins &Chosen) {
  TemporaryFunction Copy(
      createFunction(Helper, Helper.getFunctionType(), "spwave.helper"));
  Copy->setAttributes(Helper.getAttributes());
  if (Helper.hasPersonalityFn())
    Copy->setPersonalityFn(Helper.getPersonalityFn());
  ValueToValueMapTy Map;
  cloneBody(Helper, *Copy, Map);
  // flang gives each dummy argument a type, which holds for one call alone.
  for (Instruction &I : instructions(*Copy))
    I.setMetadata(LLVMContext::MD_tbaa, nullptr);
  for (Instruction &I : instructions(Helper))
    if (isa<PHINode>(I))
      inheritName(*cast<Instruction>(Map[&I]), I);
  pinCopy(Chosen, Map);
  return Copy;
}

static Error inlineHelpers(Function &F, const Pins *Chosen,
                           Summariser &Summaries, uint64_t MaxSize) {
  for (unsigned Inlined = 0;; ++Inlined) {
    dropExceptionHandling(F);
    if (F.getInstructionCount() + Inlined > MaxSize)
      return refuse(Reason::TooLarge);
    auto Next = find_if(instructions(F), isHelperCall);
    if (Next == inst_end(F))
      return Error::success();
    auto &Call = cast<CallBase>(*Next);
    if (Summaries.keep(Call))
      continue;
    if (!isInlinedCall(Call)) {
      Call.setMetadata(OpaqueTag, MDNode::get(F.getContext(), {}));
      continue;
    }
    Function &Helper = *Call.getCalledFunction();
    if (Chosen && !Chosen->ByFunction.contains(&Helper))
      return refuse(Reason::IndirectCall, &Call);
    TemporaryFunction Own = isolate(
        Helper, Chosen ? Chosen->ByFunction.lookup(&Helper) : FunctionPins());
    Call.setCalledFunction(Own.get());
    hideConstantArguments(Call);
    InlineFunctionInfo Info;
    Info.UpdateProfile = false;
    if (!InlineFunction(Call, Info, /*MergeAttributes=*/true).isSuccess()) {
      Call.setCalledFunction(&Helper);
      return refuseOpaque(Call);
    }
  }
}

/// Makes each rare, opaque call a way out of the loop.
static Error cutOpaqueCalls(LoopCopy &Copy) {
  DominatorTree Dominators(*Copy.Body);
  LoopInfo Loops(Dominators);
  Loop *L = Loops.getLoopFor(Copy.header());
  if (!L)
    return refuse(Reason::NotSparse);
  if (Error E = checkEffects(*L, Loops, Dominators))
    return E;
  LoopBlocksRPO Order(L);
  Order.perform(&Loops);
  if (containsIrreducibleCFG<const BasicBlock *>(Order, Loops))
    return refuse(Reason::Irreducible);

  SmallVector<Instruction *> Calls;
  SmallPtrSet<BasicBlock *, 4> Cut;
  for (BasicBlock *Block : Order)
    if (auto Call = find_if(
            *Block,
            [](Instruction &I) { return effectOf(I) == Effect::Opaque; });
        Call != Block->end()) {
      Calls.push_back(&*Call);
      Cut.insert(Block);
    }
  SmallVector<BasicBlock *> Starts = {Copy.header()};
  if (!Calls.empty() &&
      (Cut.contains(L->getLoopLatch()) ||
       !isPotentiallyReachableFromMany(Starts, L->getLoopLatch(), &Cut)))
    return refuseOpaque(*Calls.front());
  for (Instruction *Call : Calls) {
    // Passes would take a path that ends in unreachable never to run.
    BasicBlock *Block = Call->getParent();
    Copy.Detours.push_back(*takeRefusal(refuseOpaque(*Call)));
    changeToUnreachable(Call);
    ReplaceInstWithInst(Block->getTerminator(),
                        ReturnInst::Create(Block->getContext()));
    Copy.DetourEnds.emplace_back(Block->getTerminator());
  }
  return Error::success();
}

/// A `restrict` parameter of a helper promises something of one call alone.
/// Serial parts and lanes put parts of several calls side by side, where the
/// marks at which each call begins no longer keep them apart.
static void dropInnerAliasScopes(Function &F) {
  SmallPtrSet<const Metadata *, 8> Inner;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Start = dyn_cast<NoAliasScopeDeclInst>(&I)) {
      Inner.insert(Start->getScopeList()->getOperand(0));
      Start->eraseFromParent();
    }
  // A scope that no access is said to avoid has no effect.
  for (Instruction &I : instructions(F))
    if (MDNode *Avoided = I.getMetadata(LLVMContext::MD_noalias)) {
      SmallVector<Metadata *> Kept(Avoided->operands());
      erase_if(Kept, [&](Metadata *Scope) { return Inner.contains(Scope); });
      I.setMetadata(LLVMContext::MD_noalias,
                    Kept.empty() ? nullptr : MDNode::get(F.getContext(), Kept));
    }
}

static void dropHints(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    I.dropDbgRecords();
    I.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
    if (effectOf(I) == Effect::Hint)
      I.eraseFromParent();
  }
}

Expected<LoopCopy> spwave::copyLoop(const Loop &L,
                                    const DominatorTree &Dominators, bool Dense,
                                    const Pins *Chosen) {
  if (L.getHeader()->isEHPad() ||
      any_of(predecessors(L.getHeader()), [](BasicBlock *From) {
        return isa<IndirectBrInst, CallBrInst>(From->getTerminator());
      }))
    return refuse(Reason::Unsupported, nullptr, "a computed jump to the loop");
  Expected<SmallPtrSet<Value *, 4>> Locals = findLocals(L, Dominators);
  if (!Locals)
    return Locals.takeError();
  LiveInSet Outside = {Dense, std::move(*Locals)};
  addLiveIns(L, Outside);
  LoopCopy Copy = cloneLoop(L, Outside, Chosen);
  uint64_t MaxSize = Dense ? Summariser::MaxDense : Summariser::MaxSparse;
  Summariser Summaries(*Copy.Body, Chosen, MaxSize);
  if (Error E = inlineHelpers(*Copy.Body, Chosen, Summaries, MaxSize))
    return E;
  if (Error E = localizeAllocations(Copy))
    return E;
  if (Error E = cutOpaqueCalls(Copy))
    return E;
  dropHints(*Copy.Body);
  dropReorderingHints(*Copy.Body);
  dropInnerAliasScopes(*Copy.Body);
  EliminateUnreachableBlocks(*Copy.Body);
  runPasses(*Copy.Body, "lower-constant-intrinsics,sroa<preserve-cfg>,"
                        "lower-switch,early-cse,loop-simplify");
  Summaries.insertAll();
  return Copy;
}
