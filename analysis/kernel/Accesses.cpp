//===- Accesses.cpp - The memory that a kernel touches --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Accesses.h"
#include "analysis/kernel/LLVMCompat.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/kernel/Summary.h"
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

/// The runtime aligns a temporary to so much.
static constexpr uint64_t MaxAlignment = 64;

uint32_t Access::granule() const {
  auto *Fill = dyn_cast<MemIntrinsic>(At);
  Align Start = Fill                ? Fill->getDestAlign().valueOrOne()
                : isa<CallInst>(At) ? Align(1)
                                    : getLoadStoreAlignment(At);
  auto *Size = dyn_cast<ConstantInt>(Bytes);
  return commonAlignment(Start, Size ? Size->getZExtValue() : 0).value();
}

bool spwave::isTemporary(const AllocaInst &Local) {
  std::optional<TypeSize> Size = Local.getAllocationSize(Local.getDataLayout());
  return !Size || Size->getFixedValue() > MaxLocalBytes / 4;
}

static Error checkLocals(const Kernel &K) {
  uint64_t Total = 0;
  for (const Instruction &I : K.Body->getEntryBlock())
    if (const auto *Local = dyn_cast<AllocaInst>(&I)) {
      if (!isTemporary(*Local))
        Total += Local->getAllocationSize(I.getDataLayout())->getFixedValue();
      if (Total > MaxLocalBytes || mayEscape(Local) ||
          (isTemporary(*Local) && Local->getAlign() > MaxAlignment))
        return refuse(Reason::LocalArray);
    }
  return Error::success();
}

SmallVector<Access> spwave::accessesIn(Function &F) {
  SmallVector<Access> All;
  auto Add = [&](Instruction &I, Value *Pointer, Value *Bytes, bool Writes) {
    All.push_back({&I, Pointer, Bytes, nullptr, Writes});
  };
  for (BasicBlock *Block : ReversePostOrderTraversal(&F))
    for (Instruction &I : *Block) {
      if (Value *Pointer = getLoadStorePointerOperand(&I)) {
        uint64_t Bytes =
            I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
        Add(I, Pointer,
            ConstantInt::get(Type::getInt64Ty(F.getContext()), Bytes),
            isa<StoreInst>(I));
      }
      if (auto *Copy = dyn_cast<MemTransferInst>(&I))
        Add(I, Copy->getRawSource(), Copy->getLength(), /*Writes=*/false);
      if (auto *Fill = dyn_cast<MemIntrinsic>(&I))
        Add(I, Fill->getRawDest(), Fill->getLength(), /*Writes=*/true);
      if (auto *Stated = dyn_cast<SummaryAccess>(static_cast<Value *>(&I)))
        Add(I, Stated->pointer(), Stated->bytes(), Stated->writes());
    }
  return All;
}

Expected<SmallVector<Access>> spwave::collectAccesses(const Kernel &K) {
  if (Error E = checkLocals(K))
    return E;

  SmallVector<Access> Shared;
  for (const Access &A : accessesIn(*K.Body)) {
    SmallVector<Value *, 2> Roots = K.rootsOf(A.Pointer);
    if (none_of(Roots, IsaPred<AllocaInst>))
      Shared.emplace_back(A).Base = K.baseOf(A.Pointer);
    else if (!all_of(Roots, IsaPred<AllocaInst, ConstantPointerNull>))
      return refuse(Reason::LocalArray, A.At);
  }
  return Shared;
}

Instruction *spwave::findUnboundedLocalAccess(const Kernel &K) {
  for (const Access &A : accessesIn(*K.Body))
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
