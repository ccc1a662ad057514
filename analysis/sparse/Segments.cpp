//===- Segments.cpp - Guessing properties of index arrays -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Venkat et al. (section III-C) have the user declare that `rowptr` ascends
/// and that `rowptr[i] <= diag[i] < rowptr[i + 1]`. Here both are guessed from
/// use. If one region of an array ends at `f(k + 1)` and one starts at `f(k)`,
/// then `f` may divide the array into segments, and each region may lie within
/// one. The inspector verifies both claims.
///
//===----------------------------------------------------------------------===//

#include "analysis/sparse/Region.h"

using namespace llvm;
using namespace spwave;

namespace {
/// Segment k starts at the address Origin + Scale * Table[k].
struct Division {
  const Term *Table;
  Type *EntryTy;
  int64_t Scale;
  Affine Origin;
};
} // namespace

static int64_t sizeOf(const Type *Ty) { return Ty->getIntegerBitWidth() / 8; }

/// Which element of its array \p T is, if it is an index of a common width.
static std::optional<Affine> positionOf(const Term &T) {
  if (T.What != Term::Load || !(T.Ty->isIntegerTy(32) || T.Ty->isIntegerTy(64)))
    return std::nullopt;
  const Term *Array = pointerIn(T.Address);
  if (!Array || Array->What != Term::Input)
    return std::nullopt;
  return (T.Address - Affine(*Array)).dividedBy(sizeOf(T.Ty));
}

static std::optional<Division> findDivision(ArrayRef<Region> Regions,
                                            IndexModel &Model) {
  std::optional<Division> Best;
  for (const Region &R : Regions)
    for (auto [End, Scale] : R.High.parts()) {
      Affine Origin = R.High.substituted(*End, 0);
      if (R.Exact || Scale <= 0 || !positionOf(*End) ||
          any_of(Origin.parts(),
                 [](Affine::Part P) { return P.T->What != Term::Input; }))
        continue;
      const Term &Start =
          *Model.load(End->Ty, End->Address - sizeOf(End->Ty)).parts()[0].T;
      if (none_of(Regions, [&](const Region &Other) {
            return Other.Low.factorOf(Start) == Scale;
          }))
        continue;
      // Some regions stop short of the end of their segment.
      if (!Best || (Best->Table == pointerIn(End->Address) &&
                    Origin.constant() > Best->Origin.constant()))
        Best = {pointerIn(End->Address), End->Ty, Scale, Origin};
    }
  return Best;
}

static std::optional<Affine> guessNumber(const Region &R, const Division &D,
                                         Domain &Dom) {
  for (auto [T, Factor] : R.High.parts()) {
    std::optional<Affine> Position = positionOf(*T);
    Affine Excess = R.High - D.Origin - Affine(*T) * D.Scale;
    if (Position && pointerIn(T->Address) == D.Table && Excess.isConstant() &&
        Excess.constant() <= 0)
      return *Position - 1;
  }
  // Failing that, whatever gave the start is presumably indexed by segment.
  Affine Low = R.Low;
  if (const Loop *Search = Dom.finishedLoopIn(Low, R.Site))
    Low = Dom.minimize(Low, R.Site, *Search).value_or(Low);
  for (auto [T, Factor] : Low.parts())
    if (Factor == D.Scale && T->What == Term::Load)
      return positionOf(*T);
  return std::nullopt;
}

static std::optional<Segment> guessSegment(const Region &R, const Division &D,
                                           Domain &Dom) {
  IndexModel &Model = Dom.model();
  std::optional<Affine> Number = guessNumber(R, D, Dom);
  if (!Number)
    return std::nullopt;
  Number->assume(R.Low.assumptions()).assume(R.High.assumptions());
  auto Entry = [&](const Affine &Position) {
    return Model.load(D.EntryTy,
                      Affine(*D.Table) + Position * sizeOf(D.EntryTy));
  };
  Affine First = Entry(*Number), Next = Entry(*Number + 1);
  Segment S = {*Number, First, Next, D.Origin + First * D.Scale,
               D.Origin + Next * D.Scale};
  for (const Affine &Room : {R.Low - S.Low, S.High - R.High})
    if (Room.maximum() < 0 || !Model.isAvailable(Room, R.Site))
      return std::nullopt;
  return Model.isAvailable(First, R.Site) ? std::optional(S) : std::nullopt;
}

bool spwave::guessSegments(MutableArrayRef<Region> Regions, Domain &Dom) {
  std::optional<Division> D = findDivision(Regions, Dom.model());
  if (D && all_of(Regions, [&](Region &R) {
        return (R.Within = guessSegment(R, *D, Dom)).has_value();
      }))
    return true;
  for (Region &R : Regions)
    R.Within.reset();
  return false;
}
