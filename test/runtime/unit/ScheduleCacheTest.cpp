//===- ScheduleCacheTest.cpp - The limit on the cache's memory ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/ScheduleCache.h"
#include "runtime/support/Limits.h"
#include "test/runtime/callers/GaussSeidel.h"
#include <gtest/gtest.h>

using namespace spwave::rt;
using namespace spwave::test;

/// An entry that is charged a little over \p Bytes, and takes hardly any.
static std::shared_ptr<CacheEntry> entryOf(uint64_t Id, size_t Bytes) {
  System S = System::grid(2);
  GaussSeidel Loop(GaussSeidel::Direct);
  spwave_call Args = Loop.on(S).arguments();
  auto Plan = std::make_shared<Schedule>(1, 1);
  Plan->Size = Bytes / 2 / sizeof(uint32_t);
  return std::make_shared<CacheEntry>(
      nullptr, Id, inspect({Loop.Info, Args}).Key, 1,
      ScheduleAutotuner(Plan, nullptr, 0), Tuner(true, {}), 0);
}

static std::vector<uint64_t> idsIn(ScheduleCache &Cache) {
  std::vector<uint64_t> Ids;
  for (const std::shared_ptr<CacheEntry> &Entry : Cache.of(nullptr))
    Ids.push_back(Entry->Id);
  return Ids;
}

TEST(ScheduleCache, EvictsTheLeastRecentlyUsedUntilThereIsRoom) {
  ScheduleCache Cache;
  for (uint64_t Id : {1, 2, 3, 4})
    Cache.insert(entryOf(Id, MaxCacheBytes / 5));
  Cache.touch(*Cache.of(nullptr).back());
  EXPECT_EQ(idsIn(Cache), std::vector<uint64_t>({1, 4, 3, 2}));
  Cache.insert(entryOf(5, MaxCacheBytes / 2));
  EXPECT_EQ(idsIn(Cache), std::vector<uint64_t>({5, 1, 4}));
}

TEST(ScheduleCache, RefusesWhatCannotFitAndEvictsNothingForIt) {
  ScheduleCache Cache;
  Cache.insert(entryOf(1, MaxCacheBytes / 5));
  EXPECT_THROW(Cache.insert(entryOf(2, MaxCacheBytes)), GiveUp);
  EXPECT_EQ(idsIn(Cache), std::vector<uint64_t>({1}));
}
