//===- ScheduleCacheTest.cpp - The limit on the cache's memory ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/ScheduleCache.h"
#include "test/runtime/callers/GaussSeidel.h"
#include <gtest/gtest.h>

using namespace spwave::rt;
using namespace spwave::test;

static constexpr size_t Capacity = size_t{1} << 30;

/// An entry that is charged a little over \p Bytes, and takes hardly any.
static std::shared_ptr<CacheEntry> entryOf(LoopCache &Owner, uint64_t Id,
                                           size_t Bytes) {
  System S = System::grid(2);
  GaussSeidel Loop(GaussSeidel::Direct);
  spwave_call Args = Loop.on(S).arguments();
  auto Plan = std::make_shared<Schedule>(1, 1);
  Plan->Size = Bytes / 2 / sizeof(uint32_t);
  return std::make_shared<CacheEntry>(Owner, Id, inspect({Loop.Info, Args}).Key,
                                      Variant{1, Plan}, 0);
}

static std::vector<uint64_t> idsIn(const LoopCache &Loop) {
  std::vector<uint64_t> Ids;
  Ids.reserve(Loop.Entries.size());
  for (const std::shared_ptr<CacheEntry> &Entry : Loop.Entries)
    Ids.push_back(Entry->Id);
  return Ids;
}

TEST(ScheduleCache, EvictsTheLeastRecentlyUsedUntilThereIsRoom) {
  ScheduleCache Cache;
  Cache.setCapacity(Capacity);
  std::mutex Lock;
  LoopCache Loop = {Lock};
  for (uint64_t Id : {1, 2, 3, 4})
    Cache.insert(entryOf(Loop, Id, Capacity / 5));
  Cache.touch(*Loop.Entries.back());
  EXPECT_EQ(idsIn(Loop), std::vector<uint64_t>({1, 4, 3, 2}));
  Cache.insert(entryOf(Loop, 5, Capacity / 2));
  EXPECT_EQ(idsIn(Loop), std::vector<uint64_t>({5, 1, 4}));
  Cache.setCapacity(Capacity / 4 * 3);
  EXPECT_EQ(idsIn(Loop), std::vector<uint64_t>({5, 1}));
}

TEST(ScheduleCache, RefusesWhatCannotFitAndEvictsNothingForIt) {
  ScheduleCache Cache;
  Cache.setCapacity(Capacity);
  std::mutex Lock;
  LoopCache Loop = {Lock};
  Cache.insert(entryOf(Loop, 1, Capacity / 5));
  EXPECT_THROW(Cache.insert(entryOf(Loop, 2, Capacity)), GiveUp);
  EXPECT_EQ(idsIn(Loop), std::vector<uint64_t>({1}));
}

TEST(ScheduleCache, EvictsFromAnotherLoopThoughTheyShareALock) {
  ScheduleCache Cache;
  Cache.setCapacity(Capacity);
  std::mutex Lock;
  LoopCache First = {Lock}, Second = {Lock};
  Cache.insert(entryOf(First, 1, Capacity / 3));
  Cache.insert(entryOf(Second, 2, Capacity / 3));
  Cache.touch(*First.Entries[0]);
  Cache.insert(entryOf(First, 3, Capacity / 2));
  EXPECT_EQ(idsIn(First), std::vector<uint64_t>({3, 1}));
  EXPECT_TRUE(Second.Entries.empty());
}
