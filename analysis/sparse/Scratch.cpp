//===- Scratch.cpp - Work arrays that each thread can have a copy of ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/sparse/Scratch.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;
using namespace spwave;

static Value *storedBy(const Access *A) {
  return cast<StoreInst>(A->At)->getValueOperand();
}

static std::optional<APInt> bitsOf(const Value *V) {
  if (const auto *Integer = dyn_cast<ConstantInt>(V))
    return Integer->getValue();
  if (const auto *Real = dyn_cast<ConstantFP>(V))
    return Real->getValue().bitcastToAPInt();
  return isa<ConstantPointerNull>(V) ? std::optional(APInt(64, 0))
                                     : std::nullopt;
}

/// Whether \p A is to one whole element of type \p Ty.
static bool isElement(const Access &A, Type *Ty, IndexModel &Model) {
  if (!A.Base || !isa<LoadInst, StoreInst>(A.At) ||
      getLoadStoreType(A.At) != Ty || Ty->isVectorTy())
    return false;
  uint64_t Bits = A.At->getDataLayout().getTypeSizeInBits(Ty);
  return is_contained({8U, 16U, 32U, 64U}, Bits) &&
         (Model.affine(A.Pointer) - Model.affine(A.Base))
             .dividedBy(static_cast<int64_t>(Bits / 8));
}

std::optional<ScratchArray>
spwave::findScratch(ArrayRef<const Access *> Accesses, IndexModel &Model) {
  const Access *const *Load =
      find_if(Accesses, [](const Access *A) { return isa<LoadInst>(A->At); });
  if (Load == Accesses.end() || !all_of(Accesses, [&](const Access *A) {
        return !A->isFixed() && isElement(*A, (*Load)->At->getType(), Model);
      }))
    return std::nullopt;

  auto Stores =
      make_filter_range(Accesses, [](const Access *A) { return A->Writes; });
  ScratchArray Result;
  for (const Access *Store : Stores) {
    bool Final = none_of(Stores, [&](const Access *Other) {
      return storedBy(Other) != storedBy(Store) &&
             isPotentiallyReachable(Store->At, Other->At);
    });
    (Final ? Result.Resets : Result.Fills).push_back(Store);
  }
  // Results are zeroed too, but seldom through an index array.
  auto IsIndirect = [&](const Access *Reset) {
    Affine Address = Model.affine(Reset->Pointer);
    return any_of(Address.parts(), [](Affine::Part P) {
      return P.T->What == Term::Load || isa<LoadInst>(P.T->Value);
    });
  };
  // Where each element is reset as it is used, fills may follow every such
  // reset.
  auto IsConstant = [](const Access *Store) {
    return bitsOf(storedBy(Store)).has_value();
  };
  if (none_of(Result.Resets, IsIndirect) && all_of(Result.Resets, IsConstant)) {
    append_range(Result.Resets, make_filter_range(Result.Fills, IsConstant));
    erase_if(Result.Fills, IsConstant);
    Result.NeedsAudit = true;
  }
  if (Result.Resets.empty() || Result.Fills.empty() ||
      !all_equal(map_range(Result.Resets, storedBy)))
    return std::nullopt;

  std::optional<APInt> Clean = bitsOf(storedBy(Result.Resets.front()));
  if (!Clean || none_of(Result.Resets, IsIndirect))
    return std::nullopt;
  Result.Clean = *Clean;
  return Result;
}

void spwave::considerAudit(ScratchArray &Scratch,
                           ArrayRef<const Access *> Accesses,
                           const IndexDataflow &Dataflow,
                           const LoopInfo &Loops) {
  auto IsKnown = [&](const Access *A) {
    return !Dataflow.isUnavailable(A->Pointer) &&
           !Dataflow.isInUnavailableLoop(A->At->getParent());
  };
  auto IsCertain = [&](const Access *Reset) {
    return Dataflow.isCertain(Reset->At->getParent());
  };
  // An audit sees no values, so an element that is zeroed early counts as
  // reset.
  ScratchArray Audited = {Scratch.Clean, Scratch.Resets, {}, /*Audited=*/true};
  for (const Access *Store : Scratch.Fills)
    (storedBy(Store) == storedBy(Scratch.Resets.front()) ? Audited.Resets
                                                         : Audited.Fills)
        .push_back(Store);
  if (all_of(Accesses, IsKnown) && all_of(Audited.Resets, IsCertain) &&
      any_of(Audited.Fills, [&](const Access *Fill) {
        return Loops.getLoopDepth(Fill->At->getParent()) > 1;
      }))
    Scratch = std::move(Audited);
}

/// Whether \p T is an element of \p Scratch that is not clean at \p Site.
static bool isFilled(const Term &T, const ScratchArray &Scratch,
                     BasicBlock *Site, Domain &Dom) {
  auto *Load = dyn_cast_if_present<LoadInst>(T.Value);
  if (!Load || Dom.model().kernel().baseOf(Load->getPointerOperand()) !=
                   Scratch.Resets.front()->Base)
    return false;
  return any_of(Dom.comparisonsAt(Site), [&](const Comparison &C) {
    std::optional<APInt> Bound = bitsOf(C.Right);
    return C.Left == Load && Bound &&
           !ICmpInst::compare(Scratch.Clean, *Bound, C.Predicate);
  });
}

std::vector<Region> spwave::regionsThrough(const ScratchArray &Scratch,
                                           const Access &A, Domain &Dom) {
  IndexModel &Model = Dom.model();
  Region Own = exactRegion(A, Model);
  const Term *Index = nullptr;
  for (const Affine *Bound : {&Own.Low, &Own.High})
    for (Affine::Part P : Bound->parts()) {
      if (!Index && isFilled(*P.T, Scratch, Own.Site, Dom))
        Index = P.T;
      // The rest of the address must mean the same at the store.
      else if (P.T != Index && any_of(Model.flow().Loops, [&](const Loop *L) {
                 return Model.variesIn(Affine(*P.T), *L);
               }))
        return {};
    }

  std::vector<Region> Regions;
  if (Index)
    for (const Access *Fill : Scratch.Fills) {
      Affine Stored = Model.affine(storedBy(Fill));
      Regions.push_back({&A, Fill->At->getParent(),
                         Own.Low.substituted(*Index, Stored),
                         Own.High.substituted(*Index, Stored)});
    }
  return all_of(Regions,
                [](const Region &R) {
                  return R.Low.isSmall() && R.High.isSmall();
                })
             ? Regions
             : std::vector<Region>();
}
