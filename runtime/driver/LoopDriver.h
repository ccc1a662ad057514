//===- LoopDriver.h - Deciding how each call runs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Ties the runtime together: for each call of a loop, finds or makes a valid
/// schedule and decides whether to use it.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_LOOPDRIVER_H
#define SPWAVE_RUNTIME_DRIVER_LOOPDRIVER_H

#include "runtime/driver/ScheduleCache.h"
#include "runtime/executor/Assignment.h"
#include "runtime/privatization/Workspace.h"
#include "runtime/settings/Settings.h"
#include "runtime/stats/Report.h"
#include "runtime/tuning/TilingPolicy.h"
#include <mutex>
#include <unordered_map>

namespace spwave::rt {

/// What all loops share.
struct Context {
  explicit Context(Settings Chosen)
      : Options(std::move(Chosen)), Promised(Options.CheckPromises) {}

  const Settings Options;
  /// Guards the cache and every LoopDriver. It is never held while a loop is
  /// inspected, validated or run.
  std::mutex Lock;
  ScheduleCache Cache;
  WorkspacePool Workspaces;
  Promises Promised;
  uint64_t NextEntryId = 1;
};

/// What LoopDriver::finish needs to know of a call. It owns nothing, since a
/// serial loop may be left without notice.
struct Ticket {
  Nanoseconds Start = 0;          ///< Zero if the call is not timed.
  uint64_t Shape = 0;             ///< A hash of the trip count and the scalars.
  uint64_t EntryId = 0;           ///< Zero if no cached pattern matched.
  const Schedule *Used = nullptr; ///< Only to be compared.
  unsigned Threads = 0;           ///< The most that the executor is to get.
  bool Attempted = false; ///< A tiled loop was meant to run in parallel.
};

struct Decision {
  Assignment Job = {}; ///< Has no plan for the original loop.
  SerialReason Reason = SerialReason::None;
  Ticket Receipt = {};
};

class LoopDriver {
public:
  LoopDriver(Context &Shared, const spwave_loop_info &Info);

  /// Throws std::bad_alloc.
  Decision decide(const Call &C);
  /// Counts a call in the report. \p Reason is None if it is scheduled.
  void count(SerialReason Reason);
  /// Learns from a call that has ended. \p TeamSize is zero unless the executor
  /// has run it. Returns the new value for spwave_loop::min_trips.
  uint64_t finish(const Call &C, const Ticket &Receipt, unsigned TeamSize);

  /// Notes for the report that a call took \p Time, after \p Deciding.
  void bill(const Call &C, Nanoseconds Deciding, Nanoseconds Time,
            bool Scheduled);

  const LoopReport &report() const { return Report; }

private:
  using Guard = std::unique_lock<std::mutex>;
  using EntryPtr = std::shared_ptr<CacheEntry>;

  Decision decideForced(const Call &C, Guard &Held);
  Decision decideByMeasuring(const Call &C, Guard &Held);
  Decision decideTiled(const Call &C, Guard &Held);
  EntryPtr lookUp(const Call &C, size_t MaxFingerprints, Guard &Held);
  EntryPtr inspectAndCache(const Call &C, RecentTime Serial, Deadline Due,
                           Guard &Held);
  void estimate(const Call &C, uint64_t Shape, Guard &Held);
  void startTrialIfDue(const Call &C, CacheEntry &Entry, Guard &Held);
  Decision schedule(const Call &C, const EntryPtr &Entry, Nanoseconds Start,
                    uint64_t Shape);
  void notePlan(const ScheduleAutotuner::Plan &Plan);
  InspectionPolicy &policy(uint64_t Shape);

  Context &Shared;
  LoopReport Report;
  const bool HasOwnHelpers; ///< See spwave_helper.
  std::unordered_map<uint64_t, InspectionPolicy> Policies; ///< By shape.
  TilingPolicy Tiling;
  uint64_t MinTrips = 1;
  /// Time in the call under way that only the report has cost.
  Nanoseconds ProfilingTime = 0;
  bool Obstructed = false; ///< The latest attempt met an obstacle.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_LOOPDRIVER_H
