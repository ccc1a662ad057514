//===- DeviceLevelsTest.cpp - Levels and launches -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/device/Device.h"
#include "runtime/offload/Levels.h"
#include <gtest/gtest.h>
#include <set>

using namespace spwave::rt;

static DeviceSchedule hyperplanes(uint32_t Skew, uint64_t Rows,
                                  uint64_t Steps) {
  spwave_kernels Kernels = {};
  Kernels.items = SPWAVE_COLUMNS;
  Kernels.skew = Skew;
  return scheduleForDevice(Kernels, Rows, Steps);
}

TEST(DeviceLevels, HyperplanesHaveEachStepOnce) {
  for (uint32_t Skew = 1; Skew <= 5; ++Skew)
    for (uint64_t Rows = 1; Rows <= 9; ++Rows)
      for (uint64_t Steps = 1; Steps <= 9; ++Steps) {
        DeviceSchedule S = hyperplanes(Skew, Rows, Steps);
        std::set<std::pair<uint64_t, uint64_t>> Seen;
        for (uint64_t Column = 0; Column < S.numLevels(); ++Column)
          for (uint64_t Item = 0; Item < S.Levels[Column].count; ++Item) {
            uint64_t Row = S.Levels[Column].first + Item;
            uint64_t Step = Column - Skew * Row;
            ASSERT_TRUE(Row < Rows && Step < Steps);
            Seen.emplace(Row, Step);
          }
        EXPECT_EQ(Seen.size(), Rows * Steps);
      }
}

TEST(DeviceLevels, OnlyOneBlockRunsSeveralLevels) {
  DeviceSchedule S = hyperplanes(1, 600, 600);
  uint64_t Next = 0;
  for (Launch L : S.Launches) {
    EXPECT_EQ(std::exchange(Next, L.End), L.First);
    if (L.Blocks > 1) {
      EXPECT_EQ(L.End, L.First + 1);
      EXPECT_GE(uint64_t{L.Blocks} * Device::BlockThreads,
                S.Levels[L.First].count);
    }
  }
  EXPECT_EQ(Next, 1199U);
  // The 512 narrow levels at either end take one launch each.
  EXPECT_EQ(S.Launches.size(), 1199U - 2 * 512 + 2);
}
