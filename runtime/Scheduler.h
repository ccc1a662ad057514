//===- Scheduler.h - The schedules that each mode uses --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_H
#define SPWAVE_RUNTIME_SCHEDULER_H

#include "runtime/Graph.h"
#include "runtime/Schedule.h"
#include "runtime/Settings.h"

namespace spwave::rt {

/// Returns one schedule for a forced mode. For Mode::Auto, returns those that
/// are worth timing, most promising first, which may be none.
std::vector<Schedule> buildSchedules(const Graph &G, ScheduleSetting Setting,
                                     unsigned Threads);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_H
