//===- Temporaries.cpp - Arrays that last for one iteration ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A variable-length array, a `malloc` with its `free`, a local `std::vector`
/// and Flang's temporaries all become local variables of the kernel. So no
/// thread of the runtime's calls the program's allocator, and nothing can fail
/// half way.
///
//===----------------------------------------------------------------------===//

#include "transforms/normalize/Steps.h"

#include "analysis/kernel/ControlFlow.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/kernel/Summary.h"
#include "analysis/legality/Effects.h"
#include "transforms/ir/Generated.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

/// What an array gets whose size differs from one iteration to the next.
static constexpr uint64_t VaryingBytes = uint64_t{1} << 20;
static constexpr Align MallocAlignment = Align::Constant<16>();

static bool allocates(const Instruction &I) {
  return effectOf(I) == Effect::Allocates && !I.getParent()->isEntryBlock();
}

static bool isRelease(const Instruction &I) {
  return allocates(I) && I.getType()->isVoidTy();
}

/// Whether each array that \p Birth makes is of no more use once it makes the
/// next.
static bool isConfined(Instruction &Birth, const Loop &L,
                       const LoopInfo &Loops) {
  SmallSetVector<Instruction *, 8> Pointers;
  Pointers.insert(&Birth);
  for (size_t Done = 0; Done < Pointers.size(); ++Done)
    for (Use &U : Pointers[Done]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      BasicBlock *Block = I->getParent();
      if (isa<PHINode>(I) && Loops.isLoopHeader(Block) &&
          Loops.getLoopFor(Block)->contains(&Birth))
        return false;
      if (isa<PHINode, SelectInst, GetElementPtrInst>(I))
        Pointers.insert(I);
      else if (L.contains(I) && !isa<LoadInst, ICmpInst, MemIntrinsic>(I) &&
               !(isa<StoreInst>(I) && U.getOperandNo() == 1) &&
               !isRelease(*I) && !isSummarised(*I))
        return false;
    }
  return true;
}

static Value *emitProduct(IRBuilderBase &B, Value *X, Value *Y) {
  return B.CreateIntrinsic(Intrinsic::umul_fix_sat, B.getInt64Ty(),
                           {B.CreateZExt(X, B.getInt64Ty()), Y, B.getInt32(0)});
}

/// Replaces \p Birth by an alloca of bytes.
static void makeLocal(Instruction &Birth) {
  IRBuilder<> B(&Birth);
  auto *Array = dyn_cast<AllocaInst>(&Birth);
  bool IsZeroed = !Array && cast<CallBase>(Birth).arg_size() == 2;
  Value *Bytes = Birth.getOperand(0);
  if (Array || IsZeroed)
    Bytes =
        emitProduct(B, Bytes,
                    Array ? B.getInt64(Birth.getDataLayout().getTypeAllocSize(
                                Array->getAllocatedType()))
                          : Birth.getOperand(1));
  AllocaInst *Local = B.CreateAlloca(B.getInt8Ty(), Bytes, "temporary");
  Local->setAlignment(Array ? Array->getAlign() : MallocAlignment);
  if (IsZeroed)
    B.CreateMemSet(Local, B.getInt8(0), Bytes, MallocAlignment);
  Birth.replaceAllUsesWith(Local);
  Birth.eraseFromParent();
}

Error spwave::localizeAllocations(LoopCopy &Copy) {
  Function &F = *Copy.Body;
  if (none_of(instructions(F), allocates))
    return Error::success();
  // A std::vector keeps its pointers in a local variable.
  runPasses(F, "sroa<preserve-cfg>,early-cse");
  ControlFlow Flow(F);
  const Loop *L = Flow.Loops.getLoopFor(Copy.header());
  SmallVector<Instruction *> Births, Releases;
  for (Instruction &I : make_filter_range(instructions(F), allocates))
    (isRelease(I) ? Releases : Births).push_back(&I);
  MDNode *Empty = MDNode::get(F.getContext(), {});

  for (Instruction *I : Births) {
    if (isa<IntrinsicInst>(I)) {
      I->replaceAllUsesWith(Constant::getNullValue(I->getType()));
      I->eraseFromParent();
    } else if (L && L->contains(I) && isConfined(*I, *L, Flow.Loops)) {
      makeLocal(*I);
    } else if (L && L->contains(I) && isa<AllocaInst>(I)) {
      return refuse(Reason::LocalArray, I);
    } else {
      I->setMetadata(OpaqueTag, Empty);
    }
  }
  for (Instruction *I : Releases) {
    SmallVector<const Value *> Objects;
    getUnderlyingObjects(I->getOperand(0), Objects, nullptr, /*MaxLookup=*/0);
    if (all_of(Objects, IsaPred<AllocaInst, ConstantPointerNull>))
      I->eraseFromParent();
    else
      I->setMetadata(OpaqueTag, Empty);
  }
  return Error::success();
}

void spwave::hoistTemporaries(const Loop &L) {
  Instruction *Start = L.getLoopPreheader()->getTerminator();
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : make_early_inc_range(*Block)) {
      auto *Local = dyn_cast<AllocaInst>(&I);
      if (!Local)
        continue;
      Value *Bytes = Local->getArraySize();
      IRBuilder<> B(Local);
      if (!L.isLoopInvariant(Bytes)) {
        // The product would hide the count from the analyses.
        uint64_t Most = VaryingBytes;
        if (auto *Product = dyn_cast<IntrinsicInst>(Bytes);
            Product && Product->getIntrinsicID() == Intrinsic::umul_fix_sat)
          if (auto *Each = dyn_cast<ConstantInt>(Product->getArgOperand(1))) {
            Most /= std::max<uint64_t>(Each->getZExtValue(), 1);
            Bytes = Product->getArgOperand(0);
          }
        createMarker(B, Marker::ExitIf,
                     B.CreateICmpUGT(Bytes, B.getInt64(Most)));
        Bytes = B.getInt64(VaryingBytes);
      }
      B.SetInsertPoint(Start);
      Local->setOperand(0, isa<ConstantInt>(Bytes) ? Bytes
                                                   : B.CreateFreeze(Bytes));
      Local->moveBefore(*Start->getParent(), Start->getIterator());
    }
}
