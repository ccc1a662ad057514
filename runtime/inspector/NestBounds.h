//===- NestBounds.h - The extents of an affine nest -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_NESTBOUNDS_H
#define SPWAVE_RUNTIME_INSPECTOR_NESTBOUNDS_H

#include "runtime/inspector/DirectInspector.h"

namespace spwave::rt {

struct NestBounds {
  /// For each access. Those that are SPWAVE_BY_ROW have a pitch instead.
  std::vector<RangeList> Touched;
  std::vector<int64_t> Pitches = {};
  uint64_t Steps = 0, LogBytes = 0; ///< See spwave_nest_shape.
};

/// Calls spwave_tiling::bound, and follows tables of row pointers. Throws
/// GiveUp if the subscripts are not as assumed, or if written rows overlap.
NestBounds boundNest(const Call &C);

/// For a tiled loop that is not an affine nest, and is to run on \p Threads.
/// Throws GiveUp.
Extents findExtents(const Call &C, unsigned Threads);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_NESTBOUNDS_H
