//===- IndexDataflow.cpp - Which values an inspector can know -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/dataflow/IndexDataflow.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

static bool isIndexType(const Type *T) {
  return T->isPointerTy() ||
         (T->isIntegerTy() && T->getIntegerBitWidth() <= 64);
}

/// Whether \p Load seems to read what the loop writes. Integers that share an
/// array with floating-point results do not.
static bool readsResults(const Access &Load, ArrayRef<Access> Accesses) {
  return any_of(Accesses, [&](const Access &Other) {
    if (!Other.Writes || Other.Base != Load.Base)
      return false;
    if (!isa<StoreInst>(Other.At))
      return Load.Base != nullptr;
    Type *Stored = getLoadStoreType(Other.At);
    return Load.Base ? !Stored->isFPOrFPVectorTy()
                     : Stored == Load.At->getType();
  });
}

IndexDataflow::IndexDataflow(const Kernel &K, ArrayRef<Access> Accesses,
                             const CarriedScalars &Carried, ControlFlow &Flow,
                             ArrayRef<Value *> Replayed)
    : Flow(Flow) {
  SmallPtrSet<const Value *, 16> IndexLoads;
  for (const Access &A : Accesses)
    if (isa<LoadInst>(A.At) &&
        (is_contained(Replayed, A.Base) || !readsResults(A, Accesses)))
      IndexLoads.insert(A.At);
  for (unsigned Index : Carried.Serial)
    mark(K.carried(Index));

  auto IsNumber = [](const Value *V) {
    return !isIndexType(V->getType()) && !isa<BasicBlock, WithOverflowInst>(V);
  };
  for (const Instruction &I : instructions(*K.Body)) {
    if (isa<Marker>(static_cast<const Value *>(&I)) || I.isTerminator())
      continue;
    if (IsNumber(&I) || any_of(I.operand_values(), IsNumber) ||
        isa<AllocaInst>(I) || (isa<LoadInst>(I) && !IndexLoads.contains(&I)) ||
        (isa<CallBase>(I) && !isSafeToSpeculativelyExecute(&I)))
      mark(&I);
  }

  for (size_t Done = 0; Done < Unavailable.size(); ++Done) {
    const Value *V = Unavailable[Done];
    if (const auto *Branch = dyn_cast<BranchInst>(V))
      spreadFromBranch(*Branch);
    for (const User *U : V->users())
      mark(U);
  }
}

bool IndexDataflow::isUnavailable(const Value *V) const {
  return Unavailable.contains(V) ||
         (!isa<Instruction>(V) && !isIndexType(V->getType()));
}

bool IndexDataflow::isCertain(BasicBlock *Block) const {
  return none_of(
      decidingBranches(SmallPtrSet<BasicBlock *, 1>{Block},
                       Flow.PostDominators),
      [&](const Instruction *Branch) { return isUnavailable(Branch); });
}

void IndexDataflow::mark(const Value *V) { Unavailable.insert(V); }

void IndexDataflow::spreadFromBranch(const BranchInst &Branch) {
  if (Branch.isUnconditional())
    return;
  BasicBlock *Join = Flow.joinOf(Branch.getParent());
  for (const PHINode &Phi : Join->phis())
    mark(&Phi);
  BlockSet Arms =
      blocksBefore({Branch.getSuccessor(0), Branch.getSuccessor(1)}, Join);
  if (none_of(Arms, [&](BasicBlock *Block) {
        return Flow.Dominators.dominates(Block, Branch.getParent());
      }))
    return;
  for (const BasicBlock *Block : Arms)
    if (UnavailableLoopBlocks.insert(Block).second)
      for (const Instruction &I : *Block)
        mark(&I);
}
