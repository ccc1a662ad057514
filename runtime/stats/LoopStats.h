//===- LoopStats.h - What the run report says of one loop -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_LOOPSTATS_H
#define SPWAVE_RUNTIME_STATS_LOOPSTATS_H

#include "runtime/os/Host.h"
#include "runtime/stats/DeviceStats.h"
#include "runtime/stats/LoopTimes.h"
#include "runtime/stats/ScheduleProfile.h"
#include "runtime/stats/ShortCalls.h"
#include "runtime/support/SerialReason.h"
#include <optional>
#include <string>
#include <utility>

namespace spwave::rt {

/// docs/reference.md describes the keys. Names are copies, because the library
/// that holds a loop may be unloaded before the end. Its alignment keeps it out
/// of the memory budget, like a LoopDriver.
struct alignas(FalseSharingBytes) LoopStats {
  /// Counts a call. \p Cause is None if it is scheduled.
  void count(SerialReason Cause) {
    ++Calls;
    if (Cause == SerialReason::None) {
      ++ScheduledCalls;
      Obstructed = false;
      return;
    }
    // The serial loop beats an attempt that fails, and that explains nothing.
    if (Obstructed &&
        (Cause == SerialReason::SerialFaster ||
         Cause == SerialReason::Remeasuring ||
         Cause == SerialReason::WarmingUp || Cause == SerialReason::Untried ||
         Cause == SerialReason::Planning))
      return;
    Obstructed = isObstacle(Cause);
    Reason = Cause;
  }

  /// Notes that a call of \p Size took \p Time, after \p Deciding. Returns what
  /// it has saved. See LoopTimes::addCall.
  Nanoseconds addCall(uint64_t Size, Nanoseconds Deciding, Nanoseconds Time,
                      bool Scheduled, LoopTotals Nested) {
    Deciding -= std::min(Deciding, std::exchange(ProfilingTime, 0));
    Times.addOverhead(Deciding);
    return Times.addCall(Size, Time, Scheduled, Nested) - Deciding;
  }

  /// Notes that the latest call was too short to gain, and took \p Time.
  void addShortCall(Nanoseconds Time, Nanoseconds Now) {
    countShortCalls(Now);
    Short.grant(Time, Now);
  }

  void countShortCalls(Nanoseconds Now) {
    auto [Skipped, Time] = Short.take(Now);
    addSkipped(Skipped, Time);
  }

  /// Notes serial calls that were not timed, and an estimate of their \p Time.
  void addSkipped(uint64_t Skipped, Nanoseconds Time) {
    Calls += Skipped;
    Times.addSerial(Time);
  }

  void notePlan(const std::shared_ptr<const Schedule> &Chosen) {
    Plan = Chosen;
    Levels = Plan->Levels;
    Threads = Plan->threads();
  }

  void noteDevice(const DeviceStats &Latest) {
    if (OnDevice)
      *OnDevice += Latest;
  }

  std::string Function, File;
  uint32_t Line = 0, Copy = 0;
  uint64_t Id = 0;
  uint64_t Calls = 0, ScheduledCalls = 0, Inspections = 0;
  uint64_t PackedCalls = 0, Packings = 0, TapeBytes = 0;
  Nanoseconds InspectTime = 0, HelperTime = 0;
  uint32_t Levels = 0, Threads = 0;
  uint64_t ScheduleBytes = 0;
  const char *Inspector = "";
  std::string Refuted = {};
  SerialReason Reason = SerialReason::None;
  LoopTimes Times = {};
  ShortCalls Short = {};
  /// Only for a loop that has an executor for a device.
  std::optional<DeviceStats> OnDevice = std::nullopt;
  std::shared_ptr<const Wavefronts> Fronts = nullptr;
  std::shared_ptr<const Schedule> Plan = nullptr;
  /// Time in the call under way that only the report has cost.
  Nanoseconds ProfilingTime = 0;
  bool Obstructed = false; ///< The latest attempt met an obstacle.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_LOOPSTATS_H
