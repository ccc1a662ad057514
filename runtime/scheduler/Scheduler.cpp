//===- Scheduler.cpp - Chooses and builds schedules -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/Scheduler.h"
#include <cmath>
#include <numeric>
#include <utility>

using namespace spwave::rt;

/// Chunks need not be shorter than the first. Tasks longer than the second gain
/// nothing, unless signals are slow.
static constexpr uint64_t MinQuota = 512, MaxQuota = 65536;
/// Tasks are not made smaller once threads are busy this much of the time.
static constexpr double GoodEfficiency = 0.92;

static uint64_t quotaFor(double Wavefront, unsigned Chains,
                         uint64_t Least = MinQuota) {
  return std::max(std::min(static_cast<uint64_t>(Wavefront / Chains), MaxQuota),
                  Least);
}

/// The work that a typical iteration's longest edge spans, from a sample. On a
/// grid it is a line or a plane, and about as much as can be under way at once.
static double bandWork(const Graph &G) {
  constexpr size_t Samples = 8;
  std::vector<double> Bands;
  for (size_t Sample = 0; Sample < Samples; ++Sample) {
    size_t Taken = 0;
    G.forEachStretch(G.numBlocks() * Sample / Samples, [&](const Stretch &S) {
      if (++Taken > Graph::BlockSize / Samples)
        return;
      int32_t Longest = 0;
      S.forEachEdge([&](int32_t Low, int32_t High) {
        Longest = std::max({Longest, -Low, High});
      });
      Bands.push_back(Longest ? Longest * (S.Work + 1.0) : HUGE_VAL);
    });
  }
  auto Median = Bands.begin() + std::ssize(Bands) / 2;
  std::ranges::nth_element(Bands, Median);
  return std::min<double>(*Median, UINT32_MAX);
}

ChunkGraph spwave::rt::cutChunks(const Graph &G, unsigned Threads) {
  // Short chunks cost little, and leave room for chains and for smaller tasks.
  unsigned Chains = 6 * Threads;
  ChunkGraph Chunks(G, quotaFor(bandWork(G), Chains));

  // A few long edges say nothing of a wavefront, and then the graph knows best.
  uint64_t Quota = quotaFor(Chunks.wavefrontWork(), 2 * Threads), Excess = 0;
  for (uint32_t Chunk = 0; Chunk < Chunks.size(); ++Chunk)
    if (Chunks.work(Chunk) > Quota &&
        Chunks.end(Chunk) - Chunks.begin(Chunk) > 1)
      Excess += Chunks.work(Chunk);
  if (Excess > Chunks.totalWork() / 4)
    return {G, static_cast<uint32_t>(quotaFor(Chunks.wavefrontWork(), Chains))};
  return Chunks;
}

double spwave::rt::speedUp(const ChunkGraph &Chunks,
                           const TaskPartition &Tasks) {
  return static_cast<double>(Chunks.totalWork()) /
         static_cast<double>(Tasks.Makespan);
}

TaskPartition spwave::rt::partition(const ChunkGraph &Chunks, Recipe How) {
  unsigned Threads = How.Threads;
  TaskShape Shape = {
      How.Chains,
      quotaFor(Chunks.wavefrontWork(), Threads * How.Chains, How.Latency),
      How.Homes, How.Latency};
  TaskPartition Best = growTasks(Chunks, Threads, Shape);
  // Halving is worth a try only while tasks take longer than signals do.
  while (Shape.Quota >= 4 * How.Latency &&
         speedUp(Chunks, Best) < GoodEfficiency * Threads) {
    TaskPartition Finer = growTasks(Chunks, Threads, Shape.scaled(0.5));
    if (Finer.Makespan >= Best.Makespan)
      break;
    Best = std::move(Finer);
    Shape = Shape.scaled(0.5);
  }
  if (How.Grain == 1)
    return Best;
  return growTasks(Chunks, Threads, Shape.scaled(How.Grain));
}

Schedule spwave::rt::scheduleSerially(uint32_t Iterations) {
  Schedule Result(Iterations, 1);
  std::iota(Result.Order.get(), Result.Order.get() + Iterations, 0);
  Result.TasksByThread[0].push_back({0, Iterations, 0, 0, 0});
  return Result;
}

Schedule spwave::rt::buildSchedule(const Graph &G, ScheduleSetting Setting,
                                   unsigned Threads) {
  if (Setting.Kind == Mode::LevelSet)
    return scheduleLevelSets(G, Threads);
  if (Setting.Kind == Mode::Scramble)
    return scheduleScrambled(G, Setting.Seed);
  ChunkGraph Chunks = cutChunks(G, Threads);
  return schedulePointToPoint(
      Chunks, partition(Chunks, {Threads, /*Chains=*/Threads == 1 ? 2U : 1U}));
}
