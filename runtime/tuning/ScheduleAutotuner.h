//===- ScheduleAutotuner.h - Finds the fastest schedule by timing ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The current schedule runs most calls. From time to time a candidate is
/// built, the two take turns for a few calls, and the slower is dropped.
/// Candidates are paced so that they cost a small share of the loop's time,
/// however soon the program stops calling it.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TUNING_SCHEDULEAUTOTUNER_H
#define SPWAVE_RUNTIME_TUNING_SCHEDULEAUTOTUNER_H

#include "runtime/scheduler/Scheduler.h"
#include "runtime/tuning/Thresholds.h"
#include <memory>

namespace spwave::rt {

/// Compares two schedules by pairs of neighbouring calls, since a machine's
/// speed drifts.
class PairedTrial {
public:
  enum Outcome : uint8_t { Open, Won, Lost }; ///< For the candidate.

  bool isCandidatesTurn() const { return CurrentTime != 0; }
  Outcome add(bool ByCandidate, Nanoseconds Time);

private:
  Nanoseconds CurrentTime = 0;
  int Lead = 0, Pairs = 0;
};

/// Not thread-safe.
class ScheduleAutotuner {
public:
  using Plan = std::shared_ptr<const Schedule>;

  /// \p First may be null. If \p Search is, there will be no candidates.
  /// \p Cost is what the first is expected to take to build.
  ScheduleAutotuner(Plan First, std::unique_ptr<ScheduleSearch> Search,
                    Nanoseconds Cost)
      : Current(std::move(First)), Search(std::move(Search)), Cost(Cost) {}

  /// The schedule for the next call. Null if there is none.
  Plan choose() const {
    return Candidate && Trial.isCandidatesTurn() ? Candidate : Current;
  }

  /// Returns whether \p Used was the current schedule.
  bool observe(const Schedule *Used, Nanoseconds Time);

  /// Hands out the search if a candidate is due. Tuning is over unless it
  /// comes back through startTrial().
  std::unique_ptr<ScheduleSearch> borrowSearch();
  void startTrial(Plan New, std::unique_ptr<ScheduleSearch> Borrowed,
                  Nanoseconds NewCost);

  size_t bytes() const;

private:
  Plan Current, Candidate;
  PairedTrial Trial;
  std::unique_ptr<ScheduleSearch> Search;
  Nanoseconds Cost;
  Backoff Pause{TrialBackoff, TrialBackoff.Shortest};
  Nanoseconds Spent = 0; ///< Since the last trial.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TUNING_SCHEDULEAUTOTUNER_H
