//===- Scheduler.h - Chooses and builds schedules -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_SCHEDULER_H
#define SPWAVE_RUNTIME_SCHEDULER_SCHEDULER_H

#include "runtime/graph/ChunkGraph.h"
#include "runtime/scheduler/ListScheduler.h"
#include "runtime/scheduler/Schedule.h"
#include "runtime/settings/Settings.h"

namespace spwave::rt {

/// Shares each level set of single iterations among the threads, with a barrier
/// between levels (Venkat et al., section II-D).
Schedule scheduleLevelSets(const Graph &G, unsigned Threads);

/// One task of all iterations, in their own order.
Schedule scheduleSerially(uint32_t Iterations);

/// One thread runs single iterations in a random legal order that favours late
/// ones, so that a missed dependence shows on every run and needs no race.
Schedule scheduleScrambled(const Graph &G, uint64_t Seed);

/// Turns a partition into a schedule with one progress counter for each thread.
/// A wait that follows from earlier ones is left out. The chains of a task
/// take turns, so that the processor has other work while an iteration waits
/// for the result of the one before.
Schedule schedulePointToPoint(const ChunkGraph &Chunks,
                              const TaskPartition &Partition);

/// Builds the schedule of a forced mode.
Schedule buildSchedule(const Graph &G, ScheduleSetting Setting,
                       unsigned Threads);

/// Cuts \p G into chunks that are short enough to keep \p Threads busy.
ChunkGraph cutChunks(const Graph &G, unsigned Threads);

/// What sets one point-to-point schedule of a graph apart from another.
struct Recipe {
  unsigned Threads;
  unsigned Chains = 1;
  bool Homes = false; ///< See TaskShape.
  double Grain = 1;   ///< Scales the size of tasks.
  uint64_t Latency = NominalLatency;
  bool IsPacked = false;

  bool operator==(const Recipe &) const = default;
};

/// By the simulation.
double speedUp(const ChunkGraph &Chunks, const TaskPartition &Tasks);

/// Finds a size of tasks at which the threads seldom wait.
TaskPartition partition(const ChunkGraph &Chunks, Recipe How);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_SCHEDULER_H
