//===- LoopVersioning.cpp - Chooses between executor and original loop ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/versioning/LoopVersioning.h"

#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/lowering/Frame.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace spwave;

namespace {

class Versioner {
public:
  explicit Versioner(const AcceptedLoop &Accepted);
  VersionedLoop run(ArrayRef<BasicBlock *> Exits);

private:
  Value *valueOf(Value *InPrologue);
  Value *sharesPage(LoadInst &Load);
  void guardLoad(LoadInst &Load);
  void serialUnless(Value *Condition);
  Value *emitArray(ArrayRef<Value *> Elements, const Twine &Name);
  void fillCall(Value *Trips);
  void sampleIfShort(Value *Size);
  void skipLoop(BasicBlock *OwnExit);

  const AcceptedLoop &Accepted;
  const OutlinedLoop &Outlined;
  BasicBlock *Header, *Preheader, *Serial = nullptr;
  SmallVector<const LoadInst *> RecentLoads;
  Marker &Inputs;
  IRBuilder<> B;
  StructType *Layout;
  AllocaInst *Call, *Environment;
  DenseMap<Value *, Value *> Emitted;
};

} // namespace

/// The loads that lead up to the end of \p Block, with nothing after them that
/// could free memory.
static SmallVector<const LoadInst *> findRecentLoads(const BasicBlock *Block) {
  constexpr unsigned MaxBlocks = 4;
  SmallVector<const LoadInst *> Loads;
  for (unsigned Count = 0; Block && Count < MaxBlocks; ++Count) {
    for (const Instruction &I : reverse(*Block)) {
      if (I.isAtomic() || (isa<CallBase>(I) && I.mayWriteToMemory()))
        return Loads;
      if (const auto *Load = dyn_cast<LoadInst>(&I))
        Loads.push_back(Load);
    }
    Block = Block->getSinglePredecessor();
  }
  return Loads;
}

Versioner::Versioner(const AcceptedLoop &Accepted)
    : Accepted(Accepted), Outlined(Accepted.Outlined),
      Header(Accepted.L->getHeader()),
      Preheader(Accepted.L->getLoopPredecessor()),
      RecentLoads(findRecentLoads(Preheader)),
      Inputs(*findMarkers(*Outlined.Prologue.Body, Marker::Inputs).front()),
      B(Preheader->getTerminator()), Layout(environmentType(Outlined.K)),
      Call(emitVariable(B,
                        ArrayType::get(B.getInt64Ty(), sizeof(spwave_call) / 8),
                        "spwave.call")),
      Environment(emitVariable(B, Layout, "spwave.env")) {
  B.SetCurrentDebugLocation(Accepted.L->getStartLoc());
  for (auto [Arg, LiveIn] :
       zip_equal(Outlined.Prologue.Body->args(), Outlined.Prologue.LiveIns)) {
    auto *Phi = dyn_cast<PHINode>(LiveIn);
    Emitted[&Arg] = Phi && Phi->getParent() == Header
                        ? Phi->getIncomingValueForBlock(Preheader)
                        : &*LiveIn;
  }
}

void Versioner::serialUnless(Value *Condition) {
  if (Condition == B.getTrue())
    return;
  BasicBlock *From = B.GetInsertBlock();
  BasicBlock *Rest = emitLabel(B, "spwave.prepare");
  ReplaceInstWithInst(From->getTerminator(),
                      BranchInst::Create(Rest, Serial, Condition));
}

/// Whether \p Load lies in the same page as a member of the same object that
/// has just been read.
Value *Versioner::sharesPage(LoadInst &Load) {
  constexpr int64_t MinPageBytes = 4096;
  const DataLayout &Sizes = Header->getDataLayout();
  int64_t Own = 0, Other = 0;
  const Value *Object =
      GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Own, Sizes);
  for (const LoadInst *Earlier : RecentLoads) {
    if (GetPointerBaseWithConstantOffset(Earlier->getPointerOperand(), Other,
                                         Sizes) != Object)
      continue;
    auto Last =
        static_cast<int64_t>(Sizes.getTypeStoreSize(Load.getType())) - 1;
    Value *Address = B.CreatePtrToInt(Load.getPointerOperand(), B.getInt64Ty());
    auto At = [&](int64_t Offset) {
      return B.CreateAdd(Address, B.getInt64(Offset));
    };
    return B.CreateICmpULT(B.CreateXor(At(std::min<int64_t>(Other - Own, 0)),
                                       At(std::max(Other - Own, Last))),
                           B.getInt64(MinPageBytes));
  }
  return B.getFalse();
}

/// Makes safe a load that the loop might never have made.
void Versioner::guardLoad(LoadInst &Load) {
  Module &M = *Header->getModule();
  Value *Address = Load.getPointerOperand();
  if (isDereferenceableAndAlignedPointer(Address, Load.getType(),
                                         Load.getAlign(), M.getDataLayout()))
    return;
  // Behind a null pointer is an optional part, which the loop then leaves
  // alone.
  Constant *Zero = M.getOrInsertGlobal("spwave.zero", B.getInt64Ty(), [&] {
    return new GlobalVariable(M, B.getInt64Ty(), /*isConstant=*/true,
                              GlobalValue::PrivateLinkage, B.getInt64(0),
                              "spwave.zero");
  });
  APInt Offset(64, 0);
  Value *Object = Address->stripAndAccumulateConstantOffsets(
      M.getDataLayout(), Offset, /*AllowNonInbounds=*/true);
  Address = B.CreateSelect(B.CreateIsNull(Object), Zero, Address);
  Value *Bytes = B.getInt64(M.getDataLayout().getTypeStoreSize(Load.getType()));
  // The question takes microseconds, also in calls that then run serially.
  Value *Answer = emitVariable(B, B.getInt32Ty(), "spwave.readable");
  B.CreateStore(B.getInt32(1), Answer);
  emitIf(B, B.CreateNot(sharesPage(Load)), [&] {
    B.CreateStore(
        SPWAVE_CALL(B, spwave_can_load, Accepted.Descriptor, Address, Bytes),
        Answer);
  });
  Value *Readable = B.CreateLoad(B.getInt32Ty(), Answer);
  serialUnless(B.CreateIsNotNull(Readable));
  Load.setOperand(0, Address);
  Load.setAlignment(Align(1));
}

/// Emits a value of the prologue when it is first needed, so that a short loop
/// pays only for its trip count.
Value *Versioner::valueOf(Value *InPrologue) {
  if (isa<Constant>(InPrologue))
    return InPrologue;
  if (Value *Known = Emitted.lookup(InPrologue))
    return Known;
  Instruction *Copy = cast<Instruction>(InPrologue)->clone();
  for (Use &Operand : Copy->operands())
    Operand = valueOf(Operand);
  if (Copy->hasMetadata(SpeculativeTag)) {
    guardLoad(cast<LoadInst>(*Copy));
    Copy->setMetadata(SpeculativeTag, nullptr);
    Copy->setNoSanitizeMetadata();
    // Even if it is uninitialized, this has to be what the memory holds.
    cast<LoadInst>(Copy)->setVolatile(true);
  }
  Copy->dropPoisonGeneratingFlags();
  Copy->setDebugLoc(B.getCurrentDebugLocation());
  return Emitted[InPrologue] = B.Insert(Copy, InPrologue->getName());
}

Value *Versioner::emitArray(ArrayRef<Value *> Elements, const Twine &Name) {
  if (Elements.empty())
    return ConstantPointerNull::get(B.getPtrTy());
  Value *Array =
      emitVariable(B, ArrayType::get(B.getInt64Ty(), Elements.size()), Name);
  for (auto [Index, V] : enumerate(Elements)) {
    Value *Word =
        V->getType()->isPointerTy() ? V : B.CreateZExt(V, B.getInt64Ty());
    B.CreateStore(Word, elementOf<uint64_t>(B, Array, B.getInt64(Index)));
  }
  return Array;
}

void Versioner::fillCall(Value *Trips) {
  SmallVector<Value *> Members;
  // A variable that is not yet set must look the same to the cache and the
  // loop.
  for (Value *Input : drop_begin(Inputs.values(), OutlinedLoop::FirstInput))
    Members.push_back(B.CreateFreeze(valueOf(Input)));
  if (!Accepted.RunsToEnd)
    for (PHINode &Phi : Header->phis())
      Members.push_back(Phi.getIncomingValueForBlock(Serial));
  for (auto [Index, V] : enumerate(Members))
    B.CreateStore(V, B.CreateStructGEP(Layout, Environment, Index));

  auto Bases = map_to_vector(Accepted.Bases, [&](Value *Base) {
    return isa<Argument>(Base) ? Members[cast<Argument>(Base)->getArgNo()]
                               : Base;
  });
  auto Scalars = map_to_vector(Accepted.Scalars,
                               [&](unsigned Input) { return Members[Input]; });
  SPWAVE_FIELD(spwave_call, env).store(B, Call, Environment);
  SPWAVE_FIELD(spwave_call, trips).store(B, Call, Trips);
  if (Accepted.Tiled)
    SPWAVE_FIELD(spwave_call, size)
        .store(B, Call, valueOf(Inputs.value(OutlinedLoop::Size)));
  SPWAVE_FIELD(spwave_call, bases)
      .store(B, Call, emitArray(Bases, "spwave.bases"));
  SPWAVE_FIELD(spwave_call, scalars)
      .store(B, Call, emitArray(Scalars, "spwave.scalars"));
}

///     if (size < loop.short_trips && --*loop.countdown > 0) goto serial;
void Versioner::sampleIfShort(Value *Size) {
  LoadInst *ShortTrips =
      SPWAVE_FIELD(spwave_loop, short_trips).load(B, Accepted.Descriptor);
  ShortTrips->setAtomic(AtomicOrdering::Acquire);
  emitIf(B, B.CreateICmpULT(Size, ShortTrips), [&] {
    Value *Countdown =
        SPWAVE_FIELD(spwave_loop, countdown).load(B, Accepted.Descriptor);
    // A locked instruction would take longer than the loop.
    LoadInst *Before = B.CreateLoad(B.getInt64Ty(), Countdown);
    Before->setAtomic(AtomicOrdering::Monotonic);
    Value *Left = B.CreateSub(Before, B.getInt64(1));
    B.CreateStore(Left, Countdown)->setAtomic(AtomicOrdering::Monotonic);
    serialUnless(B.CreateICmpSLE(Left, B.getInt64(0)));
  });
}

void Versioner::skipLoop(BasicBlock *OwnExit) {
  SPWAVE_CALL(B, spwave_leave, Call);
  BasicBlock *After = OwnExit->getSingleSuccessor();
  for (PHINode &Phi : After->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(OwnExit), B.GetInsertBlock());
  B.GetInsertBlock()->getTerminator()->setSuccessor(0, After);
}

VersionedLoop Versioner::run(ArrayRef<BasicBlock *> Exits) {
  Serial = emitLabel(B, "spwave.serial");
  B.SetInsertPoint(Preheader, Preheader->getTerminator()->getIterator());
  Value *Trips = valueOf(Inputs.value(OutlinedLoop::Trips));
  LoadInst *MinTrips =
      SPWAVE_FIELD(spwave_loop, min_trips).load(B, Accepted.Descriptor);
  MinTrips->setAtomic(AtomicOrdering::Monotonic);
  VersionedLoop Result = {MinTrips, Accepted.RunsToEnd
                                        ? Exits.front()->getSingleSuccessor()
                                        : nullptr};
  Value *Size =
      Accepted.Tiled ? valueOf(Inputs.value(OutlinedLoop::Size)) : Trips;
  serialUnless(B.CreateICmpUGE(Size, MinTrips));
  sampleIfShort(Size);
  Value *Valid = valueOf(Inputs.value(OutlinedLoop::Valid));
  serialUnless(isa<Constant>(Valid) ? Valid : B.CreateFreeze(Valid));

  fillCall(Trips);
  Value *Ran = SPWAVE_CALL(B, spwave_enter, Accepted.Descriptor, Call);
  if (Accepted.RunsToEnd)
    emitIf(B, B.CreateIsNotNull(Ran), [&] { skipLoop(Exits.front()); });
  BasicBlock *Entered = B.GetInsertBlock();
  auto Merge = [&](Value *IfEntered, Value *Otherwise, const Twine &Name) {
    PHINode *Phi =
        PHINode::Create(IfEntered->getType(), 2, Name, Serial->begin());
    for (BasicBlock *From : predecessors(Serial))
      Phi->addIncoming(From == Entered ? IfEntered : Otherwise, From);
    return Phi;
  };
  for (auto [Index, Phi] : enumerate(Header->phis())) {
    if (Accepted.RunsToEnd)
      break;
    Value *Last = B.CreateLoad(
        Phi.getType(),
        B.CreateStructGEP(Layout, Environment, Outlined.K.NumInputs + Index));
    Phi.setIncomingValueForBlock(
        Serial,
        Merge(Last, Phi.getIncomingValueForBlock(Serial), "spwave.start"));
  }

  Value *MustLeave = Merge(B.getTrue(), B.getFalse(), "spwave.entered");
  for (BasicBlock *Exit : Exits) {
    B.SetInsertPoint(Exit, Exit->getFirstInsertionPt());
    emitIf(B, MustLeave, [&] { SPWAVE_CALL(B, spwave_leave, Call); });
  }
  return Result;
}

VersionedLoop spwave::versionLoop(const AcceptedLoop &Accepted) {
  Loop &L = *Accepted.L;
  if (!L.getLoopPreheader())
    InsertPreheaderForLoop(&L, nullptr, nullptr, nullptr,
                           /*PreserveLCSSA=*/false);
  SmallVector<BasicBlock *> Exits, Own;
  L.getUniqueExitBlocks(Exits);
  for (BasicBlock *Exit : Exits) {
    if (Exit->isEHPad())
      continue;
    SmallSetVector<BasicBlock *, 4> Inside;
    for (BasicBlock *From : predecessors(Exit))
      if (L.contains(From))
        Inside.insert(From);
    Own.push_back(
        SplitBlockPredecessors(Exit, Inside.getArrayRef(), ".spwave"));
  }
  return Versioner(Accepted).run(Own);
}
