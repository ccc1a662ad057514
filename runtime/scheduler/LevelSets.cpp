//===- LevelSets.cpp - The schedule of Venkat et al. ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/Scheduler.h"
#include <numeric>

using namespace spwave::rt;

Schedule spwave::rt::scheduleLevelSets(const Graph &G, unsigned Threads) {
  std::vector<uint32_t> Level = G.levels();
  Schedule Result(G.size(), Threads);
  Result.Progress = Schedule::SharedCounter;
  Result.Levels = std::ranges::max(Level) + 1;

  std::vector<uint32_t> Cursor(Result.Levels + 1);
  for (uint32_t L : Level)
    ++Cursor[L + 1];
  std::partial_sum(Cursor.begin(), Cursor.end(), Cursor.begin());

  uint32_t TasksSoFar = 0;
  for (uint32_t L = 0; L < Result.Levels; ++L) {
    Result.Waits.push_back({0, TasksSoFar});
    uint64_t Width = Cursor[L + 1] - Cursor[L];
    uint64_t Shares = std::min<uint64_t>(Threads, Width);
    auto Boundary = [&](uint64_t Share) -> uint32_t {
      return Cursor[L] + Width * Share / Shares;
    };
    for (unsigned T = 0; T < Shares; ++T, ++TasksSoFar)
      Result.TasksByThread[T].push_back(
          {Boundary(T), Boundary(T + 1), L, L + 1, /*Counter=*/0});
  }
  for (uint32_t I = 0; I < G.size(); ++I)
    Result.Order[Cursor[Level[I]]++] = I;
  return Result;
}
