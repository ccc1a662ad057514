//===- PackPolicy.h - When to make a tape -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A tape costs several calls, and may gain nothing. So a packed schedule is
/// tried only once the loop has run many times as long as that.
///
/// Values may change while the pattern stays, as in Newton's method. They are
/// packed again at once if their previous tape has repaid its cost. Otherwise
/// they stay in place for many times as long as that tape has lost.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TUNING_PACKPOLICY_H
#define SPWAVE_RUNTIME_TUNING_PACKPOLICY_H

#include "runtime/support/Backoff.h"
#include "runtime/support/RecentTime.h"
#include <utility>

namespace spwave::rt {

/// Follows the calls of one pattern. Reads no clock. Not thread-safe.
class PackPolicy {
public:
  PackPolicy() = default;
  /// The loop has run for \p Spent, and has then cost \p Debt, of which
  /// \p Inspection was its inspection. To order the iterations, clear pages and
  /// copy into them takes three more such passes.
  PackPolicy(Nanoseconds Spent, Nanoseconds Debt, Nanoseconds Inspection,
             bool FitsCache = true)
      : Cost(3 * Inspection), Debt(Debt), Spent(Spent), FitsCache(FitsCache) {}

  /// Whether to try a new packed schedule. \p Room is what the budget has, and
  /// \p Serial is the time of a serial call.
  bool wantsCandidate(Nanoseconds Room, Nanoseconds Serial) const;
  /// Notes that one has taken \p Time, with its first tape.
  void noteCandidate(Nanoseconds Time);
  /// Notes that it has won its trial.
  void noteWin() { CandidatePace.setLength(LeastWait); }

  /// Whether a schedule that has no tape is to get one.
  bool mayRepack() const { return Wait <= 0; }
  void notePacking(Nanoseconds Time);
  /// Notes that the tape has been dropped, or could not be made.
  void noteLoss();

  /// Notes \p Calls that have each taken \p Time, and have together gained
  /// \p Gain over the serial loop.
  void noteCalls(Nanoseconds Time, uint64_t Calls, Nanoseconds Gain,
                 bool ArePacked);

private:
  /// A loop runs at least so many times as long as a candidate takes.
  static constexpr uint64_t LeastWait = 12;

  Nanoseconds Cost = 0, Debt = 0;
  Nanoseconds Spent = 0; ///< Since the latest candidate.
  bool FitsCache = true;
  Backoff CandidatePace{{.Shortest = LeastWait, .Longest = 4096}, LeastWait};

  RecentTime Unpacked;
  /// What the latest tape has yet to repay, and how often it has been used.
  Nanoseconds Unpaid = 0;
  uint64_t Uses = 0;
  bool FollowsChange = false;
  Nanoseconds Wait = 0; ///< The loop's time until the next may be made.
  Backoff RepackPace{{.Shortest = 16, .Longest = 1024, .Factor = 2}};
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TUNING_PACKPOLICY_H
