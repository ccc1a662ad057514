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
#include "runtime/support/Machine.h"
#include <optional>

namespace spwave::rt {

/// Shares each level set of single iterations among the threads, with a barrier
/// between levels (Venkat et al., section II-D).
Schedule scheduleLevelSets(const Graph &G, unsigned Threads);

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

  bool operator==(const Recipe &) const = default;
};

/// Finds a size of tasks at which the threads seldom wait.
TaskPartition partition(const ChunkGraph &Chunks, Recipe How);

/// Proposes the schedules that `auto` times. No recipe is best on all matrices
/// and processors, so each proposal changes one thing about the best so far.
class ScheduleSearch {
public:
  /// \p Serial is the time of the loop.
  ScheduleSearch(const Graph &G, const Machine &M, Nanoseconds Serial);

  /// Whether the proposals are meant for about such a machine.
  bool suits(const Machine &M) const;
  /// Makes them start afresh.
  void restart(const Machine &M, Nanoseconds Serial);
  unsigned cores() const { return Target.Threads; }
  bool isExhausted() const { return Exhausted; }

  /// The next schedule that may be faster than the serial loop, if any. The
  /// first counts as the best until a later one is accepted.
  std::optional<Schedule> propose();

  /// Notes that the latest proposal is the best so far.
  void accept();

  /// Frees the graph if it is large beside a schedule. It must then be restored
  /// before each proposal.
  void shrink();
  bool needsGraph() const { return !Chunks; }
  void restore(const Graph &G) { Chunks = cutChunks(G, Target.Threads); }

  size_t bytes() const { return Chunks ? Chunks->bytes() : 0; }

private:
  std::optional<Schedule> attempt(Recipe How);

  std::optional<ChunkGraph> Chunks;
  uint64_t TotalWork;
  Machine Target;
  unsigned Step = 0;
  bool Exhausted = false;
  Recipe Best = {}, Latest = {};
  uint64_t BestMakespan = 0, LatestMakespan = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_SCHEDULER_H
