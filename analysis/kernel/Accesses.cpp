//===- Accesses.cpp - The memory that a kernel touches --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Accesses.h"
#include "analysis/kernel/LLVMCompat.h"
#include "analysis/kernel/Refusal.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

/// Small enough for the stack of any worker thread.
static constexpr uint64_t MaxLocalBytes = uint64_t{64} * 1024;

static Error checkLocals(const Kernel &K) {
  uint64_t Total = 0;
  for (const Instruction &I : K.Body->getEntryBlock())
    if (const auto *Local = dyn_cast<AllocaInst>(&I)) {
      std::optional<TypeSize> Size =
          Local->getAllocationSize(I.getDataLayout());
      Total += Size ? Size->getFixedValue() : 0;
      if (!Size || Total > MaxLocalBytes || mayEscape(Local))
        return refuse(Reason::LocalArray);
    }
  return Error::success();
}

static SmallVector<Access> allAccesses(const Kernel &K) {
  SmallVector<Access> All;
  auto Add = [&](Instruction &I, Value *Pointer, Value *Bytes, bool Writes) {
    All.push_back({&I, Pointer, Bytes, K.baseOf(Pointer), Writes});
  };
  for (BasicBlock *Block : ReversePostOrderTraversal(K.Body.get()))
    for (Instruction &I : *Block) {
      if (Value *Pointer = getLoadStorePointerOperand(&I)) {
        uint64_t Bytes =
            I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
        Add(I, Pointer, ConstantInt::get(K.iteration()->getType(), Bytes),
            isa<StoreInst>(I));
      }
      if (auto *Copy = dyn_cast<MemTransferInst>(&I))
        Add(I, Copy->getRawSource(), Copy->getLength(), /*Writes=*/false);
      if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
        Add(I, Fill->getRawDest(), Fill->getLength(), /*Writes=*/true);
    }
  return All;
}

Expected<SmallVector<Access>> spwave::collectAccesses(const Kernel &K) {
  if (Error E = checkLocals(K))
    return E;

  SmallVector<Access> Shared;
  for (const Access &A : allAccesses(K)) {
    SmallVector<Value *, 2> Roots = K.rootsOf(A.Pointer);
    if (none_of(Roots, IsaPred<AllocaInst>))
      Shared.push_back(A);
    else if (!all_of(Roots, IsaPred<AllocaInst>))
      return refuse(Reason::LocalArray, A.At);
  }
  return Shared;
}

Instruction *spwave::findUnboundedLocalAccess(const Kernel &K) {
  for (const Access &A : allAccesses(K))
    if (auto *Bytes = dyn_cast<ConstantInt>(A.Bytes);
        any_of(K.rootsOf(A.Pointer), IsaPred<AllocaInst>) &&
        !(Bytes && isDereferenceableAndAlignedPointer(
                       A.Pointer, Align(1), Bytes->getValue().zext(64),
                       A.At->getDataLayout())))
      return A.At;
  return nullptr;
}

bool spwave::mayBeLocal(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return any_of(Objects, IsaPred<AllocaInst>);
}
