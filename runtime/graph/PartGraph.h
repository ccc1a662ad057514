//===- PartGraph.h - Dependences within iterations --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_GRAPH_PARTGRAPH_H
#define SPWAVE_RUNTIME_GRAPH_PARTGRAPH_H

#include "runtime/graph/Graph.h"
#include <optional>

namespace spwave::rt {

/// A *part* is some consecutive steps of one iteration. Parts are numbered in
/// serial order, but each iteration's are preceded by a number that stands for
/// its end. Number zero is not used.
struct PartGraph {
  struct Part {
    uint32_t Iteration;
    uint32_t FirstStep; ///< Counted from one. The first part has zero.
    uint32_t Work;      ///< In a unit that only compares parts.
    uint32_t FirstLink;
  };

  /// The earlier parts and ends that \p Number needs. It may repeat some.
  std::span<const uint32_t> linksOf(uint32_t Number) const {
    return {Links.data() + Parts[Number].FirstLink,
            Links.data() + Parts[Number + 1].FirstLink};
  }
  size_t bytes() const {
    return Parts.size() * sizeof(Part) +
           (Ends.size() + Links.size()) * sizeof(uint32_t) +
           (Overwrites ? Overwrites->bytes() : 0);
  }

  /// Both have one more entry, as if another iteration followed.
  std::vector<Part> Parts;
  std::vector<uint32_t> Ends; ///< For each iteration, the number of its end.
  std::vector<uint32_t> Links;
  /// The anti dependences, if there are any. They are between whole iterations.
  std::optional<Graph> Overwrites;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_GRAPH_PARTGRAPH_H
