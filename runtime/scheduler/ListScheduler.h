//===- ListScheduler.h - Greedy growth of tasks ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A list scheduler that simulates the loop. The thread that is free first
/// grows its next task, which consists of independent *strands*. For each, it
/// takes the lowest run that it could start without waiting, again and again,
/// up to a quota of work. Runs that depend only on the strand itself qualify,
/// so a strand follows the serial order for as long as it can, and strands fall
/// into a pipeline where the graph has one.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_LISTSCHEDULER_H
#define SPWAVE_RUNTIME_SCHEDULER_LISTSCHEDULER_H

#include "runtime/graph/ChunkGraph.h"

namespace spwave::rt {

/// Tasks are numbered so that each depends only on lower ones.
struct TaskPartition {
  struct Task {
    unsigned Thread;
    uint32_t FirstStrand, EndStrand;
  };

  /// In an order in which they can run.
  std::span<const uint32_t> runsOfStrand(uint32_t Strand) const {
    return {Runs.data() + Strands[Strand], Runs.data() + Strands[Strand + 1]};
  }
  std::span<const uint32_t> runsOfTask(uint32_t Index) const {
    return {Runs.data() + Strands[Tasks[Index].FirstStrand],
            Runs.data() + Strands[Tasks[Index].EndStrand]};
  }

  std::vector<Task> Tasks;
  std::vector<uint32_t> Strands = {0}; ///< Their bounds, as positions in Runs.
  std::vector<uint32_t> Runs;
  std::vector<uint32_t> TaskOf; ///< For each run.
  uint64_t Makespan = 0;        ///< The simulated duration, in units of work.
};

struct TaskShape {
  TaskShape scaled(double Factor) const {
    return {Strands, static_cast<uint64_t>(Factor * static_cast<double>(Quota)),
            Homes};
  }

  unsigned Strands;
  uint64_t Quota; ///< For each strand.
  /// Each thread prefers the runs in its own share of the iterations. Where the
  /// graph is wide, fewer cache lines then move between threads.
  bool Homes;
};

TaskPartition growTasks(const RunGraph &Runs, unsigned Threads,
                        TaskShape Shape);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_LISTSCHEDULER_H
