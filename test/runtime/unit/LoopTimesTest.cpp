//===- LoopTimesTest.cpp - Tests of the reported speed-up -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/stats/LoopTimes.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

TEST(LoopTimes, ComparesWithTheFastestSerialCallAndCountsOverhead) {
  LoopTimes Times;
  Times.addCall(100, 3000, /*Scheduled=*/false);
  Times.addCall(100, 1000, /*Scheduled=*/false);
  Times.addOverhead(500);
  for (int Call = 0; Call < 10; ++Call)
    Times.addCall(110, 300, /*Scheduled=*/true);
  EXPECT_EQ(Times.total(), 7500);
  EXPECT_EQ(Times.speedUp(), (4000 + 10 * 1100) / 7500.0);
}

TEST(LoopTimes, ClaimsNothingWithoutASerialCallOfTheSameSize) {
  LoopTimes Times;
  EXPECT_EQ(Times.speedUp(), std::nullopt);
  Times.addCall(100, 1000, /*Scheduled=*/false);
  EXPECT_EQ(Times.speedUp(), 1.0);
  Times.addCall(1000, 1000, /*Scheduled=*/true);
  EXPECT_EQ(Times.speedUp(), std::nullopt);
}
