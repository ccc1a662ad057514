//===- DeviceCacheTest.cpp - The bounds of the cache for a device ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/offload/DeviceCache.h"
#include "runtime/support/MemoryBudget.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

namespace {
struct DeviceCacheTest : testing::Test {
  ~DeviceCacheTest() override { ExtraMemory.setLimit(Limit); }

  /// The entry takes 4,000 bytes.
  void add(const int &Loop, uint64_t Trips) {
    Cache.add(&Loop, {.Order = std::vector<uint32_t>(1000)}, Trips);
  }
  bool uses(const int &Loop, uint64_t Trips) {
    return Cache.find(&Loop, [&](auto &E) { return E.Trips == Trips; });
  }

  const size_t Limit = ExtraMemory.limit();
  const int First = 0, Second = 0;
  DeviceCache Cache;
};
} // namespace

TEST_F(DeviceCacheTest, ALoopKeepsItsLatestPatterns) {
  add(Second, 0);
  for (uint64_t Trips = 0; Trips <= 64; ++Trips)
    add(First, Trips);
  EXPECT_FALSE(uses(First, 0));
  EXPECT_TRUE(uses(First, 1));
  EXPECT_TRUE(uses(Second, 0));
}

TEST_F(DeviceCacheTest, LoopsShareAQuarterOfTheBudget) {
  ExtraMemory.setLimit(40000);
  add(First, 1);
  add(First, 2);
  EXPECT_TRUE(uses(First, 1));
  add(Second, 3);
  EXPECT_FALSE(uses(First, 2));
  EXPECT_TRUE(uses(First, 1));

  ExtraMemory.setLimit(8000);
  add(Second, 4);
  EXPECT_TRUE(uses(Second, 4));
  EXPECT_FALSE(uses(First, 1));
}

TEST_F(DeviceCacheTest, ErasingALoopLeavesTheOthers) {
  add(First, 1);
  add(Second, 1);
  Cache.erase(&First);
  EXPECT_FALSE(uses(First, 1));
  EXPECT_TRUE(uses(Second, 1));
}
