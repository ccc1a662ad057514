//===- Pipeline.h - Subtrees apart, and the rest overlapped -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The rows of a factorization form a tree, in which each needs only those
/// below it. Subtrees are independent, but the rows at the top form a chain and
/// have much of the work. Yet each of those needs the one before only at some
/// of its steps. So the subtrees are tasks, and the top is a
/// Schedule::Pipeline.
///
/// The tree is the elimination tree of the dependence graph, and so exists for
/// any loop.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_PIPELINE_H
#define SPWAVE_RUNTIME_SCHEDULER_PIPELINE_H

#include "runtime/graph/PartGraph.h"
#include "runtime/scheduler/Schedule.h"

namespace spwave::rt {

struct PipelinedSchedule {
  Schedule Plan;
  double SpeedUp; ///< By a simulation.
};

/// \p Latency is the time of a signal, in units of the graph's work.
PipelinedSchedule schedulePipeline(const Graph &G, const PartGraph &Parts,
                                   unsigned Threads, uint64_t Latency);

/// Puts every iteration and every one of its \p Parts into the pipeline.
Schedule scheduleFinestPipeline(const PartGraph &Parts, unsigned Threads);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_PIPELINE_H
