//===- Updates.cpp - Loops that only update their targets -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A scatter or an assembly adds terms to elements that it does not otherwise
/// read. Each element must get its terms in serial order, and that is all. So
/// each thread can own a range of the elements, run every iteration that
/// reaches into it, and skip the other updates. That needs no dependence graph.
///
//===----------------------------------------------------------------------===//

#include "analysis/legality/Effects.h"
#include "analysis/plan/Strategies.h"

using namespace llvm;
using namespace spwave;

/// Whether \p I may write what \p Load reads, even if arrays overlap.
static bool mayChange(const Instruction &I, const LoadInst &Load) {
  const Value *Target = getLoadStorePointerOperand(&I);
  if (!I.mayWriteToMemory() || (Target && mayBeLocal(Target)))
    return false;
  const DataLayout &Sizes = I.getDataLayout();
  std::optional<int64_t> Distance =
      Target ? Target->getPointerOffsetFrom(Load.getPointerOperand(), Sizes)
             : std::nullopt;
  return !Distance || *Distance == 0;
}

/// Follows \p Load to the one store that it goes into, if it can wait until
/// there.
static StoreInst *follow(LoadInst &Load,
                         SmallVectorImpl<Instruction *> &Chain) {
  Chain.push_back(&Load);
  for (Instruction *I = Load.getNextNode(); I; I = I->getNextNode()) {
    bool Depends = any_of(I->operand_values(),
                          [&](Value *V) { return is_contained(Chain, V); });
    if (auto *Store = dyn_cast<StoreInst>(I); Store && Depends) {
      auto StaysWithin = [&](Instruction *Link) {
        return all_of(Link->users(), [&](User *U) {
          return U == Store || is_contained(Chain, U);
        });
      };
      return Store->getPointerOperand() == Load.getPointerOperand() &&
                     all_of(Chain, StaysWithin)
                 ? Store
                 : nullptr;
    }
    if (Depends ? I->mayHaveSideEffects() || I->mayReadFromMemory()
                : mayChange(*I, Load))
      return nullptr;
    if (Depends)
      Chain.push_back(I);
  }
  return nullptr;
}

/// Elements of one size, each aligned to it, cannot lie across two owners.
static bool hasWholeElements(const ArrayPlan &Array) {
  return Array.Base && all_of(Array.Accesses, [&](const Access *A) {
           return isa<LoadInst, StoreInst>(A->At) && !A->isFixed() &&
                  A->Bytes == Array.Accesses.front()->Bytes &&
                  getLoadStoreAlignment(A->At) >=
                      cast<ConstantInt>(A->Bytes)->getZExtValue() &&
                  cast<ConstantInt>(A->Bytes)->getValue().isPowerOf2();
         });
}

SmallVector<OwnedUpdate, 0> spwave::findOwnedUpdates(const Plan &P) {
  if (P.MayRollBack || P.Carried.hasSerialPart() || P.Analysis.hasSummaries() ||
      !P.ByRow.empty() || checksAddresses(*P.K.Body))
    return {};
  SmallVector<OwnedUpdate, 0> Found;
  unsigned Number = 0;
  for (const ArrayPlan &Array : P.Arrays) {
    if (Array.How < ArrayPlan::Direct)
      continue;
    if (!hasWholeElements(Array))
      return {};
    for (const Access *A : Array.Accesses)
      if (A->Writes)
        Found.push_back({cast<StoreInst>(A->At), Number, {}});
    for (const Access *A : Array.Accesses) {
      if (A->Writes)
        continue;
      SmallVector<Instruction *, 2> Chain;
      auto *Own = std::ranges::find(
          Found, follow(cast<LoadInst>(*A->At), Chain), &OwnedUpdate::Store);
      if (Own == Found.end() || !Own->Chain.empty())
        return {};
      Own->Chain = std::move(Chain);
    }
    ++Number;
  }
  return Found;
}
