//===- DeviceCache.cpp - The schedules for a device -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/offload/DeviceCache.h"
#include "runtime/support/Limits.h"
#include "runtime/support/MemoryBudget.h"

using namespace spwave::rt;

DeviceCache::Entry &DeviceCache::add(const void *Loop, DeviceSchedule Plan,
                                     uint64_t Trips,
                                     std::optional<Pattern> Key) {
  Entry &New =
      Entries.emplace_front(Loop, std::move(Plan), Trips, std::move(Key));
  size_t Bytes = 0, OfLoop = 0;
  Entries.remove_if([&](const Entry &E) {
    if (E.Loop == Loop && ++OfLoop > MaxPatternsPerLoop)
      return true;
    Bytes += E.Plan.bytes() + (E.Key ? E.Key->bytes() : 0);
    return Bytes > ExtraMemory.limit() / 4 && &E != &New;
  });
  return New;
}

void DeviceCache::evict() {
  for (Entry &Each : Entries)
    Each.Resident = {};
}

void DeviceCache::erase(const void *Loop) {
  Entries.remove_if([&](const Entry &E) { return E.Loop == Loop; });
}
