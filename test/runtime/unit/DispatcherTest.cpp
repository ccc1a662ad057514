//===- DispatcherTest.cpp - Any team runs any schedule --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/executor/Dispatcher.h"
#include "runtime/scheduler/TileGrid.h"
#include <gtest/gtest.h>
#include <numeric>

using namespace spwave::rt;

TEST(Dispatcher, RunsEachTileOnceAndFoldsInOrderOnAnyTeam) {
  for (uint32_t Pipelined : {0, 1})
    for (unsigned Team : {1, 2, 3, 9}) {
      spwave_tiling Info = {};
      Info.pipelined = Pipelined;
      Info.row_lanes = Info.column_lanes = 1;
      TileGrid Grid(Info, {300, 300, 90'000, /*RecordBytes=*/8},
                    Mode::PointToPoint, 5);
      Schedule Plan = Grid.schedule({Mode::PointToPoint}, 5);
      std::vector<std::atomic<int>> Runs(Grid.tiles().size());
      std::vector<uint32_t> Folded, Bands(Grid.bands());
      auto Fold = [&](uint32_t Band) {
        EXPECT_EQ(Runs[(Band + 1) * Plan.BandSize - 1], 1);
        Folded.push_back(Band);
      };
      Dispatcher Tasks(Plan, Pace());
      Tasks.run(
          [&](unsigned Thread) {
            while (const spwave_task *Task = Tasks.nextTask(Thread, Fold))
              for (uint32_t Tile : std::span(Task->begin, Task->end)) {
                EXPECT_TRUE(!Pipelined || Tile < Plan.BandSize ||
                            Runs[Tile - Plan.BandSize]);
                ++Runs[Tile];
              }
          },
          Team, Sequel::Program);
      std::iota(Bands.begin(), Bands.end(), 0);
      EXPECT_EQ(Folded, Bands);
      EXPECT_EQ(std::count(Runs.begin(), Runs.end(), 1), std::ssize(Runs));
    }
}
