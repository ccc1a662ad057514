//===- ScheduleProfileTest.cpp - Tests of the report's pictures -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/stats/ScheduleProfile.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

/// Each iteration follows the one \p Width before it.
static Graph chains(uint32_t Size, int32_t Width) {
  std::vector<int32_t> Edges;
  std::vector<spwave_tally> Tallies;
  for (int32_t I = 0; I < static_cast<int32_t>(Size); ++I) {
    if (I >= Width)
      Edges.push_back(-Width);
    Tallies.push_back({static_cast<uint32_t>(Edges.size()), 1});
  }
  Graph Result(Size);
  Result.setBlock(0, Edges.data(), Tallies.data());
  return Result;
}

TEST(ScheduleProfile, CountsTheIterationsOfEachWavefront) {
  Wavefronts Fronts = findWavefronts(chains(10, 4));
  EXPECT_EQ(Fronts.Count, 3U);
  EXPECT_EQ(Fronts.Widths, (std::vector<double>{4, 4, 2}));
}

TEST(ScheduleProfile, AveragesManyWavefronts) {
  Wavefronts Fronts = findWavefronts(chains(900, 3));
  EXPECT_EQ(Fronts.Count, 300U);
  EXPECT_EQ(Fronts.Widths, std::vector<double>(PictureSlots, 3));
}

TEST(ScheduleProfile, ShowsAThreadIdleWhileItWaits) {
  Schedule Plan(12, 2);
  Plan.Waits = {{.Counter = 1, .Value = 1}};
  Plan.TasksByThread = {{{0, 2, 0, 0, 0}, {7, 12, 0, 1, 0}}, {{2, 7, 0, 0, 1}}};
  EXPECT_EQ(simulate(Plan), (Timeline{{{0, 2}, {5, 10}}, {{0, 5}}}));
}
