//===- WorkArrays.cpp - Arrays that each iteration fills anew -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A *work array* is one that each iteration writes before it reads, wherever
/// it lies: on the stack, in a global or on the heap. Each thread gets a copy,
/// and the original loop runs the last iteration on the array itself.
///
/// The compiler shows only that all iterations make the same accesses to it.
/// The row inspector then follows one, and finds out whether the array is
/// private for the bounds of that call. So the rest of this file is a guess,
/// which decides only whether that is worth trying.
///
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Summary.h"
#include "analysis/plan/Strategies.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

/// Code that is unrolled may fill what a loop of so many trips reads.
static constexpr unsigned MaxUnrolled = 64;

/// Whether \p A may be to more bytes in all than one element has.
static bool spreads(const Access &A, const Plan &P) {
  ScalarEvolution &SE = P.Analysis.Values.SE;
  const Loop *L = P.Analysis.Flow.Loops.getLoopFor(A.At->getParent());
  return !isa<LoadInst, StoreInst>(A.At) ||
         (L &&
          !SE.isLoopInvariant(SE.getSCEV(A.Pointer), L->getOutermostLoop()));
}

/// Whether \p Read seems to see what an earlier iteration has written, as that
/// of `y[j] += a[i][j]` does. The \p Earlier of \p All come before it.
static bool seemsCarried(const Access &Read, ArrayRef<const Access *> All,
                         ArrayRef<const Access *> Earlier, const Plan &P) {
  ScalarEvolution &SE = P.Analysis.Values.SE;
  auto IsSame = [&](const Access *A) {
    return SE.getSCEV(A->Pointer) == SE.getSCEV(Read.Pointer);
  };
  auto Writes = [](ArrayRef<const Access *> Some, auto Matches) {
    return any_of(Some,
                  [&](const Access *A) { return A->Writes && Matches(A); });
  };
  if (Writes(Earlier,
             [&](const Access *A) { return IsSame(A) || spreads(*A, P); }))
    return false;
  if (!spreads(Read, P))
    return Writes(All, IsSame);
  if (!Writes(Earlier, [](const Access *) { return true; }))
    return true;
  // A recurrence may start from those elements.
  const Loop *L = P.Analysis.Flow.Loops.getLoopFor(Read.At->getParent());
  return L && SE.getSmallConstantTripCount(L) - 1 >= MaxUnrolled &&
         !Writes(All, [&](const Access *A) {
           return L->contains(A->At) && !IsSame(A);
         });
}

static bool seemsPrivate(ArrayRef<const Access *> Accesses, const Plan &P) {
  return any_of(Accesses, std::mem_fn(&Access::Writes)) &&
         none_of(enumerate(Accesses), [&](auto Pair) {
           const Access &A = *Pair.value();
           return !A.Writes &&
                  seemsCarried(A, Accesses, Accesses.take_front(Pair.index()),
                               P);
         });
}

/// A helper uses a copy only of a whole array, and only if it is passed that.
static bool helpersCanUseCopy(ArrayRef<const Access *> Work,
                              ArrayRef<const Access *> Rest) {
  auto Stated = [](const Access *A) {
    return dyn_cast<SummaryAccess>(static_cast<Value *>(A->At));
  };
  return none_of(Rest, Stated) && all_of(Work, [&](const Access *A) {
           return !Stated(A) || Stated(A)->isPassed();
         });
}

/// Whether what the array is left with can be had, and if so whether the
/// executor must mark its writes for that.
static std::optional<bool> needsMarks(ArrayRef<const Access *> Accesses,
                                      const Plan &P) {
  auto Writes = make_filter_range(Accesses, std::mem_fn(&Access::Writes));
  auto IsUncertain = [&](const Access *A) {
    return P.Analysis.Moves.isUncertain(A->At->getParent());
  };
  if (P.What != Plan::Wavefront && any_of(Writes, IsUncertain) &&
      all_of(Writes, [](const Access *A) {
        return isa<StoreInst, MemIntrinsic>(A->At);
      }))
    return true;
  return all_of(Writes, IsUncertain) ? std::nullopt : std::optional(false);
}

void spwave::findWorkArrays(Plan &P) {
  // The last iteration might leave before it has filled them.
  if (P.What != Plan::Affine && P.Analysis.hasSpeculatedExit())
    return;
  // Or it might read what the others have left only in their copies.
  if (P.K.HasHiddenReads)
    return;
  std::vector<ArrayPlan> Found;
  for (ArrayPlan &Array : P.Arrays) {
    if (Array.How != ArrayPlan::Traced)
      continue;
    // A structure or a common block may hold other arrays too.
    SmallVector<const Access *> Work, Rest;
    for (const Access *A : Array.Accesses) {
      const SCEV *Pitch = P.Analysis.Moves.of(*A);
      (Pitch && Pitch->isZero() && !A->isFixed() ? Work : Rest).push_back(A);
    }
    if (any_of(Rest,
               [&](const Access *A) { return !P.Analysis.Moves.of(*A); }) ||
        !seemsPrivate(Work, P) || !helpersCanUseCopy(Work, Rest))
      continue;
    std::optional<bool> IsMarked = needsMarks(Work, P);
    if (!IsMarked)
      continue;

    P.ByRow.push_back({Array.Base, findSpans(Work, P.Analysis.Values.SE), 0,
                       /*IsWork=*/true, *IsMarked});
    Found.push_back({Array.Base, std::move(Work), ArrayPlan::Work});
    if (none_of(Rest, std::mem_fn(&Access::Writes)))
      Array.How = ArrayPlan::ReadOnly;
    Array.Accesses = std::move(Rest);
  }
  erase_if(P.Arrays, [](const ArrayPlan &A) { return A.Accesses.empty(); });
  std::ranges::move(Found, std::back_inserter(P.Arrays));
}
