//===- TaskGrowth.h - Grouping runs into tasks for threads ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A list scheduler that simulates the loop. The thread that is free first
/// grows its next task: it takes the lowest run that it could start without
/// waiting, again and again, up to a quota of work. Runs that depend only on
/// the task itself qualify, so a thread follows the serial order for as long as
/// it can, and threads fall into a pipeline where the graph has one.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TASKGROWTH_H
#define SPWAVE_RUNTIME_TASKGROWTH_H

#include "runtime/RunGraph.h"

namespace spwave::rt {

/// Tasks are numbered so that each depends only on lower ones.
struct TaskPartition {
  struct Task {
    unsigned Thread;
    uint32_t Begin, End; ///< Positions in Runs.
  };

  std::span<const uint32_t> runs(uint32_t Index) const {
    return {Runs.data() + Tasks[Index].Begin, Runs.data() + Tasks[Index].End};
  }

  std::vector<Task> Tasks;
  std::vector<uint32_t> Runs;   ///< Task by task, ascending within each.
  std::vector<uint32_t> TaskOf; ///< For each run.
  uint64_t Makespan = 0;        ///< The simulated duration, in units of work.
};

TaskPartition growTasks(const RunGraph &Runs, unsigned Threads, uint64_t Quota);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TASKGROWTH_H
