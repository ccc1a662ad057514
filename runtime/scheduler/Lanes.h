//===- Lanes.h - Ordering iterations for lanes ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A tape can be read in any order at the same speed, so a task is free to put
/// similar iterations side by side. They can then run in lanes, and the
/// processor predicts where their inner loops end.
///
/// A task is cut into *windows*, and each is sorted by its own level sets and
/// then by work. The arrays that stay in place are still used one window after
/// the other.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SCHEDULER_LANES_H
#define SPWAVE_RUNTIME_SCHEDULER_LANES_H

#include "runtime/graph/Graph.h"
#include "runtime/scheduler/Schedule.h"

namespace spwave::rt {

/// The most iterations that a tape can number.
constexpr uint32_t MaxPackedTrips = uint32_t{1} << SPWAVE_FORM_SHIFT;

struct LaneSchedule {
  /// Marks each iteration that starts a run of SPWAVE_LANES independent ones.
  static constexpr uint32_t Leader = uint32_t{SPWAVE_IN_LANES}
                                     << SPWAVE_FORM_SHIFT;

  /// The numbers in its order have those marks.
  Schedule Plan;
  std::vector<uint64_t> WorkByThread;
  uint32_t Grouped = 0; ///< The iterations that could be in groups.
};

/// Reorders each task of \p Plan.
LaneSchedule orderForLanes(Schedule Plan, const Graph &G);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SCHEDULER_LANES_H
