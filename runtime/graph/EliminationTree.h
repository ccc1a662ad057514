//===- EliminationTree.h - Iterations that share no edge --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_GRAPH_ELIMINATIONTREE_H
#define SPWAVE_RUNTIME_GRAPH_ELIMINATIONTREE_H

#include "runtime/graph/Graph.h"

namespace spwave::rt {

/// An iteration's subtree is what is connected to it, among those up to it. So
/// every edge leads from an iteration to one of its ancestors (Liu, 1990).
struct EliminationTree {
  static constexpr uint32_t None = UINT32_MAX;

  /// Takes the first \p Size iterations of \p G.
  EliminationTree(const Graph &G, uint32_t Size);

  uint32_t size() const { return Parent.size(); }

  std::vector<uint32_t> Parent, FirstChild, NextSibling;
  std::vector<uint64_t> Work,
      Weight; ///< Of each iteration, and of its subtree.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_GRAPH_ELIMINATIONTREE_H
