//===- Idling.h - When workers sleep or give up cores -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OS_IDLING_H
#define SPWAVE_RUNTIME_OS_IDLING_H

#include "runtime/support/Backoff.h"
#include "runtime/support/Clock.h"
#include <utility>

namespace spwave::rt {

/// Decides whether workers spin after a loop, from how soon others have
/// followed. Reads no clock.
class SpinPolicy {
public:
  /// The least that libomp can be asked for.
  static constexpr Nanoseconds SpinTime = Millisecond;

  bool spins() const { return Benefit >= 0; }

  /// \p Wake is what a loop loses if its workers are asleep.
  void noteGap(Nanoseconds Gap, Nanoseconds Wake) {
    // How much of a worker's time is worth as much of the program's.
    constexpr Nanoseconds Price = 16;
    Benefit += (Gap < SpinTime ? Price * Wake - Gap : -SpinTime) - Benefit / 4;
  }

private:
  Nanoseconds Benefit = 0; ///< Of spinning, with older gaps counting less.
};

/// Shrinks a team whose threads keep losing their cores, for a while that grows
/// each time. Reads no clock.
class CoreShare {
public:
  /// This many losses in quick succession are no accident.
  static constexpr unsigned TellingLosses = 3;

  unsigned limit(Nanoseconds Now) const {
    return Now < Until ? Limit : UINT32_MAX;
  }

  /// \p Free is the number of cores that no other task wants, if that is known.
  /// A team that wins its fights for them seldom notices, and slows the others.
  void noteLosses(unsigned Losses, unsigned Threads, unsigned Free,
                  Nanoseconds Now) {
    if (Free < Threads &&
        Now - std::exchange(LatestShortage, Now) < 10 * Succession) {
      IsShort = true;
      Limit = Threads - 1;
      return review(Free, Now);
    }
    if (Now - Latest > Succession)
      Count = 0;
    if (Now - std::max(Latest, Until) >
        static_cast<Nanoseconds>(Wait.length()) + Succession)
      Wait.setLength(0);
    Latest = Now;
    Count += Losses;
    if (Count < TellingLosses)
      return;
    Limit = Threads - std::min(Count / TellingLosses, Threads / 2);
    Count = 0;
    Wait.noteFailure();
    Until = Now + static_cast<Nanoseconds>(Wait.length());
  }

  /// Whether the limit was set for want of free cores, and has run out.
  bool needsReview(Nanoseconds Now) const { return IsShort && Now >= Until; }
  void review(unsigned Free, Nanoseconds Now) {
    LatestShortage = Now;
    IsShort = Free <= Limit;
    if (!IsShort)
      return;
    Limit = std::max(Free, 1U);
    Until = Now + Succession;
  }

private:
  /// A few of the kernel's time slices.
  static constexpr Nanoseconds Succession = 20 * Millisecond;

  unsigned Count = 0, Limit = 0;
  Nanoseconds Latest = 0, Until = 0, LatestShortage = INT64_MIN / 2;
  bool IsShort = false;
  Backoff Wait{{Succession, 2000 * Millisecond}};
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OS_IDLING_H
