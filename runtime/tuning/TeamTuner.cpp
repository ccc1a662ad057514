//===- TeamTuner.cpp - Tunes the threads of a tiled loop ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/TeamTuner.h"

using namespace spwave::rt;

/// The cost model's choice comes first, and again whenever the machine changes.
/// Then come ever smaller teams, since memory may be the limit. Returns zero if
/// there is nothing new to try.
unsigned TeamTuner::nextTeam(const Loop &L, const Machine &M) {
  unsigned Least = L.HasLanes ? 1 : 2, Now = variant(Best).Threads;
  unsigned Model = std::max(M.threadsFor(expectedTime(L)), Least);
  bool IsSame = std::exchange(Available, M.Threads) == M.Threads;
  Fewer = IsSame ? (Fewer ? Fewer : Now) / 2 : 0;
  if (Fewer < Least)
    Fewer = 0;
  unsigned Next = Fewer ? Fewer : Model;
  return Next <= M.Threads && Next != Now ? Next : 0;
}

Tuner::Choice TeamTuner::choose(const Loop &L, const Machine &M,
                                Nanoseconds Room) {
  // Such a call repays a wake-up many times over, even if the guess is poor.
  constexpr Nanoseconds LongEnough = Millisecond;
  constexpr unsigned SureCalls = 24, DoubtfulCalls = 3;
  // A trial of half the threads may lose a few calls.
  Nanoseconds Trial = 3 * expectedTime(L) / M.Threads;
  if (isFresh()) {
    if (unsigned Threads = L.Guess >= LongEnough ? nextTeam(L, M) : 0) {
      presume({Threads}, L.HasOverhead ? DoubtfulCalls : SureCalls);
      propose(InPlace, {}, Trial);
    }
  } else if (M.Threads != Available ? isSettled() && Room >= 0
                                    : wantsCandidate(InPlace, Trial, Room)) {
    propose(InPlace, {nextTeam(L, M)}, Trial);
  }
  return Tuner::choose(M, Room);
}

SerialReason TeamTuner::reason(const Loop &L, const Machine &M) const {
  if (M.Threads == 1 && !L.HasLanes && !M.Contended)
    return SerialReason::TooNarrow;
  return variant(Best).Threads || M.Contended ? Tuner::reason(M)
                                              : SerialReason::Untried;
}
