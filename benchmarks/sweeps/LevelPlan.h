//===- LevelPlan.h - Level sets with point-to-point waits -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The inspector of the hand-written baseline. Rows are sorted by level, and
/// each level is shared among the threads by its nonzeros. A task waits only
/// for the tasks of other threads that it depends on, and not for those that
/// its thread has waited for already. Levels respect an entry and its mirror
/// image alike, so one order serves both sweeps.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_SWEEPS_LEVELPLAN_H
#define SPWAVE_BENCHMARKS_SWEEPS_LEVELPLAN_H

#include "benchmarks/sweeps/Problem.h"

namespace spwave::bench {

struct LevelPlan {
  LevelPlan(const Problem &P, int Threads);

  /// Until \p Thread has done \p Count tasks.
  struct Wait {
    int Thread, Count;
  };

  struct Task {
    int Begin, End; ///< Positions in Order.
    int WaitsEnd;   ///< Its waits follow those of the task before.
  };

  /// What one thread does in one sweep.
  struct Queue {
    std::vector<Task> Tasks;
    std::vector<Wait> Waits;
  };

  size_t bytes() const;

  std::vector<int> Order; ///< The original row at each position.
  std::vector<Queue> Forward, Backward;
};

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_SWEEPS_LEVELPLAN_H
