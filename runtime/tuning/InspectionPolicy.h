//===- InspectionPolicy.h - When a loop is worth inspecting -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Nobody knows how many more calls will come, and the best guess is as many as
/// there have been. So a loop is inspected once it has run several times as
/// long as that will take, and later after each inspection that was not repaid.
/// The first estimate is hopeful, since an inspection that proves dearer is
/// broken off early and leaves a better one.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TUNING_INSPECTIONPOLICY_H
#define SPWAVE_RUNTIME_TUNING_INSPECTIONPOLICY_H

#include "runtime/inspector/DirectInspector.h"
#include "runtime/support/Backoff.h"
#include "runtime/support/Machine.h"
#include "runtime/support/RecentTime.h"
#include "runtime/support/SerialReason.h"
#include <optional>

namespace spwave::rt {

/// What the caller has to wait for: only where the arrays lie, or the edges as
/// well, or every address. In a loop with a dense work row, most of the work is
/// in innermost loops that count as one range each.
enum class InspectionForm : uint8_t { Extents, Summarised, Traced, Ranges };

/// Follows the calls of one loop that have the same trip count and scalars.
/// Reads no clock. Not thread-safe.
class InspectionPolicy {
public:
  /// Whether to look for a cached schedule, which costs a fingerprint.
  bool shouldLookUp() const;
  /// \p Room is what the budget has for an inspection.
  bool isDue(const Machine &M, Nanoseconds Room) const;
  /// When to give it up, if it begins at \p Now.
  Deadline deadline(unsigned Threads, Nanoseconds Now) const;
  /// The time of a serial call. Before the first, it is a guess from the
  /// sample.
  Nanoseconds expectedTime() const { return Serial.typical(Guess); }
  const RecentTime &serialTime() const { return Serial; }

  /// Whether nothing is known yet of how dear an inspection would be.
  bool needsEstimate() const { return !CostInCalls; }
  /// Whether no inspection has been made, except those broken off.
  bool isFirst() const { return IsFirst; }
  Nanoseconds timeSpent() const { return Spent; }
  /// What the sample expects a schedule to cost beyond one pass over the graph.
  Nanoseconds scheduling() const { return Scheduling; }
  /// \p Sample is all zeros if there is none.
  void noteSample(InspectionSample Sample, InspectionForm Form);
  /// Why the loop runs serially until the next inspection.
  SerialReason reasonToWait() const { return Reason; }

  /// Notes \p Calls that had no schedule and ran serially, each in \p Time.
  void noteMiss(Nanoseconds Time, uint64_t Calls = 1);
  void noteHit() { MissesInARow = 0; }
  /// Notes that an inspection has taken \p Time, and why it failed if it did.
  void noteInspection(Nanoseconds Time, SerialReason Failure,
                      RowRanges Rows = RowRanges::Separate);
  /// Notes that one was broken off, and would have taken \p Time.
  void noteProjection(Nanoseconds Time);
  /// Notes what a scheduled call has gained.
  void noteGain(Nanoseconds Gain);

private:
  Nanoseconds cost() const;
  Nanoseconds certainSaving(unsigned Threads) const;

  std::optional<double> CostInCalls;
  bool SeemsChained = false, IsFirst = true;
  Nanoseconds Guess = 0, Scheduling = 0, MeasuredCost = 0, Unpaid = 0;
  Nanoseconds Spent = 0; ///< Since the latest inspection.
  /// Multiplies the wait.
  Backoff Patience{{.Shortest = 1, .Longest = uint64_t{1} << 20}, 1};
  uint64_t MissesInARow = 0;
  RecentTime Serial;
  SerialReason Reason = SerialReason::WarmingUp;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TUNING_INSPECTIONPOLICY_H
