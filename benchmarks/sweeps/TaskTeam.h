//===- TaskTeam.h - Running a LevelPlan in OpenMP ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_SWEEPS_TASKTEAM_H
#define SPWAVE_BENCHMARKS_SWEEPS_TASKTEAM_H

#include "benchmarks/sweeps/LevelPlan.h"

#include <atomic>
#include <omp.h>
#include <thread>

namespace spwave::bench {

class TaskTeam {
public:
  int size() const { return static_cast<int>(Done.size()); }

  /// Calls each thread's own copy of \p Run with its number and each of its
  /// tasks.
  template <typename Callable>
  void run(const std::vector<LevelPlan::Queue> &Queues, Callable Run) {
    for (Counter &C : Done)
      C.Tasks.store(0, std::memory_order_relaxed);
#pragma omp parallel num_threads(Done.size()) firstprivate(Run)
    {
      int Thread = omp_get_thread_num(), NextWait = 0, Count = 0;
      for (LevelPlan::Task T : Queues[Thread].Tasks) {
        while (NextWait < T.WaitsEnd)
          await(Queues[Thread].Waits[NextWait++]);
        Run(Thread, T);
        Done[Thread].Tasks.store(++Count, std::memory_order_release);
      }
    }
  }

private:
  struct alignas(128) Counter {
    std::atomic<int> Tasks;
  };

  static int grantedThreads() {
    // Each queue needs its thread.
    omp_set_dynamic(0);
    int Threads = 1;
#pragma omp parallel
#pragma omp single
    Threads = omp_get_num_threads();
    return Threads;
  }

  void await(LevelPlan::Wait W) const {
    constexpr unsigned SpinsBeforeYielding = 1 << 14;
    for (unsigned Spins = 0;
         Done[W.Thread].Tasks.load(std::memory_order_acquire) < W.Count;)
      if (++Spins > SpinsBeforeYielding)
        std::this_thread::yield();
  }

  std::vector<Counter> Done = std::vector<Counter>(grantedThreads());
};

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_SWEEPS_TASKTEAM_H
