//===- PackPolicy.h - When to make a tape -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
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
  /// \p Guess is what the first tape is expected to cost.
  explicit PackPolicy(Nanoseconds Guess = 0) : Cost(Guess) {}

  /// The time that it takes to write a tape.
  Nanoseconds cost() const { return Cost; }
  /// Whether a schedule that has no tape is to get one.
  bool mayRepack() const { return Wait <= 0; }
  void notePacking(Nanoseconds Time);
  /// Notes that the tape has been dropped, or could not be made.
  void noteLoss();

  /// Notes \p Calls that have each taken \p Time.
  void noteCalls(Nanoseconds Time, uint64_t Calls, bool ArePacked);

private:
  Nanoseconds Cost;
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
