//===- PackPolicy.cpp - When to make a tape -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/PackPolicy.h"

using namespace spwave::rt;

static Nanoseconds times(const Backoff &Pace, Nanoseconds Time) {
  return static_cast<Nanoseconds>(Pace.length()) * Time;
}

bool PackPolicy::wantsCandidate(Nanoseconds Room, Nanoseconds Serial) const {
  // The more calls it costs, the faster they already run, and the less they
  // gain. Nor do lanes help much where the memory's bandwidth is the limit.
  constexpr Nanoseconds Doubtful = 4 * LeastWait;
  Nanoseconds Calls =
      FitsCache ? std::min(Cost / (Serial + 1), Doubtful) : Doubtful;
  // What no gain has covered may leave the program slower than the serial one.
  Nanoseconds Risk = Debt ? 2 * (Cost + Debt) : Cost;
  return Cost <= Room && mayRepack() &&
         Spent >= std::max(times(CandidatePace, Risk), Calls * Cost);
}

void PackPolicy::noteCandidate(Nanoseconds Time) {
  Cost = std::max(Cost, Time);
  Debt = Time;
  Spent = 0;
  FollowsChange = false;
  CandidatePace.noteFailure();
}

void PackPolicy::notePacking(Nanoseconds Time) {
  // It costs about as much again when the program writes the watched pages.
  Unpaid = 2 * Time;
  Uses = 0;
}

void PackPolicy::noteLoss() {
  // A tape that was made at some other time may have come just before a change.
  bool IsExcused = !std::exchange(FollowsChange, true) && Uses > 1;
  if (Unpaid <= 0) {
    RepackPace.setLength(0);
  } else if (!IsExcused) {
    RepackPace.noteFailure();
    Wait = times(RepackPace, Unpaid);
    FollowsChange = false;
  }
}

void PackPolicy::noteCalls(Nanoseconds Time, uint64_t Calls, Nanoseconds Gain,
                           bool ArePacked) {
  Nanoseconds Total = Time * static_cast<Nanoseconds>(Calls);
  Spent += Total;
  Wait -= Total;
  Debt = std::max<Nanoseconds>(Debt - Gain, 0);
  if (!ArePacked)
    return Unpacked.add(Time);
  Unpaid -= Unpacked.typical(Time) - Time;
  ++Uses;
}
