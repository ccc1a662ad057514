//===- PointToPoint.h - Tasks that wait only for what they need -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_POINTTOPOINT_H
#define SPWAVE_RUNTIME_POINTTOPOINT_H

#include "runtime/Schedule.h"
#include "runtime/TaskGrowth.h"

namespace spwave::rt {

/// Turns a partition into a schedule with one progress counter for each thread.
/// A wait that follows from earlier ones is left out. Within a task, up to
/// \p Lanes independent chains of iterations take turns, so that the processor
/// has other work while one waits for its previous result.
Schedule schedulePointToPoint(const Graph &G, const RunGraph &Runs,
                              const TaskPartition &Partition, unsigned Lanes);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_POINTTOPOINT_H
