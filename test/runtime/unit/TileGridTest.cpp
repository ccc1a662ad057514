//===- TileGridTest.cpp - Tiles and the order among them ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/TileGrid.h"
#include <algorithm>
#include <gtest/gtest.h>
#include <random>

using namespace spwave::rt;

/// Runs \p Plan with threads that advance at random, and returns for each tile
/// when it began and ended.
static std::vector<std::pair<int, int>> simulate(const Schedule &Plan,
                                                 std::mt19937 &Random) {
  std::vector<std::pair<int, int>> Times(Plan.Size, {-1, -1});
  std::vector<uint32_t> Counters(Plan.threads()), Events(Plan.threads());
  int Clock = 0;
  for (int Idle = 0; Idle < 100 * static_cast<int>(Plan.threads()); ++Idle) {
    unsigned Thread = Random() % Plan.threads();
    if (Events[Thread] == 2 * Plan.TasksByThread[Thread].size())
      continue;
    const Schedule::Task &Task = Plan.TasksByThread[Thread][Events[Thread] / 2];
    if (std::any_of(Plan.Waits.begin() + Task.WaitBegin,
                    Plan.Waits.begin() + Task.WaitEnd, [&](Schedule::Wait W) {
                      return Counters[W.Counter] < W.Value;
                    }))
      continue;
    bool Ends = Events[Thread]++ % 2;
    for (uint32_t Position = Task.Begin; Position < Task.End; ++Position) {
      auto &[Begin, End] = Times[Plan.Order[Position]];
      (Ends ? End : Begin) = Clock++;
    }
    Counters[Task.Counter] += Ends;
    Idle = 0;
  }
  return Times;
}

TEST(TileGrid, CoversEachStepOnceAndKeepsAWavefrontInOrder) {
  std::mt19937 Random(1);
  for (int Case = 0; Case < 200; ++Case) {
    spwave_tiling Info = {};
    Info.pipelined = 1;
    Info.skew = Random() % 4;
    Info.row_lanes = Random() % 2 ? 4 : 1;
    Info.column_lanes = 1;
    LoopShape Shape = {1 + Random() % 40, 1 + Random() % 60, 10'000};
    Mode Kind = Case % 2 ? Mode::PointToPoint : Mode::LevelSet;
    unsigned Threads = 1 + Random() % 7;
    TileGrid Grid(Info, Shape, Kind, Threads);
    const std::vector<spwave_tile> &Tiles = Grid.tiles();

    for (uint64_t Row = 0; Row < Shape.Rows; ++Row)
      for (uint64_t Step = 0; Step < Shape.Steps; ++Step)
        ASSERT_EQ(std::ranges::count_if(
                      Tiles,
                      [&, Column = Step + Info.skew * Row](spwave_tile T) {
                        return T.begin <= Row && Row < T.end &&
                               T.first_column <= Column &&
                               Column < T.end_column;
                      }),
                  1)
            << "case " << Case;

    auto Times = simulate(Grid.schedule({Kind}, Threads), Random);
    for (size_t Later = 0; Later < Tiles.size(); ++Later) {
      ASSERT_GE(Times[Later].second, 0) << "deadlock in case " << Case;
      for (size_t Earlier = 0; Earlier < Later; ++Earlier)
        ASSERT_TRUE(Tiles[Earlier].first_column >= Tiles[Later].end_column ||
                    Times[Earlier].second < Times[Later].first)
            << "case " << Case << ", tiles " << Earlier << " and " << Later;
    }
  }
}

TEST(TileGrid, LetsThreadsStealIndependentBands) {
  spwave_tiling Info = {};
  Info.row_lanes = Info.column_lanes = 1;
  TileGrid Grid(Info, {1'000'000, 1, 100'000'000}, Mode::Auto, 64);
  Schedule Plan = Grid.schedule({Mode::Auto}, 64);
  EXPECT_EQ(Plan.Progress, Schedule::Stealing);
  EXPECT_EQ(Plan.threads(), 64U);
  EXPECT_GE(Grid.bands(), 8U * 64);
  EXPECT_TRUE(Plan.Waits.empty());
}

TEST(TileGrid, CutsCursorsByWork) {
  std::vector<uint64_t> Work = {60, 10, 10, 10, 10, 10, 5, 5};
  TileGrid Grid({800, 1, 1000}, Work, 2);
  ASSERT_EQ(Grid.tiles().size(), 2U);
  EXPECT_EQ(Grid.tiles()[0].end, 100U);
  EXPECT_EQ(Grid.tiles()[1].begin, 100U);
  EXPECT_EQ(Grid.tiles()[1].end, 800U);
}
