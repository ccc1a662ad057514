//===- Tuner.h - Choosing by measurement ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The one policy of SPWAVE_SCHEDULE=auto, for loops of every kind. The serial
/// loop or the best parallel variant is *current*, and runs most calls. From
/// time to time the other, or a new candidate, has a *trial* of a few calls in
/// a row, and the faster of the two stays. A trial is repeated only after the
/// loop has run many times as long as it has cost.
///
/// What experiments have cost is a *debt*. Gains repay it, and so does a small
/// part of the loop's time. The wait for a candidate begins once it is paid.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TUNING_TUNER_H
#define SPWAVE_RUNTIME_TUNING_TUNER_H

#include "runtime/scheduler/Schedule.h"
#include "runtime/support/Backoff.h"
#include "runtime/support/Machine.h"
#include "runtime/support/RecentTime.h"
#include "runtime/support/SerialReason.h"
#include <optional>
#include <utility>

namespace spwave::rt {

struct PackedSchedule;

/// One way to run a loop with its executors.
struct Variant {
  unsigned Threads = 0;
  /// For the executor that reads in place. Null for tiles.
  std::shared_ptr<const Schedule> Plan = nullptr;
  /// Takes the place of that while its tape is fresh. It may stand alone.
  std::shared_ptr<PackedSchedule> Packed = nullptr;
};

struct Timing {
  Nanoseconds Start, End;
  /// This call, and the serial ones before it that were not timed.
  uint64_t Calls = 1;
  /// The work of the call, over that of the calls that it is compared with.
  double Scale = 1;
};

/// Reads no clock. Not thread-safe.
class Tuner {
public:
  enum Role : uint8_t { Serial, Best, Candidate };
  /// Candidates of each kind come at a pace of their own.
  enum Kind : uint8_t { InPlace, Packed };
  /// It is void once the variants have changed.
  struct Choice {
    Role What = Serial;
    /// None if the call says nothing of its variant.
    std::optional<uint32_t> Epoch = 0;
    unsigned Threads = 0; ///< The most that the call may use.
  };

  /// The loop has run for \p Spent, and its inspection has cost \p Cost.
  explicit Tuner(RecentTime SerialTime = {}, Nanoseconds Spent = 0,
                 Nanoseconds Cost = 0);

  /// \p Room is what the budget has for a trial.
  Choice choose(const Machine &M, Nanoseconds Room);
  const Variant &variant(Role R) const { return Arms[R].How; }
  /// Why the latest choice is serial, if it is.
  SerialReason reason(const Machine &M) const;
  Nanoseconds serialTime() const { return Arms[Serial].Time.typical(); }
  bool prefersSerial() const { return Current == Serial; }
  /// The part of a serial call's time that the current variant saves.
  double savedShare() const;

  /// Returns what the call has lost against the serial loop.
  Nanoseconds observe(Choice Used, Timing T);

  /// Whether no trial is under way, and there is a time to compare one with.
  bool isSettled() const { return !OnTrial && (WasWarm || !LatestEnd); }
  /// Whether a candidate could have its trial now.
  bool isOpen() const { return isSettled() && !Presumed; }
  /// Whether the loop has run long enough for a candidate that is expected to
  /// take \p Cost to build.
  bool wantsCandidate(Kind K, Nanoseconds Cost, Nanoseconds Room) const;
  /// Starts the trial of a variant that has taken \p Cost to build. With no
  /// threads, it only notes that none was found.
  void propose(Kind K, Variant New, Nanoseconds Cost);
  /// Lets the first candidate run so many calls before the serial loop has been
  /// timed.
  void presume(Variant First, unsigned Calls);
  /// Ends that early, since the executor could not be used.
  void distrust() { Presumed = 0; }
  /// Returns whether a candidate has become the best since the last question.
  bool takeNewBest() { return std::exchange(HasNewBest, false); }

private:
  struct Arm {
    Variant How;
    RecentTime Time;
    RecentTime Rest; ///< From the end of a call to the start of the next.
  };

  /// The wait for a candidate is a growing multiple of its cost.
  struct Wait {
    Backoff Pace;
    Nanoseconds Passed = 0;
  };
  /// So many parts of the loop's time repay one of debt.
  static constexpr Nanoseconds Instalments = 16;

  Role incumbent() const { return IsBestUsable ? Current : Serial; }
  Nanoseconds excess(Role A, Role B) const;
  void startTrial(Role R);
  bool isDecided(Role Tried) const;
  bool judgeCandidate(bool Wins);
  void judge();
  void watch(Nanoseconds Gain);
  void repay(Nanoseconds Time, Nanoseconds Gain);
  void settle(Role Winner, Nanoseconds Loss);

  std::array<Arm, 3> Arms;
  Role Current = Serial;
  std::optional<Role> OnTrial;
  bool IsBestUsable = false, HasNewBest = false;
  uint32_t Epoch = 0;
  unsigned Presumed = 0;

  // The latest call, and for how long its variant has been running.
  Role Latest = Serial;
  bool WasWarm = false;
  Nanoseconds LatestEnd = 0, Streak = 0;

  Nanoseconds TrialLoss = 0, TrialRoom = 0;
  /// What the best variant may lose before the serial loop takes over.
  Nanoseconds Balance = 0;
  /// The loop's time until the loser of those two is tried again, and what that
  /// is expected to cost. The first is a growing multiple of the second.
  Nanoseconds UntilRematch = 0, RematchCost = 0;
  Backoff RematchPace{{.Shortest = 64, .Longest = 512, .Factor = 2}};

  Nanoseconds Debt = 0;
  /// A schedule in place is most often a small change that gains nothing.
  std::array<Wait, 2> Waits = {
      Wait{Backoff({.Shortest = 24, .Longest = 4096, .Factor = 2})},
      Wait{Backoff({.Shortest = 16, .Longest = 4096, .Factor = 2}, 16)}};
  Kind Proposed = InPlace; ///< That of the latest candidate.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TUNING_TUNER_H
