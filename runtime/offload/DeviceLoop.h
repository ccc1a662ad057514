//===- DeviceLoop.h - One loop's schedules for a device -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OFFLOAD_DEVICELOOP_H
#define SPWAVE_RUNTIME_OFFLOAD_DEVICELOOP_H

#include "runtime/offload/DeviceCache.h"
#include "runtime/stats/DeviceStats.h"

namespace spwave::rt {

/// What is known of the call that a device is to compete with.
struct Rival {
  Nanoseconds Time; ///< On the CPU.
  Deadline Due;     ///< For an inspection.
};

/// A sparse loop is inspected for the device apart from its schedules for the
/// CPU, which keep no graph. So neither side disturbs the other.
class DeviceLoop {
public:
  explicit DeviceLoop(DeviceCache &Cache) : Cache(Cache) {}
  DeviceLoop(const DeviceLoop &) = delete;
  DeviceLoop &operator=(const DeviceLoop &) = delete;
  ~DeviceLoop() { Cache.erase(this); }

  /// Like runOnDevice. If there is an \p Other, it refuses a schedule that has
  /// no hope against that.
  void run(const Call &C, DeviceState &State, const std::optional<Rival> &Other,
           Caller &From, DeviceStats &Stats);

private:
  using Entry = DeviceCache::Entry;

  /// This one also finds \p Ranges, which a tiled loop's entry does not keep.
  Entry &prepareTiled(const Call &C, std::optional<Footprint> &Ranges);
  Entry &prepareSparse(const Call &C, Deadline Due, bool TrackPages,
                       DeviceStats &Stats);

  DeviceCache &Cache;
  std::optional<Device::Program> Code;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OFFLOAD_DEVICELOOP_H
