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

#include "runtime/driver/DeviceDriver.h"
#include "runtime/executor/Execution.h"
#include "runtime/stats/LoopStats.h"

namespace spwave::rt {

/// What LoopDriver::finish needs to know of a call. It owns nothing, since a
/// serial loop may be left without notice.
struct Ticket {
  Nanoseconds Start = 0; ///< Zero if the call is not timed.
  uint64_t Shape = 0;    ///< A hash of the trip count and the scalars.
  uint64_t EntryId = 0;  ///< Zero if no cached pattern matched.
  Tuner::Choice Chosen = {};
  unsigned Threads = 0; ///< The most that the executor is to get.
  unsigned Calls = 1;   ///< See Timing.
  /// The call is serial, and so will the next few of its kind be.
  bool Rests = false;
  bool IsPacked = false;
};

struct Decision {
  Assignment Job = {}; ///< Has no plan for the original loop.
  SerialReason Reason = SerialReason::None;
  Ticket Receipt = {};
};

/// Its public members are thread-safe. It has cache lines of its own, and is
/// not charged to the memory budget, so that every loop is in the report.
class alignas(FalseSharingBytes) LoopDriver {
public:
  /// Needs Context::Lock.
  LoopDriver(Context &Shared, const spwave_loop_info &Info);
  virtual ~LoopDriver() = default;

  /// Whether \p C is to run serially and untimed. A visit would slow a short
  /// loop by several percent. This is safe outside one.
  bool skips(const Call &C);
  /// Throws std::bad_alloc.
  Decision decide(const Call &C);
  /// Learns from a call that has ended at \p End. \p TeamSize is zero unless
  /// the executor has run it.
  void finish(const Call &C, const Ticket &Receipt, Nanoseconds End,
              unsigned TeamSize);
  /// Frees what its inspections have left. It needs Context::Lock, and returns
  /// false if it must be asked again because the device is busy.
  bool forget() {
    clearCache();
    return !Offloader || Offloader->forget();
  }

  /// Null unless the loop has an executor for a device, and may use executors.
  DeviceDriver *device() {
    return isAlwaysSerial() ? nullptr : Offloader.get();
  }

  /// Calls of a smaller size are too short to gain.
  uint64_t minSize() const { return MinSize; }
  bool isAlwaysSerial() const {
    return Shared.Options.Schedule.Kind == Mode::Serial || !HasOwnHelpers;
  }

  /// The statistics so far, if there are any.
  std::optional<LoopStats> takeStats();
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
  virtual void learn(const Call &C, const Ticket &Receipt, Timing T,
                     unsigned TeamSize, Guard &Held) = 0;
  /// Calls of one kind are taken to be alike. It must be safe outside a visit.
  virtual uint64_t kindOf(const Call &C) const = 0;
  /// It gets Context::Lock, and not the loop's.
  virtual void clearCache() = 0;

  bool isAuto() const { return Shared.Options.Schedule.Kind == Mode::Auto; }

  Context &Shared;
  std::mutex &Lock;
  std::unique_ptr<LoopStats> Stats; ///< Only if there is to be a report.

private:
  const bool HasOwnHelpers; ///< See spwave_helper.
  std::unique_ptr<DeviceDriver> Offloader;
  std::atomic<uint64_t> MinSize = 1;

  /// The calls of one kind that may be skipped.
  struct Pause {
    std::atomic<uint64_t> Kind = 0;
    std::atomic<unsigned> Granted = 0, Taken = 0;
    Nanoseconds Time = 0; ///< Of one. The loop's lock guards it.
  };
  Pause &pauseOf(uint64_t Kind) { return Pauses[Kind % Pauses.size()]; }
  unsigned endPause(Pause &P);
  std::array<Pause, 7> Pauses;
};

/// Copying takes about a nanosecond for eight bytes.
inline size_t bytesCopiedIn(Nanoseconds Time) {
  return (size_t{1} << 20) + 8 * Time;
}

/// These need Context::Lock.
std::unique_ptr<LoopDriver> makeWavefrontDriver(Context &Shared,
                                                const spwave_loop_info &Info);
std::unique_ptr<LoopDriver> makeTiledDriver(Context &Shared,
                                            const spwave_loop_info &Info);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_LOOPDRIVER_H
