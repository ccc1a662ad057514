//===- Reach.h - Where blocks of iterations write ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_GRAPH_REACH_H
#define SPWAVE_RUNTIME_GRAPH_REACH_H

#include "runtime/support/RangeSet.h"

namespace spwave::rt {

/// Takes the place of a graph for a loop that is SPWAVE_ONLY_UPDATES.
struct Reach {
  /// The hull of what a block of a Graph writes in an array. It may be empty.
  Range &hull(size_t Block, size_t Array) {
    return Hulls[Block * Arrays.size() + Array];
  }
  Range hull(size_t Block, size_t Array) const {
    return Hulls[Block * Arrays.size() + Array];
  }

  uint32_t Iterations = 0;
  std::vector<uint32_t> Arrays = {}; ///< Those that are written.
  std::vector<Range> Hulls = {};
  std::vector<uint64_t> Work = {}; ///< Of each block.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_GRAPH_REACH_H
