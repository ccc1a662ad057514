//===- ScheduleProfile.h - Graphs and schedules in the report -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_SCHEDULEPROFILE_H
#define SPWAVE_RUNTIME_STATS_SCHEDULEPROFILE_H

#include "runtime/graph/Graph.h"
#include "runtime/scheduler/Schedule.h"
#include <array>

namespace spwave::rt {

/// No picture has more parts from left to right.
constexpr uint32_t PictureSlots = 256;

struct Wavefronts {
  uint32_t Count = 0;
  /// The mean iterations in a level set, for equal groups of consecutive ones.
  std::vector<double> Widths = {};
};

Wavefronts findWavefronts(const Graph &G);

/// When each thread starts and stops working.
using Timeline = std::vector<std::vector<std::array<uint32_t, 2>>>;

/// Runs \p Plan on a clock that ticks once for each iteration. Within a slot of
/// the picture, a thread's work is moved ahead of its waiting.
Timeline simulate(const Schedule &Plan);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_SCHEDULEPROFILE_H
