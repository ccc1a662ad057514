//===- Scramble.h - A schedule that exposes missed dependences ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_SCRAMBLE_H
#define SPWAVE_RUNTIME_SCHEDULER_SCRAMBLE_H

#include "runtime/graph/Graph.h"
#include "runtime/scheduler/Schedule.h"

namespace spwave::rt {

/// One thread runs single iterations in a random legal order that favours late
/// ones, so that a missed dependence shows on every run and needs no race.
Schedule scheduleScrambled(const Graph &G, uint64_t Seed);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_SCRAMBLE_H
