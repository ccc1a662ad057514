//===- SparseArrays.cpp - Regions and relations for each array ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/dataflow/Replay.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/model/AffinePrinter.h"
#include "analysis/plan/Strategies.h"
#include "analysis/sparse/Region.h"
#include <numeric>

using namespace llvm;
using namespace spwave;

/// An array with more regions than this is traced without trying its relations.
static constexpr size_t MaxRelatedRegions = 48;

/// Adds \p New to \p Regions, unless one of them covers it.
static void addRegion(std::vector<Region> &Regions, Region New, const Plan &P) {
  auto Covers = [&](const Region &A, const Region &B) {
    bool Same = A.Exact || B.Exact
                    ? A.Exact == B.Exact && A.Of->Pointer == B.Of->Pointer &&
                          A.Of->Bytes == B.Of->Bytes
                    : A.Low == B.Low && A.High == B.High;
    return Same && A.Of->Writes >= B.Of->Writes &&
           !P.Inspector->Fixed.contains(A.Of->At) &&
           !P.Inspector->Fixed.contains(B.Of->At) &&
           P.Analysis.Flow.Dominators.dominates(A.Site, B.Site);
  };
  // The one that stays takes over what the other assumes.
  auto Absorbs = [&](Region &A, const Region &B) {
    if (!Covers(A, B))
      return false;
    A.Low.assume(B.Low.assumptions());
    A.High.assume(B.High.assumptions());
    return true;
  };
  if (any_of(Regions, [&](Region &Old) { return Absorbs(Old, New); }))
    return;
  erase_if(Regions, [&](const Region &Old) { return Absorbs(New, Old); });
  Regions.push_back(New);
}

static Expected<std::vector<Region>>
findRegions(ArrayRef<const Access *> Accesses, Extent Wanted, Plan &P) {
  std::vector<Region> Regions;
  for (const Access *A : Accesses) {
    std::vector<Region> Starts;
    for (const ArrayPlan &Other : P.Arrays)
      if (Other.Scratch && Starts.empty())
        Starts = regionsThrough(*Other.Scratch, *A, P.Analysis.Dom);
    if (Starts.empty())
      Starts.push_back(exactRegion(*A, P.Analysis.Model));

    for (const Region &Start : Starts) {
      std::optional<Region> R = widen(Start, Wanted, P.Analysis.Dom);
      if (!R)
        return P.Analysis.Dataflow.isInUnavailableLoop(Start.Site)
                   ? refuse(Reason::ComputedInnerExit, A->At)
                   : refuseArray(Reason::ComputedAddress, *A, P.K);
      addRegion(Regions, *R, P);
    }
  }
  return Regions;
}

static bool isSolved(const ArrayPlan &A) {
  return none_of(A.Relations, [](const Relation &R) {
    return R.Result == Relation::Unknown;
  });
}

bool spwave::isIndependent(const ArrayPlan &A) {
  return A.How == ArrayPlan::ReadOnly ||
         (A.How == ArrayPlan::Direct &&
          all_of(A.Relations, [](const Relation &R) {
            return R.Result == Relation::Empty;
          }));
}

/// An edge names the iteration that would write an address. If many iterations
/// write nothing, as in a red-black sweep, most edges would be false.
static bool mostIterationsWrite(const ArrayPlan &A, const Plan &P) {
  return any_of(A.Accesses, [&](const Access *Own) {
    const BasicBlock *Block = Own->At->getParent();
    return Own->Writes && (P.Analysis.Flow.alwaysRuns(Block) ||
                           P.Analysis.Flow.Loops.getLoopFor(Block));
  });
}

/// Simplifies the relations of a written array: without properties if that is
/// enough, and otherwise with those that can be guessed.
static void chooseTreatment(ArrayPlan &A, Plan &P, const Solver &Isl) {
  if (!A.Base || A.Related.size() > MaxRelatedRegions)
    return;
  A.Relations = relate(A.Related, P.Analysis.Dom, Isl);
  if (!isSolved(A) && guessSegments(A.Related, P.Analysis.Dom)) {
    A.Relations = relate(A.Related, P.Analysis.Dom, Isl);
    A.How = ArrayPlan::Segmented;
  }
  if (!isSolved(A))
    return;
  ArrayPlan::Treatment Otherwise = std::exchange(A.How, ArrayPlan::Direct);
  if (!isIndependent(A) && !mostIterationsWrite(A, P))
    A.How = Otherwise;
}

static bool searches(const Plan &P) {
  return any_of(P.Analysis.Flow.Loops.getLoopsInPreorder(), [&](const Loop *L) {
    return isSearch(*L, P.Analysis.Dataflow);
  });
}

static Error planArray(ArrayPlan &A, Plan &P, const Solver &Isl) {
  if (is_contained({ArrayPlan::Work, ArrayPlan::Histogram, ArrayPlan::Filled},
                   A.How))
    return Error::success();
  if (Error E = findRegions(A.Scratch ? A.Scratch->Resets : A.Accesses,
                            Extent::Widest, P)
                    .moveInto(A.Regions))
    return E;
  if (A.How != ArrayPlan::Traced)
    return Error::success();
  A.Related = A.Regions;
  chooseTreatment(A, P, Isl);
  // An owner need only know the row in which a search will end.
  if (A.How == ArrayPlan::Traced && (P.Updates.empty() || !searches(P)))
    return findRegions(A.Accesses, Extent::Tightest, P).moveInto(A.Regions);
  A.Regions = A.Related;
  return Error::success();
}

static void findFixedLoads(Plan &P) {
  auto All = to_vector(make_pointer_range(P.Analysis.Accesses));
  Slice Deciding = P.Analysis.indexingOf(All);
  for (const Access *A : All)
    if (A->isFixed() || Deciding.contains(A->At))
      P.Inspector->Fixed.insert(A->At);
}

/// Whether two accesses to one array are to different fields of its elements.
static bool areDifferentFields(const Access &A, const Access &B,
                               IndexModel &Model) {
  Affine Base = Model.affine(A.Base);
  Affine First = Model.affine(A.Pointer) - Base,
         Second = Model.affine(B.Pointer) - Base;
  auto *FirstSize = dyn_cast<ConstantInt>(A.Bytes),
       *SecondSize = dyn_cast<ConstantInt>(B.Bytes);
  int64_t Stride = 0;
  for (const Affine *Offset : {&First, &Second})
    for (Affine::Part Part : Offset->parts())
      Stride = std::gcd(Stride, Part.Factor);
  if (!Stride || !FirstSize || !SecondSize ||
      !(First + Second).assumptions().empty())
    return false;
  int64_t Gap = mod(Second.constant() - First.constant(), Stride);
  return FirstSize->getValue().ule(Gap) &&
         SecondSize->getValue().ule(Stride - Gap);
}

static void findFieldsApart(const ArrayPlan &A, Plan &P) {
  if (!A.Base || A.How == ArrayPlan::ReadOnly)
    return;
  for (const Access *Load : A.Accesses)
    if (P.Inspector->Fixed.contains(Load->At) &&
        all_of(A.Accesses, [&](const Access *Other) {
          return !Other->Writes ||
                 areDifferentFields(*Load, *Other, P.Analysis.Model);
        }))
      P.Inspector->Apart.insert(Load->At);
}

/// Finds arrays that each iteration reads only where it writes another. If the
/// two are one, as in solve(L, x, x), the writes already give the dependences.
static void findInPlace(Plan &P) {
  auto OffsetOf = [&](const Access *A) {
    return P.Analysis.Model.affine(A->Pointer) -
           P.Analysis.Model.affine(A->Base);
  };
  for (const ArrayPlan &Written : P.Arrays)
    for (const ArrayPlan &Read : P.Arrays) {
      if (Written.How < ArrayPlan::Direct || Read.How != ArrayPlan::ReadOnly ||
          !Written.Base || !Read.Base)
        continue;
      Affine Proof;
      auto IsOverwritten = [&](const Access *Load) {
        // After an inner loop, its variables stand for their last values only.
        const Loop *Around =
            P.Analysis.Flow.Loops.getLoopFor(Load->At->getParent());
        if (Around && P.Analysis.Model.variesIn(OffsetOf(Load),
                                                *Around->getOutermostLoop()))
          return false;
        return any_of(Written.Accesses, [&](const Access *Store) {
          Affine Distance = OffsetOf(Store) - OffsetOf(Load);
          if (!Store->Writes ||
              !P.Analysis.Flow.alwaysRuns(Store->At->getParent()) ||
              P.Analysis.Flow.Loops.getLoopFor(Store->At->getParent()) ||
              Store->Bytes != Load->Bytes || Distance != 0)
            return false;
          Proof.assume(Distance.assumptions());
          return true;
        });
      };
      if (!all_of(Read.Accesses, IsOverwritten))
        continue;
      P.InPlace.emplace_back(Written.Base, Read.Base);
      P.Inspector->Verified.requireAssumptions(Proof, Marker::Essential);
    }
}

static void requireProperties(ArrayPlan &A, Plan &P) {
  Checks &Verified = P.Inspector->Verified;
  for (const Region &R : A.Regions) {
    if (Affine Size = R.High - R.Low; !Size.assumptions().empty())
      Verified.requireAssumptions(
          Size, Verified.property(
                    "indices neither wrap around nor use an unsigned top bit"));
    if (!R.Within)
      continue;
    const Term &Entry = *R.Within->First.parts()[0].T;
    std::string Table = describe(Affine(*pointerIn(Entry.Address)), P.K);
    A.Ascending = Verified.property(Table + " never decreases");
    for (const Affine &Room :
         {R.Low - R.Within->Low, R.Within->High - R.High}) {
      bool Trivial = Room.minimum() >= 0;
      Verified.require({R.Site, Room, 0},
                       Trivial ? A.Ascending
                               : Verified.property(describeClaim(
                                     Room, 0, /*Exactly=*/false, P.K)));
    }
  }
}

void spwave::collectChecks(Plan &P) {
  // An owner would read what another has updated.
  if (P.Updates.empty())
    findInPlace(P);
  if (P.MayRollBack)
    requireFlags(P);
  for (const ArrayPlan &A : P.Arrays)
    for (const Region &R : A.Regions)
      if (!R.Exact)
        P.Inspector->Verified.requireAssumptions(R.High - R.Low,
                                                 Marker::Essential);
  for (ArrayPlan &A : P.Arrays)
    if (A.How == ArrayPlan::Direct || A.How == ArrayPlan::Segmented)
      requireProperties(A, P);
}

Error spwave::planSparseArrays(Plan &P, const Solver &Isl) {
  findFixedLoads(P);
  for (const ArrayPlan &A : P.Arrays)
    findFieldsApart(A, P);
  for (ArrayPlan &A : P.Arrays)
    if (Error E = planArray(A, P, Isl))
      return E;
  return Error::success();
}

Error spwave::checkReloads(const Plan &P) {
  for (const Marker *Check : findMarkers(*P.K.Body, Marker::Check))
    if (P.Analysis.Dataflow.isUnavailable(Check))
      return refuse(Reason::CarriedValue, Check);
  return Error::success();
}
