//===- ScheduleAutotuner.h - Finds the fastest schedule by timing ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// One schedule, the champion, runs most calls. From time to time a challenger
/// is built, the two take turns for a few calls, and the slower is dropped.
/// Challengers are paced so that they cost a small share of the loop's time,
/// however soon the program stops calling it.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TUNING_SCHEDULEAUTOTUNER_H
#define SPWAVE_RUNTIME_TUNING_SCHEDULEAUTOTUNER_H

#include "runtime/scheduler/Scheduler.h"
#include "runtime/support/Clock.h"

#include <memory>

namespace spwave::rt {

/// Compares two schedules by pairs of neighbouring calls, since a machine's
/// speed drifts.
class Duel {
public:
  enum Outcome : uint8_t { Open, Won, Lost }; ///< For the challenger.

  bool isChallengersTurn() const { return ChampionsTime != 0; }
  Outcome add(bool ByChallenger, Nanoseconds Time);

private:
  Nanoseconds ChampionsTime = 0;
  int Lead = 0, Pairs = 0;
};

/// Not thread-safe.
class Contest {
public:
  using Plan = std::shared_ptr<const Schedule>;

  /// \p First may be null. If \p Search is, there will be no challengers.
  /// \p Cost is what the first is expected to take to build.
  Contest(Plan First, std::unique_ptr<ScheduleSearch> Search, Nanoseconds Cost)
      : Champion(std::move(First)), Search(std::move(Search)), Cost(Cost) {}

  /// The schedule for the next call. Null if there is none.
  Plan choose() const {
    return Challenger && Current.isChallengersTurn() ? Challenger : Champion;
  }

  /// Returns whether \p Used was the champion.
  bool observe(const Schedule *Used, Nanoseconds Time);

  /// Hands out the search if a challenger is due. The contest is over unless it
  /// comes back through challenge().
  std::unique_ptr<ScheduleSearch> borrowSearch();
  void challenge(Plan New, std::unique_ptr<ScheduleSearch> Borrowed,
                 Nanoseconds NewCost);

  size_t bytes() const;

private:
  Plan Champion, Challenger;
  Duel Current;
  std::unique_ptr<ScheduleSearch> Search;
  Nanoseconds Cost;
  /// Calls and their time since the last duel, and the calls to wait for.
  uint64_t Calls = 0, Pause = 4;
  Nanoseconds Spent = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TUNING_SCHEDULEAUTOTUNER_H
