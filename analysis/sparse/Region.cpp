//===- Region.cpp - The addresses that an access touches ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/sparse/Region.h"

using namespace llvm;
using namespace spwave;

/// Bounds within this distance of a pointer can be computed in 64 bits.
static constexpr int64_t MaxOffset = int64_t{1} << 60;

uint64_t spwave::pitchOf(const Region &R, IndexModel &Model) {
  uint64_t Pitch = 0;
  Affine Address = Model.affine(R.Of->Pointer);
  for (auto [T, Factor] : Address.parts())
    if (T->What == Term::Local)
      Pitch = std::max<uint64_t>(Pitch, std::abs(Factor));
  return Pitch;
}

Region spwave::exactRegion(const Access &A, IndexModel &Model) {
  Affine Low = Model.affine(A.Pointer);
  return {&A, A.At->getParent(), Low, Low + Model.affine(A.Bytes),
          /*Exact=*/true};
}

static std::optional<Region> cover(const Region &R, const Loop &L,
                                   Domain &Dom) {
  std::optional<Affine> Low = Dom.minimize(R.Low, R.Site, L);
  std::optional<Affine> High = Dom.maximize(R.High, R.Site, L);
  if (!Low || !High)
    return std::nullopt;
  return Region{
      R.Of,  L.getLoopPreheader(), *Low,
      *High, /*Exact=*/false,      R.LoopsCovered + L.contains(R.Site)};
}

/// Covers a search that has ended before \p R, or else the loop that it is in.
static std::optional<Region> widenOnce(const Region &R, Domain &Dom) {
  for (const Affine *Bound : {&R.Low, &R.High})
    if (const Loop *Search = Dom.finishedLoopIn(*Bound, R.Site))
      if (std::optional<Region> Wider = cover(R, *Search, Dom))
        return Wider;
  const Loop *Around = Dom.model().flow().Loops.getLoopFor(R.Site);
  return Around ? cover(R, *Around, Dom) : std::nullopt;
}

/// Returns \p R with all that its evaluation assumes, if it can be evaluated.
static std::optional<Region> evaluable(Region R, IndexModel &Model) {
  const IndexDataflow &Dataflow = Model.dataflow();
  if (R.Exact) {
    if (Dataflow.isUnavailable(R.Of->Pointer) ||
        Dataflow.isUnavailable(R.Of->Bytes) ||
        Dataflow.isInUnavailableLoop(R.Site))
      return std::nullopt;
    return R;
  }
  for (auto [Bound, Sign] : {std::pair(&R.Low, 1), std::pair(&R.High, -1)}) {
    const Term *Pointer = pointerIn(*Bound);
    if (!Pointer || !Model.isAvailable(*Bound, R.Site))
      return std::nullopt;
    std::optional<Affine> Offset = Model.assumeAtLeast(
        (*Bound - Affine(*Pointer)) * Sign, -MaxOffset, R.Site);
    if (!Offset)
      return std::nullopt;
    Bound->assume(Offset->assumptions());
  }
  return R;
}

std::optional<Region> spwave::widen(Region R, Extent Wanted, Domain &Dom) {
  SmallVector<Region, 3> Choices = {std::move(R)};
  while (std::optional<Region> Wider = widenOnce(Choices.back(), Dom))
    Choices.push_back(std::move(*Wider));
  if (Wanted == Extent::Widest)
    std::reverse(Choices.begin(), Choices.end());
  for (const Region &Choice : Choices)
    if (std::optional<Region> Result = evaluable(Choice, Dom.model()))
      return Result;
  return std::nullopt;
}
