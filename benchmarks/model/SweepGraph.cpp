//===- SweepGraph.cpp - The graph of a Gauss-Seidel sweep -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/model/SweepGraph.h"

using spwave::rt::Graph;

static constexpr uint32_t AccessesPerRow = 6, AccessesPerEntry = 3;

Graph spwave::bench::sweepGraph(const Matrix &Pattern) {
  Graph G(Pattern.Rows);
  for (size_t Block = 0; Block < G.numBlocks(); ++Block) {
    std::vector<int32_t> Edges;
    std::vector<spwave_tally> Tallies;
    for (int I = Graph::blockBegin(Block), Last = G.blockEnd(Block); I < Last;
         ++I) {
      int Begin = Pattern.RowStart[I], End = Pattern.RowStart[I + 1];
      for (int K = Begin; K < End; ++K)
        if (Pattern.Column[K] != I)
          Edges.push_back(Pattern.Column[K] - I);
      Tallies.push_back({static_cast<uint32_t>(Edges.size()),
                         AccessesPerRow + AccessesPerEntry * (End - Begin)});
    }
    G.setBlock(Block, Edges.data(), Tallies.data());
  }
  return G;
}
