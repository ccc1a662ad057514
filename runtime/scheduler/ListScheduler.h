//===- ListScheduler.h - Greedy growth of tasks ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A list scheduler that simulates the loop. The thread that is free first
/// grows its next task, which consists of independent *chains*, to be
/// interleaved. For each, it takes the lowest chunk that it could start without
/// waiting, again and again, up to a quota of work. Chunks that depend only on
/// the chain itself qualify, so a chain follows the serial order for as long as
/// it can, and chains fall into a pipeline where the graph has one.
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
    uint32_t FirstChain, EndChain;
  };

  /// In an order in which they can run.
  std::span<const uint32_t> chunksOfChain(uint32_t Chain) const {
    return {Chunks.data() + Chains[Chain], Chunks.data() + Chains[Chain + 1]};
  }
  std::span<const uint32_t> chunksOfTask(uint32_t Index) const {
    return {Chunks.data() + Chains[Tasks[Index].FirstChain],
            Chunks.data() + Chains[Tasks[Index].EndChain]};
  }

  std::vector<Task> Tasks;
  std::vector<uint32_t> Chains = {0}; ///< Their bounds, as positions in Chunks.
  std::vector<uint32_t> Chunks;
  std::vector<uint32_t> TaskOf; ///< For each chunk.
  uint64_t Makespan = 0;        ///< The simulated duration, in units of work.
};

/// For the forced schedules, which are the same on every machine.
constexpr uint64_t NominalLatency = 600;

struct TaskShape {
  TaskShape scaled(double Factor) const {
    return {Chains, static_cast<uint64_t>(Factor * static_cast<double>(Quota)),
            Homes, Latency};
  }
  /// A task starts by reading counters that other threads have written.
  uint64_t taskOverhead() const { return Latency / 3; }

  unsigned Chains;
  uint64_t Quota; ///< For each chain.
  /// Each thread prefers the chunks in its own share of the iterations. Where
  /// the graph is wide, fewer cache lines then move between threads.
  bool Homes;
  /// How long it takes other threads to see that a task has ended and to fetch
  /// its results, in units of work.
  uint64_t Latency = NominalLatency;
};

TaskPartition growTasks(const ChunkGraph &Chunks, unsigned Threads,
                        TaskShape Shape);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_LISTSCHEDULER_H
