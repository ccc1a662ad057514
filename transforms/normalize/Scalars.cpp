//===- Scalars.cpp - Prepares the scalars that a loop accumulates ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Only a PHI of the header can be serial or reduced. See
/// analysis/dataflow/Carried.h.
///
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Accesses.h"
#include "transforms/ir/Generated.h"
#include "transforms/normalize/Steps.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace spwave;

using AccessList = SmallVector<Instruction *, 4>;

/// Whether \p Own, the accesses to \p Address, are to a variable of its own and
/// not to one element of an array.
static bool isScalar(Value *Address, const AccessList &Own,
                     ArrayRef<Instruction *> All) {
  Type *Ty = getLoadStoreType(Own.front());
  const Value *Object = getUnderlyingObject(Address);
  const DataLayout &Layout = Own.front()->getDataLayout();
  auto HasType = [&](Instruction *I) { return getLoadStoreType(I) == Ty; };
  auto IsElement = [&](Instruction *I) {
    Value *Other = getLoadStorePointerOperand(I);
    return HasType(I) && getUnderlyingObject(Other) == Object &&
           !Other->getPointerOffsetFrom(Address, Layout);
  };
  return (Ty->isIntOrPtrTy() || Ty->isFloatingPointTy()) &&
         Ty->getPrimitiveSizeInBits() <= 64 && !mayBeLocal(Address) &&
         any_of(Own, IsaPred<StoreInst>) && all_of(Own, HasType) &&
         none_of(Own,
                 [](Instruction *I) { return I->hasMetadata(FixedTag); }) &&
         none_of(All, IsElement);
}

unsigned spwave::promoteScalars(LoopCopy &Copy, Loop &L,
                                DominatorTree &Dominators) {
  SmallVector<Instruction *> All;
  MapVector<Value *, AccessList> ByAddress;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (Value *Address = getLoadStorePointerOperand(&I)) {
        All.push_back(&I);
        if (L.isLoopInvariant(Address))
          ByAddress[Address].push_back(&I);
      }
  ByAddress.remove_if([&](const auto &Entry) {
    return !isScalar(Entry.first, Entry.second, All);
  });
  if (ByAddress.empty())
    return 0;

  Marker *State = findMarkers(*Copy.Body, Marker::State).front();
  IRBuilder<> Before(L.getLoopPreheader()->getTerminator()), Top(State);
  MDNode *Empty = MDNode::get(Top.getContext(), {});
  SmallVector<Value *> Values(State->values());
  SmallVector<AllocaInst *> Slots;
  for (auto &[Address, Own] : ByAddress) {
    Type *Ty = getLoadStoreType(Own.front());
    LoadInst *First = Before.CreateAlignedLoad(Ty, Address, Align(1));
    First->setMetadata(SpeculativeTag, Empty);
    AllocaInst *Slot = Slots.emplace_back(Before.CreateAlloca(Ty));
    Before.CreateStore(First, Slot);
    for (Instruction *I : Own) {
      I->setOperand(isa<StoreInst>(I), Slot);
      I->dropUnknownNonDebugMetadata();
    }

    LoadInst *Witness = Top.CreateAlignedLoad(Ty, Address, Align(1));
    for (StringRef Tag : {FixedTag, PromotedTag})
      Witness->setMetadata(Tag, Empty);
    Values.append({Address, First, Top.CreateLoad(Ty, Slot)});
  }
  createMarker(Top, Marker::State, Values);
  State->eraseFromParent();
  PromoteMemToReg(Slots, Dominators);
  return Slots.size();
}
