//===- Privatize.cpp - Gives a thread its own scratch array ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/lowering/Privatize.h"

#include "analysis/kernel/Summary.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

void spwave::redirect(const ArrayPlan &Array, const ScratchCopy &Own,
                      bool IsMarked, const Kernel &Original,
                      ValueToValueMapTy &Map) {
  auto Move = [&](Use &Pointer) {
    IRBuilder<> B(cast<Instruction>(Pointer.getUser()));
    Value *Base = B.CreatePtrToInt(MapValue(Array.Base, Map), B.getInt64Ty());
    Value *OwnBase = B.CreatePtrAdd(Own.Copy, B.CreateSub(Base, Own.Original));
    Pointer = B.CreatePtrAdd(
        OwnBase, B.CreateSub(B.CreatePtrToInt(Pointer, B.getInt64Ty()), Base));
    return Pointer.get();
  };
  for (const Access *A : Array.Accesses) {
    auto *I = cast<Instruction>(Map[A->At]);
    Value *Moved = Move(I->getOperandUse(
        isa<StoreInst>(I) || (isa<MemTransferInst>(I) && !A->Writes)));
    if (IRBuilder<> B(I); IsMarked && A->Writes)
      B.CreateMemSet(B.CreatePtrAdd(Moved, Own.Bytes), B.getInt8(1),
                     MapValue(A->Bytes, Map), Align(1))
          ->copyMetadata(
              *I, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
  }
  for (Instruction &Call :
       make_filter_range(instructions(*Original.Body), isSummarised))
    for (Use &Arg : cast<CallBase>(Call).args())
      if (Arg->getType()->isPointerTy() && Original.baseOf(Arg) == Array.Base)
        Move(cast<User>(Map[&Call])->getOperandUse(Arg.getOperandNo()));
}

void spwave::privatize(const ArrayPlan &Array, const ScratchCopy &Own,
                       Kernel &K, ValueToValueMapTy &Map) {
  // The array is clean again once as many elements have been reset as filled.
  IRBuilder<> B(K.Body->getEntryBlock().getTerminator());
  AllocaInst *Dirty = emitVariable(B, B.getInt64Ty(), "dirty");
  B.CreateStore(B.getInt64(0), Dirty);
  // With a base of its own, the copy costs no more to index than the original.
  Value *Base = B.CreatePtrToInt(MapValue(Array.Base, Map), B.getInt64Ty());
  Value *Skew = B.CreateSub(Base, Own.Original);
  Value *OwnBase = B.CreatePtrAdd(Own.Copy, Skew);
  const APInt &Clean = Array.Scratch->Clean;
  auto Dirt = [&](Value *Element) {
    Value *Bits =
        B.CreateBitOrPointerCast(Element, B.getIntNTy(Clean.getBitWidth()));
    return B.CreateZExt(B.CreateICmpNE(Bits, B.getInt(Clean)), B.getInt64Ty());
  };

  for (const Access *A : Array.Accesses) {
    auto *I = cast<Instruction>(Map[A->At]);
    B.SetInsertPoint(I);
    Use &Pointer =
        I->getOperandUse(A->Writes ? StoreInst::getPointerOperandIndex()
                                   : LoadInst::getPointerOperandIndex());
    Value *Offset =
        B.CreateSub(B.CreatePtrToInt(Pointer, B.getInt64Ty()), Base);
    createMarker(B, Marker::ExitIf,
                 B.CreateICmpUGE(B.CreateAdd(Offset, Skew), Own.Bytes));
    Pointer = B.CreatePtrAdd(OwnBase, Offset);
    I->setMetadata(LLVMContext::MD_invariant_load, nullptr);
    auto *Store = dyn_cast<StoreInst>(I);
    if (!Store)
      continue;
    Value *New = Store->getValueOperand();
    Value *Before =
        Dirt(B.CreateAlignedLoad(New->getType(), Pointer, Store->getAlign()));
    Value *Change = B.CreateSub(Dirt(New), Before);
    B.CreateStore(B.CreateAdd(B.CreateLoad(B.getInt64Ty(), Dirty), Change),
                  Dirty);
  }
  B.SetInsertPoint(&K.marker(Marker::Next));
  createMarker(B, Marker::ExitIf,
               B.CreateIsNotNull(B.CreateLoad(B.getInt64Ty(), Dirty)));
}
