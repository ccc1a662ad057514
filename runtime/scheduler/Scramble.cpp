//===- Scramble.cpp - A schedule that exposes missed dependences ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/Scheduler.h"
#include <queue>
#include <random>

using namespace spwave::rt;

Schedule spwave::rt::scheduleScrambled(const Graph &G, uint64_t Seed) {
  ChunkGraph Singles(G, /*MaxWork=*/0);
  std::vector<uint32_t> Unmet = Singles.numPredecessors();
  std::mt19937_64 Random(Seed);
  std::priority_queue<std::pair<uint64_t, uint32_t>> Ready;
  auto Release = [&](uint32_t I) {
    // Mostly the latest first, with one in four at a random place in the queue.
    uint64_t Dice = Random();
    Ready.emplace(Dice % 4 ? I : Dice / 4 % G.size(), I);
  };
  for (uint32_t I = 0; I < G.size(); ++I)
    if (!Unmet[I])
      Release(I);

  Schedule Result(G.size(), 1);
  for (uint32_t Position = 0; !Ready.empty(); ++Position) {
    uint32_t I = Ready.top().second;
    Ready.pop();
    Result.Order[Position] = I;
    for (uint32_t Next : Singles.successors(I))
      if (--Unmet[Next] == 0)
        Release(Next);
  }
  Result.TasksByThread[0].push_back({0, G.size(), 0, 0, 0});
  return Result;
}
