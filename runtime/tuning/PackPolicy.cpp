//===- PackPolicy.cpp - When to make a tape -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/PackPolicy.h"

using namespace spwave::rt;

void PackPolicy::notePacking(Nanoseconds Time) {
  Cost = Time;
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
    Wait = static_cast<Nanoseconds>(RepackPace.length()) * Unpaid;
    FollowsChange = false;
  }
}

void PackPolicy::noteCalls(Nanoseconds Time, uint64_t Calls, bool ArePacked) {
  Wait -= Time * static_cast<Nanoseconds>(Calls);
  if (!ArePacked)
    return Unpacked.add(Time);
  Unpaid -= Unpacked.typical(Time) - Time;
  ++Uses;
}
