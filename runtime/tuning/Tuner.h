//===- Tuner.h - Choosing by measurement ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The two decisions of SPWAVE_SCHEDULE=auto: when a loop is worth inspecting,
/// and how to run it afterwards. Both are functions of the times they are told,
/// and read no clock themselves.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TUNING_TUNER_H
#define SPWAVE_RUNTIME_TUNING_TUNER_H

#include "runtime/inspector/DirectInspector.h"
#include "runtime/support/SerialReason.h"
#include "runtime/tuning/Thresholds.h"
#include <array>
#include <optional>

namespace spwave::rt {

/// The median of the last few times.
class RecentTime {
public:
  void add(Nanoseconds Time);
  /// Stands until the first real time is added.
  void guess(Nanoseconds Time) { Times.fill(Time); }
  Nanoseconds get() const;

private:
  std::array<Nanoseconds, 3> Times = {};
  uint64_t Count = 0;
};

/// What an inspection has to find: only where the arrays lie, or the edges as
/// well, or every address.
enum class InspectionForm : uint8_t { Extents, Summarised, Traced };

/// Follows the calls of one loop that have the same trip count and scalars.
///
/// Nobody knows how many more calls will come. So the loop is inspected only
/// after it has cost a few inspections' worth of serial time, and the wait
/// grows with each inspection that is not repaid.
class InspectionPolicy {
public:
  /// Whether to look for a cached schedule, which costs a fingerprint.
  bool shouldLookUp() const;
  bool shouldInspect() const;
  /// How long the inspection that is due may take to find the dependences.
  Nanoseconds allowance() const;
  /// Whether nothing is known yet of how dear an inspection would be.
  bool needsEstimate() const { return !Threshold; }
  /// Sets the wait from \p Sample, which is all zeros if there is none.
  void noteSample(InspectionSample Sample, InspectionForm Form);
  /// Why the loop runs serially until the next inspection.
  SerialReason reasonToWait() const { return Reason; }
  const RecentTime &serialTime() const { return Serial; }

  /// Notes a call that had no schedule and ran serially.
  void noteMiss(Nanoseconds Time);
  /// Notes the \p Uses-th call to find one particular schedule.
  void noteHit(uint64_t Uses);
  void noteInspection();
  void noteFailure(SerialReason Cause) { Reason = Cause; }

private:
  /// How many serial calls come before the first inspection.
  std::optional<uint64_t> Threshold;
  Backoff Wait{InspectionBackoff, UINT64_MAX};
  uint64_t MissesInARow = 0;
  Nanoseconds Spent = 0;
  RecentTime Serial;
  SerialReason Reason = SerialReason::WarmingUp;
};

/// Decides between one pattern's schedules and the serial loop.
///
/// What scheduled calls gain or lose against the serial loop goes into a
/// balance. When that runs out the loop backs off: it runs serially for long
/// enough that the loss is small in comparison.
class Tuner {
public:
  Tuner(bool HasSchedule, RecentTime Serial);

  bool isBackingOff() const { return Pause.isWaiting(); }
  bool prefersSerial() const;
  /// Why the next call is to be serial, if it is.
  SerialReason choose() const {
    return !prefersSerial()                 ? SerialReason::None
           : isBackingOff() || !HasSchedule ? SerialReason::SerialFaster
                                            : SerialReason::Remeasuring;
  }

  void observeSerial(Nanoseconds Time);
  void observeScheduled(Nanoseconds Time);

private:
  void backOff(Nanoseconds Loss);

  bool HasSchedule;
  RecentTime Serial;
  uint64_t CallsInRound = 0;
  /// Slow calls that are put down to cold caches or to a passing stall.
  unsigned Excuses = 2;
  Nanoseconds Balance;
  Backoff Pause;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TUNING_TUNER_H
