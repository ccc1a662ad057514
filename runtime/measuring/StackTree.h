//===- StackTree.h - The time spent in each stack of sites ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_MEASURING_STACKTREE_H
#define SPWAVE_RUNTIME_MEASURING_STACKTREE_H

#include "runtime/support/Clock.h"
#include <cstdint>
#include <vector>

namespace spwave::rt {

/// A calling-context tree in a table of fixed size, so that the sampler need
/// not allocate.
class StackTree {
public:
  static constexpr uint32_t Root = UINT32_MAX;

  struct Node {
    uint32_t Parent = Root, Site = Root;
    /// The site was entered and left too often for threads to serve it.
    bool IsBrief = false;
    Nanoseconds Time = 0; ///< Not counting that of its children.
  };

  /// Returns \p Parent if the table is full.
  uint32_t childOf(uint32_t Parent, uint32_t Site, bool IsBrief) {
    uint64_t Key = (uint64_t{Parent} << 32 | Site) * 2 + IsBrief;
    for (uint32_t At = Key * 0x9E3779B97F4A7C15 >> (64 - Bits);;
         At = (At + 1) % Nodes.size()) {
      Node &N = Nodes[At];
      if (N.Site == Root) {
        if (Count == Nodes.size() / 2)
          return Parent;
        ++Count;
        N = {Parent, Site, IsBrief};
      }
      if (N.Parent == Parent && N.Site == Site && N.IsBrief == IsBrief)
        return At;
    }
  }

  void addTime(uint32_t At, Nanoseconds Time) {
    if (At != Root)
      Nodes[At].Time += Time;
  }

  /// Those that are not in use have no time.
  const std::vector<Node> &nodes() const { return Nodes; }

private:
  static constexpr unsigned Bits = 15;

  std::vector<Node> Nodes = std::vector<Node>(size_t{1} << Bits);
  size_t Count = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_MEASURING_STACKTREE_H
