//===- DeviceCache.h - The schedules for a device -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OFFLOAD_DEVICECACHE_H
#define SPWAVE_RUNTIME_OFFLOAD_DEVICECACHE_H

#include "runtime/inspector/Pattern.h"
#include "runtime/offload/DeviceCall.h"
#include "runtime/validation/Validator.h"
#include <list>

namespace spwave::rt {

/// Keeps those of all loops within a share of the memory budget.
class DeviceCache {
public:
  struct Entry {
    const void *Loop; ///< Any address that stands for its loop alone.
    DeviceSchedule Plan;
    uint64_t Trips;
    std::optional<Pattern> Key = std::nullopt; ///< None for a tiled loop.
    Validator Guard = {};
    ResidentSchedule Resident = {};
  };

  /// The most recently used entry of \p Loop that \p Matches, or null.
  template <typename Predicate>
  Entry *find(const void *Loop, Predicate Matches) {
    auto Found = std::ranges::find_if(
        Entries, [&](Entry &E) { return E.Loop == Loop && Matches(E); });
    if (Found == Entries.end())
      return nullptr;
    Entries.splice(Entries.begin(), Entries, Found);
    return &*Found;
  }
  /// The least recently used make room for it.
  Entry &add(const void *Loop, DeviceSchedule Plan, uint64_t Trips,
             std::optional<Pattern> Key = std::nullopt);

  /// Frees what the entries have on the device.
  void evict();
  void erase(const void *Loop);
  void clear() { Entries.clear(); }

private:
  std::list<Entry> Entries; ///< The most recently used come first.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OFFLOAD_DEVICECACHE_H
