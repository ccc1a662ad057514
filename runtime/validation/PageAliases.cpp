//===- PageAliases.cpp - Memory that is mapped at two addresses -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/validation/PageAliases.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/os/Host.h"
#include "runtime/support/Limits.h"
#include <algorithm>
#include <map>
#include <span>

using namespace spwave::rt;

/// The address at which the start of its file would be in \p View.
static int64_t originOf(const Mapping &View) {
  return View.Addresses.Low - static_cast<int64_t>(View.Offset % MaxOffset);
}

/// What a write to \p Addresses in \p View depends on. In a private view that
/// is whole pages, since the first write copies each as the file then has it.
static Range reachOfWrite(const Mapping &View, Range Addresses) {
  if (View.Shared)
    return Addresses;
  // The text does not say how large the pages are, but they divide all of this.
  int64_t Bits = View.Addresses.Low | View.Addresses.High | originOf(View);
  int64_t Page = Bits & -Bits;
  return {Addresses.Low & -Page, (Addresses.High + Page - 1) & -Page};
}

static Range clip(Range R, Range Bounds) {
  return {std::max(R.Low, Bounds.Low), std::min(R.High, Bounds.High)};
}

static Range shift(Range R, int64_t By) { return {R.Low + By, R.High + By}; }

/// The ranges of one use that meet one mapping.
struct PageAliases::Piece {
  Mapping View;
  int64_t Base;
  std::span<const Range> Offsets;
  bool Writes;

  bool isProtected() const { return !(Writes ? View.Writable : View.Readable); }
  bool writesFile() const { return Writes && View.Shared; }

  /// Where \p R, which is one of the offsets, lies in the file.
  Range inFile(Range R) const {
    R = clip(shift(R, Base), View.Addresses);
    return shift(Writes ? reachOfWrite(View, R) : R, -originOf(View));
  }
};

void PageAliases::add(uintptr_t Base, const RangeList &Offsets, bool Writes) {
  if (!Offsets.empty())
    Uses.push_back({static_cast<int64_t>(Base), &Offsets, Writes});
}

void PageAliases::add(const Call &C, const Footprint &Ranges) {
  Uses.reserve(3 * Ranges.arrays().size());
  for (const Footprint::Array &A : Ranges.arrays()) {
    add(C.base(A.Id), A.Written, /*Writes=*/true);
    add(C.base(A.Id), A.Data, /*Writes=*/false);
    add(C.base(A.Id), A.Fixed, /*Writes=*/false);
  }
}

std::vector<PageAliases::Piece> PageAliases::locate(bool OnlyWrites) {
  std::vector<Piece> Pieces;
  for (auto [Base, Offsets, Writes] : Uses) {
    if (OnlyWrites && !Writes)
      continue;
    // There may be a range for each row, so this goes by mappings.
    int64_t Reached = INT64_MIN;
    for (auto Rest = Offsets->begin(), End = Offsets->end(); Rest != End;) {
      std::optional<Mapping> View =
          Maps.next(std::max(Reached, Base + Rest->Low));
      if (!View)
        break;
      Range Within = shift(View->Addresses, -Base);
      auto First =
          std::ranges::upper_bound(Rest, End, Within.Low, {}, &Range::High);
      auto Last =
          std::ranges::lower_bound(First, End, Within.High, {}, &Range::Low);
      if (Piece P = {*View, Base, {First, Last}, Writes};
          First != Last && (View->hasFile() || P.isProtected()))
        Pieces.push_back(P);
      Reached = View->Addresses.High;
      Rest = std::ranges::upper_bound(Rest, End, Within.High, {}, &Range::High);
    }
  }
  return Pieces;
}

/// The bytes that are in more than one of \p Ranges.
static RangeList coveredTwice(RangeList Ranges) {
  std::ranges::sort(Ranges, {}, &Range::Low);
  RangeSet Twice;
  int64_t Reached = INT64_MIN;
  for (Range R : Ranges) {
    if (R.Low < Reached)
      Twice.insert(Range{R.Low, std::min(R.High, Reached)});
    Reached = std::max(Reached, R.High);
  }
  return Twice.list();
}

bool PageAliases::writesShared() {
  return std::ranges::any_of(locate(/*OnlyWrites=*/true), &Piece::writesFile);
}

bool PageAliases::mayRunHandler() {
  return hasFaultHandler() &&
         std::ranges::any_of(locate(/*OnlyWrites=*/false), [](const Piece &P) {
           int64_t End =
               std::min(P.Base + P.Offsets.back().High, P.View.Addresses.High);
           return P.isProtected() || !isReadable(End - 1, End);
         });
}

bool PageAliases::collide() {
  if (!writesShared())
    return false;
  std::map<FileId, std::map<int64_t, std::vector<Piece>>> ByFileAndOrigin;
  for (const Piece &P : locate(/*OnlyWrites=*/false))
    ByFileAndOrigin[P.View.File][originOf(P.View)].push_back(P);

  for (const auto &[File, Views] : ByFileAndOrigin) {
    if (Views.size() == 1 || File == FileId())
      continue;
    RangeSet Written;
    RangeList Touched;
    for (const auto &[Origin, Pieces] : Views) {
      RangeSet Own;
      for (const Piece &P : Pieces)
        for (Range R : P.Offsets) {
          Own.insert(P.inFile(R));
          if (P.writesFile())
            Written.insert(P.inFile(R));
        }
      Touched.insert(Touched.end(), Own.list().begin(), Own.list().end());
    }
    if (intersects(Written.list(), coveredTwice(std::move(Touched)), 0))
      return true;
  }
  return false;
}

RangeList PageAliases::aliases() {
  std::vector<Piece> Pieces = locate(/*OnlyWrites=*/false);
  if (Pieces.empty())
    return {};
  Mappings::Kind Wanted = std::ranges::any_of(Pieces, &Piece::writesFile)
                              ? Mappings::Kind::OfFile
                              : Mappings::Kind::Shared;
  RangeSet Found;
  for (std::optional<Mapping> Other = Maps.next(0, Wanted); Other;
       Other = Maps.next(Other->Addresses.High, Wanted))
    for (const Piece &P : Pieces) {
      if (P.View.File != Other->File || originOf(P.View) == originOf(*Other) ||
          !(Other->Shared || P.writesFile()))
        continue;
      for (Range R : P.Offsets)
        if (Range Image =
                clip(shift(P.inFile(R), originOf(*Other)), Other->Addresses);
            Image.size() > 0)
          Found.insert(reachOfWrite(*Other, Image));
    }
  return Found.list();
}
