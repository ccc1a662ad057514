//===- Levels.h - The order of a call on a device -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A launch costs several microseconds, and a barrier within a block of threads
/// far less. So each wide level has a launch of its own, while one block runs
/// any number of narrow ones in a row.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_OFFLOAD_LEVELS_H
#define SPWAVE_RUNTIME_OFFLOAD_LEVELS_H

#include "runtime/graph/Graph.h"
#include "runtime/kernels.h"
#include <span>

namespace spwave::rt {

/// Levels [First, End), which take one launch of so many blocks.
struct Launch {
  uint64_t First, End;
  uint32_t Blocks;
};

struct DeviceSchedule {
  /// Runs all items at once, by an entry that follows the real levels.
  Launch whole() const;
  uint64_t numLevels() const { return Levels.size() - 1; }
  size_t bytes() const {
    return std::span(Levels).size_bytes() + std::span(Launches).size_bytes() +
           std::span(Order).size_bytes();
  }

  std::vector<spwave_level> Levels = {};
  std::vector<Launch> Launches = {};
  uint64_t Items = 0;
  uint64_t Steps = 0;               ///< See spwave_launch.
  std::vector<uint32_t> Order = {}; ///< The same.
};

/// The level sets of all iterations of \p G but the last.
DeviceSchedule scheduleForDevice(const Graph &G);

/// For a tiled loop with at most \p Steps in a row. Throws GiveUp if it is too
/// large.
DeviceSchedule scheduleForDevice(const spwave_kernels &Kernels, uint64_t Rows,
                                 uint64_t Steps);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_OFFLOAD_LEVELS_H
