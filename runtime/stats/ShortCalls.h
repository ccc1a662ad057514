//===- ShortCalls.h - Samples calls that are too short to time --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_SHORTCALLS_H
#define SPWAVE_RUNTIME_STATS_SHORTCALLS_H

#include "runtime/support/Clock.h"
#include "runtime/support/RecentTime.h"
#include <atomic>

namespace spwave::rt {

/// Generated code counts such calls down, and brings the last to the runtime.
/// Threads that share a loop may lose some of the count.
struct ShortCalls {
  struct Tally {
    uint64_t Calls;
    Nanoseconds Time;
  };

  /// The calls that have passed the runtime by since the last question.
  Tally take(Nanoseconds Now) {
    int64_t Left = std::atomic_ref(Countdown).exchange(1);
    int64_t Calls = Granted - std::clamp<int64_t>(Left, 1, Granted);
    Granted = 1;
    return {static_cast<uint64_t>(Calls),
            std::min(Calls * Samples.typical(), Now - Since)};
  }

  /// Notes a sample, and lets enough calls pass to dwarf its cost.
  void grant(Nanoseconds Time, Nanoseconds Now) {
    constexpr Nanoseconds Interval = Millisecond;
    Samples.add(Time);
    // The jitter keeps the samples out of step with the program.
    Granted = 1 + (Interval + Now % (Interval / 4)) / (Samples.typical() + 1);
    std::atomic_ref{Countdown} = Granted;
    Since = Now;
  }

  int64_t Countdown = 1, Granted = 1;
  Nanoseconds Since = 0;
  RecentTime Samples = {};
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_SHORTCALLS_H
