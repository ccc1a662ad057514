//===- LoopTimesTest.cpp - Tests of the reported speed-up -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/stats/LoopTimes.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

TEST(LoopTimes, ComparesWithATypicalSerialCallAndCountsOverhead) {
  LoopTimes Times;
  for (Nanoseconds Time : {3000, 1000, 500})
    Times.addCall(64, Time, /*Scheduled=*/false);
  Times.addOverhead(500);
  for (int Call = 0; Call < 10; ++Call)
    Times.addCall(96, 300, /*Scheduled=*/true);
  EXPECT_EQ(Times.total(), 8000);
  EXPECT_EQ(Times.scheduled(), 3000);
  EXPECT_EQ(Times.saved(), 10 * 1200 - 500);
  EXPECT_EQ(Times.speedUp(), (4500 + 10 * 1500) / 8000.0);
}

TEST(LoopTimes, LeavesToAnInnerLoopItsTimeAndItsGain) {
  LoopTimes Times;
  Times.addCall(64, 1000, /*Scheduled=*/false, {.Time = 800, .Saved = 600});
  EXPECT_EQ(Times.own(), 200);
  EXPECT_EQ(Times.saved(), 0);
  EXPECT_EQ(Times.speedUp(), 1.6);
  EXPECT_EQ(Times.addCall(64, 900, /*Scheduled=*/true), 700);
}

TEST(LoopTimes, ClaimsNothingWithoutASerialCallOfTheSameSize) {
  LoopTimes Times;
  EXPECT_EQ(Times.speedUp(), std::nullopt);
  Times.addCall(100, 1000, /*Scheduled=*/false);
  EXPECT_EQ(Times.speedUp(), 1.0);
  Times.addCall(1000, 1000, /*Scheduled=*/true);
  EXPECT_EQ(Times.speedUp(), std::nullopt);
  EXPECT_EQ(Times.uncomparedTime(1000), 1000);
  EXPECT_EQ(Times.uncomparedTime(100), std::nullopt);
}
