//===- Owners.h - Each thread updates its own elements ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// See analysis/plan/Updates.cpp. These schedules have no waits and lack the
/// last iteration. Their order has an iteration once for each thread that runs
/// it.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_OWNERS_H
#define SPWAVE_RUNTIME_SCHEDULER_OWNERS_H

#include "runtime/graph/Reach.h"
#include "runtime/scheduler/Schedule.h"

namespace spwave::rt {

/// Whether neighbouring iterations write so near each other that two owners
/// would seldom run the same ones.
bool suitsOwners(const Reach &Written);

/// For at most \p Threads, and fewer if they would mostly repeat each other's
/// work.
Schedule scheduleOwners(const Reach &Written, unsigned Threads);

/// Gives each of the \p Threads an equal range, whatever that costs.
Schedule scheduleEqualOwners(const Reach &Written, unsigned Threads);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_OWNERS_H
