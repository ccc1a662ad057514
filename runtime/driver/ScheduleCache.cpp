//===- ScheduleCache.cpp - The patterns that have been inspected ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/ScheduleCache.h"
#include "runtime/support/Limits.h"

using namespace spwave::rt;

static auto locate(ScheduleCache::Entries &List, const CacheEntry &Entry) {
  return std::ranges::find(List, &Entry, &std::shared_ptr<CacheEntry>::get);
}

void ScheduleCache::insert(std::shared_ptr<CacheEntry> Entry) {
  // A candidate may come to stand beside the schedule.
  size_t Needed = Entry->Charge =
      Entry->Key.bytes() + 2 * Entry->Schedules.bytes();
  if (Needed > MaxCacheBytes)
    throw GiveUp(SerialReason::OverLimit);
  Entries &Own = ByLoop[Entry->Owner];
  if (Own.size() == MaxPatternsPerLoop)
    erase(*Own.back());
  while (Bytes + Needed > MaxCacheBytes) {
    const CacheEntry *Oldest = nullptr;
    for (const auto &[Owner, List] : ByLoop)
      if (!List.empty() && (!Oldest || List.back()->LastUse < Oldest->LastUse))
        Oldest = List.back().get();
    erase(*Oldest);
  }
  Entry->LastUse = ++Time;
  Own.insert(Own.begin(), std::move(Entry));
  Bytes += Needed;
}

void ScheduleCache::touch(CacheEntry &Entry) {
  Entry.LastUse = ++Time;
  Entries &Own = ByLoop[Entry.Owner];
  if (auto Place = locate(Own, Entry); Place != Own.end())
    std::rotate(Own.begin(), Place, Place + 1);
}

void ScheduleCache::erase(const CacheEntry &Entry) {
  Entries &Own = ByLoop[Entry.Owner];
  if (auto Place = locate(Own, Entry); Place != Own.end()) {
    Bytes -= Entry.Charge;
    Own.erase(Place);
  }
}

void ScheduleCache::clear() {
  ByLoop.clear();
  Bytes = 0;
}
