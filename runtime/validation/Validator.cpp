//===- Validator.cpp - Checks a fingerprint as cheaply as it can ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/validation/Validator.h"
#include "runtime/memory/Mappings.h"
#include <algorithm>

using namespace spwave::rt;

/// Less than this is hashed sooner than the kernel is asked.
static constexpr size_t MinWatchedBytes = size_t{128} * 1024;

static std::vector<uintptr_t> indexBases(const Call &C) {
  std::vector<uintptr_t> Bases;
  for (const spwave_access &Access : C.accesses())
    if (Access.role == SPWAVE_INDEX)
      Bases.push_back(C.base(Access.array));
  return Bases;
}

/// A clean page is present, so its mapping says as much as a probe, and sooner.
static bool areMappedReadable(const RangeList &Addresses) {
  Mappings Maps;
  for (Range Rest : Addresses)
    while (Rest.Low < Rest.High) {
      std::optional<Mapping> Next = Maps.next(Rest.Low);
      if (!Next || Next->Addresses.Low > Rest.Low || !Next->Readable)
        return false;
      Rest.Low = Next->Addresses.High;
    }
  return true;
}

bool Validator::matches(const Fingerprint &Expected, const Call &C,
                        const PromiseSet &Promised, bool TrackPages) {
  std::unique_lock Guard(Lock, std::try_to_lock);
  if (!Guard)
    return Expected.matches(C);

  Fingerprint::Selection Unpromised =
      !Promised.InForce.empty() && indexBases(C) == MatchedBases
          ? Expected.select(C, Promised.unfixedSince(MatchedPromise))
          : Expected.all();
  bool Same = TrackPages && Unpromised.Bytes >= MinWatchedBytes
                  ? matchesByPages(Expected, C, Unpromised)
                  : Fingerprint::matches(C, Unpromised);
  if (Same && !Promised.InForce.empty()) {
    MatchedBases = indexBases(C);
    MatchedPromise = Promised.Latest;
  }
  return Same;
}

bool Validator::matchesByPages(const Fingerprint &Expected, const Call &C,
                               const Fingerprint::Selection &Unpromised) {
  std::vector<uintptr_t> Current = indexBases(C);
  if (Watch && Current == Bases) {
    Fingerprint::Selection Doubtful = Expected.select(C, Watch->suspects());
    if (Doubtful.Bytes <= Unpromised.Bytes / 2) {
      NewWatch.setLength(NewWatch.length() - (NewWatch.length() > 1));
      NewWatch.restart();
      return Fingerprint::matches(C, Doubtful) &&
             areMappedReadable(Speculative);
    }
  }
  if (NewWatch.skips())
    return Fingerprint::matches(C, Unpromised);

  NewWatch.noteFailure();
  std::shared_ptr<PageWatch> New = PageWatch::start(Expected.addresses(C));
  if (!Fingerprint::matches(C, Unpromised))
    return false;
  Speculative = Expected.addresses(C, /*OnlySpeculative=*/true);
  Watch = std::move(New);
  Bases = std::move(Current);
  return true;
}
