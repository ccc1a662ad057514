//===- LevelSets.h - The schedule of Venkat et al. ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_LEVELSETS_H
#define SPWAVE_RUNTIME_SCHEDULER_LEVELSETS_H

#include "runtime/graph/Graph.h"
#include "runtime/scheduler/Schedule.h"

namespace spwave::rt {

/// Shares each level set of single iterations among the threads, with a barrier
/// between levels (Venkat et al., section II-D).
Schedule scheduleLevelSets(const Graph &G, unsigned Threads);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_LEVELSETS_H
