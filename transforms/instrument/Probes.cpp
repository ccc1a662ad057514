//===- Probes.cpp - Lets the runtime see where a thread is ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/instrument/Probes.h"

#include "runtime/probes.h"
#include "transforms/instrument/Table.h"
#include "transforms/instrument/Tracing.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/versioning/LoopVersioning.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace spwave;

/// A probe would add a tenth to the time of a call with this many points.
static constexpr uint64_t LeastPoints = 256;

/// Sets the variable that it is passed. It keeps its caller's registers, so
/// that a tiny function need not save them on every call.
static Function *getAttacher(Function &Caller) {
  constexpr StringLiteral Name = "spwave.attach";
  Module &M = *Caller.getParent();
  std::string Symbol =
      (Name + "." +
       utohexstr(xxh3_64bits(
           Caller.getFnAttribute("target-features").getValueAsString())))
          .str();
  if (Function *Known = M.getFunction(Symbol))
    return Known;
  Function *F = createFunction(
      Caller, Signature<void (*)(spwave_thread **)>::get(M.getContext()),
      Symbol);
  if (Triple Target = targetOf(M); Target.isX86() || Target.isAArch64())
    F->setCallingConv(CallingConv::PreserveAll);
  F->addFnAttr(Attribute::NoInline);
  IRBuilder<> B(BasicBlock::Create(M.getContext(), "entry", F));
  B.CreateStore(emitCall<decltype(&spwave_attach)>(B, "spwave_attach", {}),
                F->getArg(0));
  B.CreateRetVoid();
  return F;
}

static Value *emitThreadLookup(IRBuilderBase &B) {
  Module &M = *B.GetInsertBlock()->getModule();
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
  Value *Slot = B.CreateThreadLocalAddress(Variable);
  emitRarely(B, B.CreateIsNull(B.CreateLoad(B.getPtrTy(), Slot)), [&] {
    Function *Attacher = getAttacher(*B.GetInsertBlock()->getParent());
    B.CreateCall(Attacher, Slot)->setCallingConv(Attacher->getCallingConv());
  });
  return B.CreateLoad(B.getPtrTy(), Slot, "thread");
}

/// The first instruction of \p F, once its static allocas all precede that.
static Instruction *afterAllocas(Function &F) {
  BasicBlock &Entry = F.getEntryBlock();
  Instruction *First = &*Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I :
       make_early_inc_range(make_range(First->getIterator(), Entry.end())))
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && Local->isStaticAlloca())
      Local->moveBefore(Entry, Entry.begin());
  return First;
}

namespace {
/// Where the probes of one site go.
struct SiteEnds {
  Instruction *Start = nullptr; ///< Null if the loop has no one way in.
  SmallVector<Instruction *, 2> Ends;
};

class Prober {
public:
  Prober(const MeasuredFunction &Measured, GlobalVariable *Table)
      : Measured(Measured), F(*Measured.F), Table(Table), B(F.getContext()) {}
  void run(uint32_t FirstSite, uint32_t FirstEvent);

private:
  struct Frame {
    /// The thread is null unless the site has been pushed.
    AllocaInst *Thread, *Depth;
    bool IsOptional; ///< Only large calls are pushed.
  };

  SmallVector<SiteEnds, 0> findEnds() const;
  AllocaInst *addVariable(Type *Ty);
  Instruction *setDepth(Value *Thread, Value *Depth);
  Value *placeOfSite(uint32_t Number);
  void push(Frame Own, uint32_t Number);
  void pop(Frame Own);

  const MeasuredFunction &Measured;
  Function &F;
  GlobalVariable *Table;
  IRBuilder<> B;
  /// Null unless the function needs it from its start.
  Value *OwnThread = nullptr;
  /// The depth that the function's own sites lead to, if it catches.
  AllocaInst *OwnDepth = nullptr;
  SmallVector<AllocaInst *> Variables;
  SmallVector<Instruction *> Departures;
};
} // namespace

SmallVector<SiteEnds, 0> Prober::findEnds() const {
  DominatorTree Dominators(F);
  LoopInfo Loops(Dominators);
  for (Loop *L : Loops.getLoopsInPreorder())
    if (!L->getLoopPreheader())
      InsertPreheaderForLoop(L, &Dominators, &Loops, nullptr,
                             /*PreserveLCSSA=*/false);
  return map_to_vector<0>(Measured.Sites, [&](const Site &S) {
    SiteEnds Own = {S.Start, {}};
    SmallVector<BasicBlock *> Exits;
    if (Loop *L = Loops.getLoopFor(S.Header); L && L->getLoopPreheader()) {
      Own.Start = S.Start ? S.Start : L->getLoopPreheader()->getTerminator();
      L->getUniqueExitBlocks(Exits);
    } else if (S.Header) {
      return SiteEnds();
    } else if (isa<InvokeInst>(S.Start)) {
      append_range(Exits, successors(S.Start));
    } else {
      Own.Ends.push_back(S.Start->getNextNode());
    }
    if (S.Bypass)
      Exits.push_back(S.Bypass);
    for (BasicBlock *Exit : Exits)
      Own.Ends.push_back(&*Exit->getFirstInsertionPt());
    return Own;
  });
}

AllocaInst *Prober::addVariable(Type *Ty) {
  AllocaInst *New = Variables.emplace_back(emitVariable(B, Ty, "spwave.probe"));
  B.CreateStore(Constant::getNullValue(Ty), New);
  return New;
}

Instruction *Prober::setDepth(Value *Thread, Value *Depth) {
  if (OwnDepth)
    B.CreateStore(Depth, OwnDepth);
  return B.CreateStore(Depth,
                       SPWAVE_FIELD(spwave_thread, depth).address(B, Thread),
                       /*isVolatile=*/true);
}

Value *Prober::placeOfSite(uint32_t Number) {
  return B.CreatePtrAdd(SPWAVE_FIELD(spwave_module, wanted).load(B, Table),
                        B.getInt64(Number));
}

void Prober::push(Frame Own, uint32_t Number) {
  Value *Thread = OwnThread ? OwnThread : emitThreadLookup(B);
  Value *Depth = SPWAVE_FIELD(spwave_thread, depth).load(B, Thread);
  Value *Top = elementOf<spwave_frame>(
      B, B.CreatePtrAdd(Thread, B.getInt64(offsetof(spwave_thread, frames))),
      B.CreateBinaryIntrinsic(Intrinsic::umin, Depth,
                              B.getInt64(SPWAVE_MAX_FRAMES - 1)));
  B.CreateStore(placeOfSite(Number),
                SPWAVE_FIELD(spwave_frame, site).address(B, Top),
                /*isVolatile=*/true);
  Field Entries = SPWAVE_FIELD(spwave_frame, entries);
  B.CreateStore(B.CreateAdd(Entries.load(B, Top), B.getInt64(1)),
                Entries.address(B, Top), /*isVolatile=*/true);
  setDepth(Thread, B.CreateAdd(Depth, B.getInt64(1)));
  B.CreateStore(Thread, Own.Thread);
  B.CreateStore(Depth, Own.Depth);
}

/// Other ways may lead to the same place.
void Prober::pop(Frame Own) {
  Value *Thread = B.CreateLoad(B.getPtrTy(), Own.Thread);
  B.CreateStore(ConstantPointerNull::get(B.getPtrTy()), Own.Thread);
  (Own.IsOptional ? emitRarely : emitIf)(B, B.CreateIsNotNull(Thread), [&] {
    Departures.push_back(
        setDepth(Thread, B.CreateLoad(B.getInt64Ty(), Own.Depth)));
  });
}

void Prober::run(uint32_t FirstSite, uint32_t FirstEvent) {
  SmallVector<SiteEnds, 0> All = findEnds();
  SmallVector<Instruction *> Landings;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I);
        Measured.Catches &&
        (isa<LandingPadInst>(I) || (Call && Call->canReturnTwice())))
      Landings.push_back(I.getNextNode());

  B.SetInsertPoint(afterAllocas(F));
  if (Measured.Catches || !Measured.Events.empty())
    OwnThread = emitThreadLookup(B);
  if (Measured.Catches) {
    OwnDepth = addVariable(B.getInt64Ty());
    B.CreateStore(SPWAVE_FIELD(spwave_thread, depth).load(B, OwnThread),
                  OwnDepth);
  }
  ProbeContext Context = {Table, OwnThread};
  SmallVector<Frame> Frames;
  for (auto [Index, S] : enumerate(Measured.Sites)) {
    Frames.push_back({addVariable(B.getPtrTy()), addVariable(B.getInt64Ty()),
                      S.Points != nullptr});
    if (S.Header && !Measured.Events.empty())
      Context.Wanted[S.Header] = placeOfSite(FirstSite + Index);
  }

  // Probes that share a place follow each other in this order.
  for (Instruction *Landing : Landings) {
    B.SetInsertPoint(Landing);
    Departures.push_back(
        setDepth(OwnThread, B.CreateLoad(B.getInt64Ty(), OwnDepth)));
  }
  for (auto [Places, Own] : reverse(zip_equal(All, Frames)))
    for (Instruction *End : Places.Ends) {
      B.SetInsertPoint(End);
      pop(Own);
    }
  for (size_t Index = 0; Index < All.size(); ++Index) {
    if (!All[Index].Start)
      continue;
    B.SetInsertPoint(All[Index].Start);
    auto Push = [&] { push(Frames[Index], FirstSite + Index); };
    if (Value *Points = Measured.Sites[Index].Points)
      emitRarely(
          B, B.CreateICmpUGE(B.CreateFreeze(Points), B.getInt64(LeastPoints)),
          Push);
    else
      Push();
  }

  DominatorTree Dominators(F);
  PromoteMemToReg(Variables, Dominators);
  if (!Measured.Events.empty()) {
    Context.Departures = Departures;
    traceEvents(F, Measured.Events, FirstEvent, Context);
  }
  dropInferredAttributes(F);
}

void spwave::instrument(Module &M, ArrayRef<MeasuredFunction> Functions) {
  GlobalVariable *Table = emitModuleTable(M, Functions);
  uint32_t Sites = 0, Events = 0;
  for (const MeasuredFunction &Each : Functions) {
    Prober(Each, Table).run(Sites, Events);
    Sites += Each.Sites.size();
    Events += Each.Events.size();
  }
}
