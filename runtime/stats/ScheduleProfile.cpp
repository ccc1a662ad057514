//===- ScheduleProfile.cpp - Graphs and schedules in the report -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/stats/ScheduleProfile.h"
#include <algorithm>
#include <span>
#include <utility>

using namespace spwave::rt;

Wavefronts spwave::rt::findWavefronts(const Graph &G) {
  std::vector<uint32_t> Levels = G.levels();
  uint32_t Count = std::ranges::max(Levels) + 1;
  uint64_t Groups = std::min(Count, PictureSlots);
  std::vector<double> Widths(Groups), Members(Groups);
  for (uint32_t Level : Levels)
    ++Widths[Level * Groups / Count];
  for (uint32_t Level = 0; Level < Count; ++Level)
    ++Members[Level * Groups / Count];
  std::ranges::transform(Widths, Members, Widths.begin(), std::divides());
  return {Count, std::move(Widths)};
}

/// Has an interval for each task.
static Timeline runTasks(const Schedule &Plan) {
  Timeline Tasks(Plan.threads());
  // For each counter, when it reached each of its values.
  std::vector<std::vector<uint32_t>> Reached(Plan.threads(), {0});
  auto RunNext = [&](unsigned Thread) {
    if (Tasks[Thread].size() == Plan.TasksByThread[Thread].size())
      return false;
    const Schedule::Task &T = Plan.TasksByThread[Thread][Tasks[Thread].size()];
    uint32_t Start = Tasks[Thread].empty() ? 0 : Tasks[Thread].back()[1];
    for (Schedule::Wait W :
         std::span(Plan.Waits).subspan(T.WaitBegin, T.WaitEnd - T.WaitBegin)) {
      if (W.Value >= Reached[W.Counter].size())
        return false;
      Start = std::max(Start, Reached[W.Counter][W.Value]);
    }
    uint32_t End = Start + (T.End - T.Begin);
    Tasks[Thread].push_back({Start, End});
    Reached[T.Counter].push_back(std::max(Reached[T.Counter].back(), End));
    return true;
  };
  for (bool Moved = true; std::exchange(Moved, false);)
    for (unsigned Thread = 0; Thread < Plan.threads(); ++Thread)
      while (RunNext(Thread))
        Moved = true;
  // All threads share a pipeline, after the last task.
  uint32_t Start = 0, Share = Plan.Tail.size() / Plan.threads();
  for (const auto &Own : Tasks)
    Start = std::max(Start, Own.empty() ? 0 : Own.back()[1]);
  if (Share)
    for (auto &Own : Tasks)
      Own.push_back({Start, Start + Share});
  return Tasks;
}

Timeline spwave::rt::simulate(const Schedule &Plan) {
  Timeline Threads = runTasks(Plan);
  uint32_t Width = 1;
  for (const auto &Tasks : Threads)
    if (!Tasks.empty())
      Width = std::max(Width, Tasks.back()[1] / PictureSlots + 1);
  for (auto &Intervals : Threads) {
    std::array<uint32_t, PictureSlots> Busy = {};
    for (auto [Start, End] : std::exchange(Intervals, {}))
      for (uint32_t Step = 0; Start < End; Start += Step) {
        Step = std::min(End - Start, Width - Start % Width);
        Busy[Start / Width] += Step;
      }
    for (uint32_t Slot = 0; Slot < PictureSlots; ++Slot) {
      if (!Intervals.empty() && Intervals.back()[1] == Slot * Width)
        Intervals.back()[1] += Busy[Slot];
      else if (Busy[Slot])
        Intervals.push_back({Slot * Width, Slot * Width + Busy[Slot]});
    }
  }
  return Threads;
}
