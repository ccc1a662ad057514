//===- Assignment.h - What one call's executor is to do -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_EXECUTOR_ASSIGNMENT_H
#define SPWAVE_RUNTIME_EXECUTOR_ASSIGNMENT_H

#include "runtime/privatization/Histograms.h"
#include "runtime/scheduler/Schedule.h"
#include "runtime/validation/Footprint.h"
#include <memory>
#include <vector>

namespace spwave::rt {

/// A schedule that is known to be valid for a call.
struct Assignment {
  std::shared_ptr<const Footprint> Ranges = nullptr;
  std::shared_ptr<const Schedule> Plan = nullptr;
  /// For a tiled loop, what the numbers in the plan stand for.
  std::vector<spwave_tile> Tiles = {};
  uint32_t TilesPerBand = 1;
  std::unique_ptr<Histograms> Copies = nullptr;
  /// The addresses of the cursors that move, and of what they fill.
  RangeList Filled = {};
  spwave_executor_kind Executor = SPWAVE_IN_PLACE;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_EXECUTOR_ASSIGNMENT_H
