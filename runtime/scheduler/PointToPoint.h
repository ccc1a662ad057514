//===- PointToPoint.h - Schedules with point-to-point waits ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_POINTTOPOINT_H
#define SPWAVE_RUNTIME_SCHEDULER_POINTTOPOINT_H

#include "runtime/scheduler/ListScheduler.h"
#include "runtime/scheduler/Schedule.h"

namespace spwave::rt {

/// Turns a partition into a schedule with one progress counter for each thread.
/// A wait that follows from earlier ones is left out. The chains of a task
/// take turns, so that the processor has other work while an iteration waits
/// for the result of the one before.
Schedule schedulePointToPoint(const ChunkGraph &Chunks,
                              const TaskPartition &Partition);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_POINTTOPOINT_H
