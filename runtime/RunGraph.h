//===- RunGraph.h - Runs of consecutive iterations ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Scheduling runs in place of iterations keeps memory accesses sequential and
/// makes the graph small. A run ends where the chain of near dependences
/// breaks, such as at the end of a grid line, and long chains are cut at
/// distances measured from their start. Cuts at fixed multiples would join the
/// end of one chain to the start of the next, and so order the two.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_RUNGRAPH_H
#define SPWAVE_RUNTIME_RUNGRAPH_H

#include "runtime/Graph.h"

namespace spwave::rt {

class RunGraph {
public:
  /// No run but a single iteration has more than \p MaxWork.
  RunGraph(const Graph &G, uint32_t MaxWork);

  uint32_t size() const { return Work.size(); }
  uint32_t begin(uint32_t Run) const { return Begin[Run]; }
  uint32_t end(uint32_t Run) const { return Begin[Run + 1]; }
  uint32_t work(uint32_t Run) const { return Work[Run]; }
  uint32_t runOf(uint32_t Iteration) const { return RunOf[Iteration]; }

  /// An edge may be repeated, equally often in both directions.
  std::span<const uint32_t> predecessors(uint32_t Run) const {
    return Predecessors[Run];
  }
  std::span<const uint32_t> successors(uint32_t Run) const {
    return Successors[Run];
  }

private:
  struct Edge {
    uint32_t From, To;
  };

  /// For each run, the far ends of some of its edges.
  class Adjacency {
  public:
    void assign(uint32_t Runs, const std::vector<Edge> &Edges,
                uint32_t Edge::*Near, uint32_t Edge::*Far);
    std::span<const uint32_t> operator[](uint32_t Run) const {
      return {Ends.data() + Start[Run], Ends.data() + Start[Run + 1]};
    }

  private:
    std::vector<size_t> Start;
    std::vector<uint32_t> Ends;
  };

  void cutRuns(const Graph &G, uint32_t MaxWork);
  std::vector<Edge> findEdges(const Graph &G) const;

  std::vector<uint32_t> Begin, Work, RunOf;
  Adjacency Predecessors, Successors;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_RUNGRAPH_H
