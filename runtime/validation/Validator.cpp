//===- Validator.cpp - Checks a fingerprint as cheaply as it can ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/validation/Validator.h"
#include "runtime/memory/Mappings.h"
#include <algorithm>

using namespace spwave::rt;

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
      !Promised.InForce.empty() && Expected.bases(C) == MatchedBases
          ? Expected.select(C, Promised.unfixedSince(MatchedPromise))
          : Expected.all();
  bool Same = TrackPages && Unpromised.Bytes >= MinWatchedBytes
                  ? matchesByPages(Expected, C, Unpromised)
                  : Fingerprint::matches(C, Unpromised);
  if (Same && !Promised.InForce.empty()) {
    MatchedBases = Expected.bases(C);
    MatchedPromise = Promised.Latest;
  }
  return Same;
}

bool Validator::matchesByPages(const Fingerprint &Expected, const Call &C,
                               const Fingerprint::Selection &Unpromised) {
  if (Watch && Expected.bases(C) == Bases) {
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
  keep(std::move(New), Expected, C);
  return true;
}

void Validator::keep(std::shared_ptr<PageWatch> New,
                     const Fingerprint &Expected, const Call &C) {
  Speculative = Expected.addresses(C, /*OnlySpeculative=*/true);
  Bases = Expected.bases(C);
  Watch = std::move(New);
}

void Validator::watch(const Fingerprint &Expected, const Call &C) {
  std::lock_guard Guard(Lock);
  if (Expected.dataBytes() >= MinWatchedBytes)
    keep(PageWatch::start(Expected.addresses(C)), Expected, C);
}
