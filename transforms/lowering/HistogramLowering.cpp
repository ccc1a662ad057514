//===- HistogramLowering.cpp - Updates to private histograms --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/lowering/HistogramLowering.h"
#include "transforms/ir/Abi.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/ir/Pruning.h"
#include "transforms/lowering/Frame.h"

using namespace llvm;
using namespace spwave;

static void refresh(IRBuilderBase &B, HistogramWindow Window) {
  for (const Field &Member : ScratchFields) {
    Value *Own = Member.load(B, Window.Shared);
    if (Member.Offset == offsetof(spwave_scratch, original))
      Own = B.CreateSub(Own, B.CreatePtrToInt(Window.Base, B.getInt64Ty()));
    Member.store(B, Window.Local, Own);
  }
}

HistogramWindow HistogramWindow::open(IRBuilderBase &B, Value *Shared,
                                      Value *Base) {
  HistogramWindow Window = {
      Shared,
      emitVariable(B, ArrayType::get(B.getInt64Ty(), ScratchFields.size()),
                   "window"),
      Base};
  refresh(B, Window);
  return Window;
}

Value *spwave::emitBin(IRBuilderBase &B, Value *Pointer, HistogramWindow Window,
                       bool MayMiss) {
  Value *Address = B.CreatePtrToInt(Pointer, B.getInt64Ty());
  Value *Distance =
      B.CreateSub(Address, B.CreatePtrToInt(Window.Base, B.getInt64Ty()));
  AllocaInst *Offset = emitVariable(B, B.getInt64Ty(), "offset");
  auto Locate = [&] {
    Value *Start = SPWAVE_FIELD(spwave_scratch, original).load(B, Window.Local);
    return B.CreateStore(B.CreateSub(Distance, Start), Offset)
        ->getValueOperand();
  };
  Value *Guess = Locate();
  if (MayMiss)
    emitRarely(
        B,
        B.CreateICmpUGE(
            Guess, SPWAVE_FIELD(spwave_scratch, bytes).load(B, Window.Local)),
        [&] {
          createMarker(B, Marker::ExitIf,
                       B.CreateIsNull(SPWAVE_CALL(B, spwave_widen,
                                                  Window.Shared, Address)));
          refresh(B, Window);
          Locate();
        });
  Value *Copy = SPWAVE_FIELD(spwave_scratch, copy).load(B, Window.Local);
  return B.CreatePtrAdd(Copy, B.CreateLoad(B.getInt64Ty(), Offset), "bin");
}

void spwave::redirectHistogram(const ArrayPlan &Array, HistogramWindow Window,
                               bool MayMiss, ValueToValueMapTy &Map) {
  // Each store comes after the loads of the same bin.
  Value *Bin = nullptr;
  for (const Access *A : Array.Accesses) {
    auto *I = cast<Instruction>(Map[A->At]);
    IRBuilder<> B(I);
    if (!Bin)
      Bin = emitBin(B, getLoadStorePointerOperand(I), Window, MayMiss);
    I->setOperand(A->Writes, Bin);
    dropAssumptions(*I, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
    // A window is aligned for its bins, and no further.
    Align Natural(cast<ConstantInt>(A->Bytes)->getZExtValue());
    if (!A->Writes) {
      cast<LoadInst>(I)->setAlignment(Natural);
      continue;
    }
    cast<StoreInst>(I)->setAlignment(Natural);
    // A partial count may overflow where the whole does not.
    cast<Instruction>(I->getOperand(0))->dropPoisonGeneratingAnnotations();
    Bin = nullptr;
  }
}

void spwave::prefetchFills(const ArrayPlan &Array, ValueToValueMapTy &Map) {
  constexpr int64_t LineBytes = 64;
  SmallPtrSet<BasicBlock *, 2> Done;
  for (const Access *A : Array.Accesses)
    if (Done.insert(A->At->getParent()).second) {
      IRBuilder<> B(cast<Instruction>(Map[A->At]));
      emitPrefetch(B, MapValue(A->Pointer, Map), LineBytes);
    }
}

/// A kernel that does nothing but mark each move of a cursor.
static Kernel keepMoves(const Plan &P) {
  ValueToValueMapTy Map;
  Kernel K = cloneKernel(P.K, Map);
  eraseMarkers(*K.Body,
               {Marker::State, Marker::Next, Marker::ExitIf, Marker::Check});
  for (const ArrayPlan &Array : P.Arrays)
    for (const Access *A : Array.Accesses)
      if (Array.How == ArrayPlan::Histogram && A->Writes) {
        IRBuilder<> B(cast<Instruction>(Map[A->At]));
        createMarker(B, Marker::Touch, MapValue(A->Pointer, Map));
      }
  pruneToMarkers(*K.Body);
  makeSpeculatable(*K.Body);
  return K;
}

Function *spwave::emitCount(Function &Parent, const TiledPlan &P) {
  Instruction *Return = beginInspector(
      Parent, "count",
      Signature<decltype(spwave_tiling::count)>::get(Parent.getContext()),
      {"call", "shared", "begin", "end"});
  IRBuilder<> B(Return);
  Function &F = *Return->getFunction();
  Return->setOperand(0, B.getInt32(1));
  Frame Call(P, B, F.getArg(0));
  HistogramWindow Window = HistogramWindow::open(
      B, F.getArg(1), Call.base(P.basesOf(ArrayPlan::Histogram).front()));
  emitLoop(B, F.getArg(2), F.getArg(3), "iteration", [&](Value *Iteration) {
    emitInline(B, *keepMoves(P).Body, Call.arguments(B, Iteration));
  });

  // A count that has reached the top stays there, and the runtime refuses it.
  Type *Ty = B.getIntNTy(8 * P.Histograms->Bytes);
  lowerMarkers(F, Marker::Touch, [&](IRBuilderBase &At, Marker &Move) {
    Value *Bin = emitBin(At, Move.value(0), Window, /*MayMiss=*/true);
    At.CreateStore(At.CreateBinaryIntrinsic(Intrinsic::uadd_sat,
                                            At.CreateLoad(Ty, Bin),
                                            ConstantInt::get(Ty, 1)),
                   Bin);
  });
  B.SetInsertPoint(BasicBlock::Create(F.getContext(), "refused", &F));
  B.CreateRet(B.getInt32(0));
  lowerExits(F, B.GetInsertBlock());
  simplify(F);
  return &F;
}
