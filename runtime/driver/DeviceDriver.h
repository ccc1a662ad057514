//===- DeviceDriver.h - Sends calls to a device ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_DEVICEDRIVER_H
#define SPWAVE_RUNTIME_DRIVER_DEVICEDRIVER_H

#include "runtime/driver/Context.h"
#include "runtime/offload/Offload.h"
#include "runtime/stats/LoopStats.h"
#include "runtime/tuning/DeviceTuner.h"
#include <unordered_map>

namespace spwave::rt {

/// What DeviceDriver::finish needs to know of a call.
struct DeviceTicket {
  Nanoseconds Start = 0; ///< Zero if the call is not timed.
  DeviceTuner::Choice Chosen = {};
  bool Ran = false; ///< The device has run it.
};

/// Is offered each call of a loop before the CPU's driver is. Thread-safe.
class DeviceDriver {
public:
  /// \p Lock is the loop's, and guards \p Stats, which may be null.
  DeviceDriver(Context &Shared, std::mutex &Lock, LoopStats *Stats);

  /// If the device has not run the call, nothing has changed. Throws
  /// std::bad_alloc only then.
  DeviceTicket offer(const Call &C, Caller &From);
  /// Learns from a call that has ended at \p End, wherever it has run. \p Calls
  /// is as in Timing.
  void finish(const Call &C, const DeviceTicket &Receipt, Nanoseconds End,
              unsigned Calls);
  /// See LoopDriver::forget.
  bool forget() const { return forgetOnDevice(this); }

private:
  bool attempt(const Call &C, const std::optional<Rival> &Other, Caller &From);

  Context &Shared;
  std::mutex &Lock;
  LoopStats *Stats;
  std::atomic<bool> IsRuledOut = false;
  std::unordered_map<uint64_t, DeviceTuner> Tuners; ///< By shape.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_DEVICEDRIVER_H
