//===- Levels.cpp - The order of a call on a device -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/offload/Levels.h"
#include "runtime/device/Device.h"
#include "runtime/scheduler/Scheduler.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include <utility>

using namespace spwave::rt;

/// A block takes about as long over so many items as a launch does.
static constexpr uint64_t NarrowLevel = uint64_t{2} * Device::BlockThreads;
/// Rows are sorted only among so many, to keep their vectors in the cache.
static constexpr uint64_t SortedRows = 4096;

static uint32_t blocksFor(uint64_t Items) {
  // The threads then take several items each.
  constexpr uint64_t MaxBlocks = uint64_t{1} << 20;
  return std::clamp<uint64_t>(
      (Items + Device::BlockThreads - 1) / Device::BlockThreads, 1, MaxBlocks);
}

Launch DeviceSchedule::whole() const {
  return {numLevels(), numLevels() + 1, blocksFor(Items)};
}

static void groupLevels(DeviceSchedule &S) {
  bool FollowsNarrow = false;
  for (uint64_t Level = 0; Level < S.Levels.size(); ++Level) {
    uint64_t Width = S.Levels[Level].count;
    bool IsNarrow = Width <= NarrowLevel;
    if (IsNarrow && FollowsNarrow)
      ++S.Launches.back().End;
    else
      S.Launches.push_back({Level, Level + 1, IsNarrow ? 1 : blocksFor(Width)});
    FollowsNarrow = IsNarrow;
    S.Items += Width;
  }
  S.Levels.push_back({0, S.Items});
}

/// A warp takes as long as its longest row, and as much of the tape for each.
static void sortByWork(DeviceSchedule &S, const Graph &G) {
  Graph::Index Rows(G);
  for (spwave_level Level : S.Levels)
    for (std::span Rest = std::span(S.Order).subspan(Level.first, Level.count);
         Rest.size() > SPWAVE_TAPE_PITCH;) {
      size_t Count = std::min(Rest.size(), SortedRows);
      std::ranges::sort(Rest.first(Count), {}, [&](uint32_t Row) {
        return std::pair(~Rows[Row].Work, Row);
      });
      Rest = Rest.subspan(Count);
    }
}

DeviceSchedule spwave::rt::scheduleForDevice(const Graph &G) {
  // One thread gets a task for each level.
  Schedule Sets = scheduleLevelSets(G, /*Threads=*/1);
  Sets.dropLastIteration();
  DeviceSchedule S;
  S.Order.assign(Sets.Order.get(), Sets.Order.get() + Sets.Size);
  for (const Schedule::Task &Level : Sets.TasksByThread.front())
    if (Level.Begin < Level.End)
      S.Levels.push_back({Level.Begin, Level.End - Level.Begin});
  sortByWork(S, G);
  groupLevels(S);
  return S;
}

DeviceSchedule spwave::rt::scheduleForDevice(const spwave_kernels &Kernels,
                                             uint64_t Rows, uint64_t Steps) {
  DeviceSchedule S = {.Steps = Steps};
  if (Kernels.items != SPWAVE_ROWS && std::max(Rows, Steps) > MaxTrips)
    throw GiveUp(SerialReason::OverLimit);
  if (Kernels.items == SPWAVE_COLUMNS) {
    uint64_t Skew = Kernels.skew;
    S.Levels.resize(Steps + Skew * (Rows - 1));
    for (uint64_t Column = 0; Column < S.Levels.size(); ++Column) {
      uint64_t First = Column < Steps ? 0 : (Column - Steps) / Skew + 1;
      S.Levels[Column] = {First, std::min(Column / Skew + 1, Rows) - First};
    }
  } else {
    S.Levels = {{0, Kernels.items == SPWAVE_STEPS ? Rows * Steps : Rows}};
  }
  groupLevels(S);
  return S;
}
