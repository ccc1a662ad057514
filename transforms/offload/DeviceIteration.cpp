//===- DeviceIteration.cpp - An iteration in device memory ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/offload/DeviceIteration.h"
#include "analysis/kernel/Verifier.h"
#include "transforms/executor/Iteration.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Pruning.h"
#include "transforms/lowering/Evaluator.h"
#include "transforms/normalize/Steps.h"
#include "transforms/offload/Exactness.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

namespace {
/// A copy of the kernel whose accesses go to device memory.
class DeviceCopy {
public:
  DeviceCopy(const OffloadPlan &Device, const InspectorSlice &S,
             ArrayRef<Type *> More = {});

  BasicBlock *mainHeader() {
    return cast<BasicBlock>(Map[Device.Cut->Main->getHeader()]);
  }
  void readFromTape();
  void writeToTape();

  ValueToValueMapTy Map;
  Kernel K;

private:
  void shiftAddresses(const InspectorSlice &S);
  /// Passes \p Use the address and the position of each word of \p Load.
  void takeWords(IRBuilderBase &B, Value *Tape, const LoadInst &Load,
                 function_ref<void(Value *, unsigned)> Use) const;

  const OffloadPlan &Device;
  Value *Launch, *Cursor;
};
} // namespace

static constexpr unsigned WordBits = 32;

static IntegerType *bitsOf(const LoadInst &Load) {
  return IntegerType::get(
      Load.getContext(),
      Load.getDataLayout().getTypeSizeInBits(Load.getType()));
}

static SmallVector<Type *> withLaunch(const Plan &P, ArrayRef<Type *> More) {
  SmallVector<Type *> Types(2, PointerType::getUnqual(P.K.Body->getContext()));
  append_range(Types, More);
  return Types;
}

DeviceCopy::DeviceCopy(const OffloadPlan &Device, const InspectorSlice &S,
                       ArrayRef<Type *> More)
    : K(makeIteration(Device.Host, Map, withLaunch(Device.Host, More))),
      Device(Device), Launch(K.Body->arg_end() - More.size() - 2),
      Cursor(K.Body->arg_end() - More.size() - 1) {
  matchHost(*K.Body, Device.Rounding);
  shiftAddresses(S);
}

void DeviceCopy::shiftAddresses(const InspectorSlice &S) {
  IRBuilder<> Top(&K.Body->getEntryBlock().front());
  Value *Table = SPWAVE_FIELD(spwave_launch, shifts).load(Top, Launch);
  SmallDenseMap<Value *, Value *> Shifts;
  for (const ArrayPlan &A : Device.Host.Arrays) {
    uint64_t Index = A.Base ? S.arrayOf(A.Base) : S.Bases.size();
    Shifts[A.Base] = Top.CreateLoad(
        Top.getInt64Ty(), elementOf<int64_t>(Top, Table, Top.getInt64(Index)),
        "shift");
  }
  for (const Access &A : Device.Host.Analysis.Accesses) {
    // The serial part has been taken out.
    auto *Own = dyn_cast_if_present<Instruction>(&*Map[A.At]);
    if (!Own)
      continue;
    bool IsSecond =
        isa<StoreInst>(Own) || (isa<MemTransferInst>(Own) && !A.Writes);
    Use &Address = Own->getOperandUse(IsSecond);
    Address = IRBuilder<>(Own).CreatePtrAdd(Address, Shifts[A.Base]);
    // They would now be claims about the wrong memory.
    if (auto *Call = dyn_cast<CallInst>(Own))
      Call->removeParamAttr(IsSecond, Attribute::Dereferenceable);
  }
}

void DeviceCopy::takeWords(IRBuilderBase &B, Value *Tape, const LoadInst &Load,
                           function_ref<void(Value *, unsigned)> Use) const {
  for (unsigned Bit = 0; Bit < bitsOf(Load)->getBitWidth(); Bit += WordBits) {
    Value *Position = B.CreateLoad(B.getInt64Ty(), Cursor);
    B.CreateStore(B.CreateAdd(Position, B.getInt64(SPWAVE_TAPE_PITCH)), Cursor);
    Use(B.CreateGEP(B.getInt32Ty(), Tape, Position), Bit);
  }
}

void DeviceCopy::readFromTape() {
  IRBuilder<> B(&K.Body->getEntryBlock().front());
  Value *Tape = SPWAVE_FIELD(spwave_launch, tape).load(B, Launch);
  for (LoadInst *Original : Device.Packed) {
    auto *Load = cast<LoadInst>(Map[Original]);
    B.SetInsertPoint(Load);
    Value *Bits = ConstantInt::get(bitsOf(*Load), 0);
    takeWords(B, Tape, *Load, [&](Value *Address, unsigned Bit) {
      LoadInst *Word = B.CreateLoad(B.getInt32Ty(), Address);
      Word->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(B.getContext(), {}));
      Bits = B.CreateOr(B.CreateShl(B.CreateZExt(Word, Bits->getType()), Bit),
                        Bits);
    });
    Load->replaceAllUsesWith(B.CreateBitOrPointerCast(Bits, Load->getType()));
    Load->eraseFromParent();
  }
}

void DeviceCopy::writeToTape() {
  Function &F = *K.Body;
  eraseMarkers(F, Marker::ExitIf);
  SmallPtrSet<Instruction *, 32> Before;
  for (Instruction &I : instructions(F))
    Before.insert(&I);
  IRBuilder<> B(&F.getEntryBlock().front());
  Value *Tape = SPWAVE_FIELD(spwave_launch, tape).load(B, Launch);
  for (LoadInst *Original : Device.Packed) {
    auto *Load = cast<LoadInst>(Map[Original]);
    B.SetInsertPoint(Load->getNextNode());
    Value *Bits = B.CreateBitOrPointerCast(B.CreateFreeze(Load), bitsOf(*Load));
    takeWords(B, Tape, *Load, [&](Value *Address, unsigned Bit) {
      emitIf(B, B.CreateIsNotNull(Tape), [&] {
        B.CreateStore(B.CreateTrunc(B.CreateLShr(Bits, Bit), B.getInt32Ty()),
                      Address);
      });
    });
  }
  SmallVector<Instruction *> Stores;
  for (Instruction &I : instructions(F))
    if (isa<StoreInst>(I) && !Before.contains(&I))
      Stores.push_back(&I);
  pruneToMarkers(F, Stores);
}

Kernel spwave::makeDeviceRow(const OffloadPlan &Device,
                             const InspectorSlice &S) {
  DeviceCopy Copy(Device, S);
  Copy.readFromTape();
  return std::move(Copy.K);
}

Kernel spwave::makeDevicePacker(const OffloadPlan &Device,
                                const InspectorSlice &S) {
  DeviceCopy Copy(Device, S);
  Copy.writeToTape();
  return std::move(Copy.K);
}

RowCoroutine spwave::makeDeviceCoroutine(const OffloadPlan &Device,
                                         const InspectorSlice &S) {
  LLVMContext &Context = Device.Host.K.Body->getContext();
  DeviceCopy Copy(Device, S,
                  {PointerType::getUnqual(Context), Type::getInt64Ty(Context)});
  return makeRowCoroutine(cast<AffinePlan>(Device.Host), std::move(Copy.K),
                          Copy.mainHeader());
}

///     prologue --> step < steps? --> body of the main loop --> return
Kernel spwave::makeDeviceStep(const OffloadPlan &Device,
                              const InspectorSlice &S) {
  IRBuilder<> B(Device.Host.K.Body->getContext());
  DeviceCopy Copy(Device, S, B.getInt64Ty());
  Function &F = *Copy.K.Body;
  Value *Step = F.arg_end() - 1;
  BasicBlock *Header = Copy.mainHeader();
  ControlFlow Flow(F);
  Loop &Main = *Flow.Loops.getLoopFor(Header);
  BasicBlock *Preheader = Main.getLoopPreheader(), *Latch = Main.getLoopLatch();
  {
    Evolution Analysis(F, Flow.Dominators, Flow.Loops);
    SCEVExpander Expander = makeExpander(Analysis.SE, "spwave");
    B.SetInsertPoint(Header->getFirstNonPHIIt());
    replaceCounters(Main, Expander, *B.Insert(new FreezeInst(Step), "step"));
  }
  SPWAVE_ASSERT(Header->phis().empty(), "a step needs the one before it");

  BasicBlock *Done = BasicBlock::Create(F.getContext(), "done", &F);
  ReturnInst::Create(F.getContext(), Done);
  B.SetInsertPoint(Preheader->getTerminator());
  Evaluator Values(cast<AffinePlan>(Device.Host).TheNest, B,
                   to_vector_of<Value *>(make_pointer_range(F.args())),
                   Copy.K.iteration(), /*Trips=*/nullptr);
  emitEscape(B, B.CreateICmpUGT(Step, Values.evaluate(Device.Cut->Last)), Done);
  for (BasicBlock *Next : successors(Latch))
    Next->removePredecessor(Latch, /*KeepOneInputPHIs=*/true);
  ReplaceInstWithInst(Latch->getTerminator(), BranchInst::Create(Done));
  EliminateUnreachableBlocks(F);
  return std::move(Copy.K);
}
