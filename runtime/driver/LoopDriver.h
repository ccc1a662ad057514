//===- LoopDriver.h - Deciding how each call runs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A loop's driver decides before each call whether it runs in parallel, by
/// which schedule and with which executor, and learns from how long it took.
///
/// Context::Lock is taken before a loop's lock, and only a fork holds two
/// loops' locks. None is held while a loop is inspected, validated or run.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_LOOPDRIVER_H
#define SPWAVE_RUNTIME_DRIVER_LOOPDRIVER_H

#include "runtime/driver/ScheduleCache.h"
#include "runtime/executor/Execution.h"
#include "runtime/settings/Settings.h"
#include "runtime/stats/LoopStats.h"

namespace spwave::rt {

/// What all loops share.
struct Context {
  explicit Context(Settings Chosen)
      : Options(std::move(Chosen)), Promised(Options.CheckPromises) {}

  const Settings Options;
  /// Loops take these in turn. A fork holds them all, and ThreadSanitizer lets
  /// a thread hold only so many.
  struct alignas(64) LoopLock : std::mutex {};
  std::array<LoopLock, 32> LoopLocks;

  std::mutex Lock; ///< Guards all that follows.
  size_t NextLoopLock = 0;
  ScheduleCache Cache;
  WorkspacePool Workspaces;
  Promises Promised;
};

/// What LoopDriver::finish needs to know of a call. It owns nothing, since a
/// serial loop may be left without notice.
struct Ticket {
  /// Whether the call is timed, and there was no schedule to consider.
  bool isPlainSerial() const { return Start && !EntryId && !Attempted; }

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

/// Its public members are thread-safe.
class LoopDriver {
public:
  /// Needs Context::Lock.
  LoopDriver(Context &Shared, const spwave_loop_info &Info);
  virtual ~LoopDriver() = default;

  /// Throws std::bad_alloc.
  Decision decide(const Call &C);
  /// Learns from a call that has ended. \p TeamSize is zero unless the executor
  /// has run it. Returns the new value for spwave_loop::min_trips.
  uint64_t finish(const Call &C, const Ticket &Receipt, unsigned TeamSize);

  /// Passes the statistics to \p Use under the loop's lock, if there are any.
  template <typename Callable> void withStats(Callable Use) {
    if (!Stats)
      return;
    std::lock_guard Held(Lock);
    Use(*Stats);
  }

protected:
  using Guard = std::unique_lock<std::mutex>;

  /// These two get the loop's lock, and need not hold it when they end.
  virtual Decision choose(const Call &C, Guard &Held) = 0;
  virtual void learn(const Call &C, const Ticket &Receipt, Nanoseconds Time,
                     unsigned TeamSize, Guard &Held) = 0;

  bool isAuto() const { return Shared.Options.Schedule.Kind == Mode::Auto; }

  Context &Shared;
  std::mutex &Lock;
  std::optional<LoopStats> Stats; ///< Only if there is to be a report.

private:
  const bool HasOwnHelpers; ///< See spwave_helper.
  uint64_t MinTrips = 1;
};

/// These need Context::Lock.
std::unique_ptr<LoopDriver> makeWavefrontDriver(Context &Shared,
                                                const spwave_loop_info &Info);
std::unique_ptr<LoopDriver> makeTiledDriver(Context &Shared,
                                            const spwave_loop_info &Info);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_LOOPDRIVER_H
