//===- ChunkGraph.h - Chunks of consecutive iterations --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Scheduling chunks in place of iterations keeps memory accesses sequential
/// and makes the graph small. A chunk ends where the chain of near dependences
/// breaks, such as at the end of a grid line, and long chains are cut at
/// distances measured from their start. Cuts at fixed multiples would join the
/// end of one chain to the start of the next, and so order the two.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_GRAPH_CHUNKGRAPH_H
#define SPWAVE_RUNTIME_GRAPH_CHUNKGRAPH_H

#include "runtime/graph/Graph.h"
#include <memory>

namespace spwave::rt {

/// How many iterations of the given \p Work a near dependence may span. It
/// allows for several unknowns at each point of a mesh, and for loops over
/// entries.
inline uint32_t nearDistance(uint32_t Work) { return std::max(4U, 192 / Work); }

class ChunkGraph {
public:
  /// No chunk but a single iteration has more than \p MaxWork.
  ChunkGraph(const Graph &G, uint32_t MaxWork);

  uint32_t size() const { return Work.size(); }
  uint32_t iterations() const { return Begin.back(); }
  uint32_t begin(uint32_t Chunk) const { return Begin[Chunk]; }
  uint32_t end(uint32_t Chunk) const { return Begin[Chunk + 1]; }
  /// At least one for each iteration.
  uint32_t work(uint32_t Chunk) const { return Work[Chunk]; }

  /// An edge may be repeated, and then counts as often in numPredecessors.
  std::span<const uint32_t> successors(uint32_t Chunk) const {
    return {Targets.get() + FirstEdge[Chunk],
            Targets.get() + FirstEdge[Chunk + 1]};
  }
  const std::vector<uint32_t> &numPredecessors() const { return InDegree; }

  /// For each chunk, how many come before it on the longest path to it.
  std::vector<uint32_t> levels() const;

  uint64_t totalWork() const { return TotalWork; }
  /// The work in the average level.
  double wavefrontWork() const {
    return static_cast<double>(TotalWork) / NumLevels;
  }

  size_t bytes() const {
    return (4 * size_t{size()} + FirstEdge.back()) * sizeof(uint32_t);
  }

private:
  struct Edge {
    uint32_t From, To;
  };

  void cutChunks(const Graph &G, uint32_t MaxWork);
  std::vector<Edge> findEdges(const Graph &G, size_t Block,
                              const uint32_t *ChunkOf) const;
  void storeEdges(const std::vector<std::vector<Edge>> &ByBlock);

  std::vector<uint32_t> Begin, Work, InDegree, FirstEdge;
  std::unique_ptr<uint32_t[]> Targets;
  uint64_t TotalWork = 0;
  uint32_t NumLevels = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_GRAPH_CHUNKGRAPH_H
