//===- DeviceLoop.h - One loop's schedules for a device -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OFFLOAD_DEVICELOOP_H
#define SPWAVE_RUNTIME_OFFLOAD_DEVICELOOP_H

#include "runtime/inspector/Pattern.h"
#include "runtime/offload/DeviceCall.h"
#include "runtime/stats/DeviceStats.h"
#include "runtime/validation/Validator.h"
#include <list>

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
  /// Like runOnDevice. If there is an \p Other, it refuses a schedule that has
  /// no hope against that.
  void run(const Call &C, DeviceState &State, const std::optional<Rival> &Other,
           Caller &From, DeviceStats &Stats);

  /// Frees all that it has on the device.
  void evict();
  /// Frees its schedules too.
  void clear() { Entries.clear(); }

private:
  struct Entry {
    DeviceSchedule Plan;
    uint64_t Trips;
    std::optional<Pattern> Key = std::nullopt; ///< None for a tiled loop.
    Validator Guard = {};
    ResidentSchedule Resident = {};
  };

  /// Finds the first entry that \p Matches, and moves it to the front.
  template <typename Predicate> bool find(Predicate Matches);
  void add(DeviceSchedule Plan, uint64_t Trips, std::optional<Pattern> Key);
  /// These two bring the entry for \p C to the front.
  Footprint prepareTiled(const Call &C);
  void prepareSparse(const Call &C, Deadline Due, bool TrackPages,
                     DeviceStats &Stats);

  std::optional<Device::Program> Code;
  std::list<Entry> Entries; ///< The most recently used come first.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OFFLOAD_DEVICELOOP_H
