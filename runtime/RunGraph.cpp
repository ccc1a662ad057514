//===- RunGraph.cpp - Runs of consecutive iterations ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/RunGraph.h"
#include <numeric>

using namespace spwave::rt;

/// A dependence is near if it spans at most this many iterations, which allows
/// for several unknowns at each point of a mesh.
static constexpr uint32_t NearDistance = 4;

RunGraph::RunGraph(const Graph &G, uint32_t MaxWork) {
  cutRuns(G, MaxWork);
  std::vector<Edge> Edges = findEdges(G);
  Predecessors.assign(size(), Edges, &Edge::To, &Edge::From);
  Successors.assign(size(), Edges, &Edge::From, &Edge::To);
}

void RunGraph::cutRuns(const Graph &G, uint32_t MaxWork) {
  RunOf.resize(G.size());
  uint32_t Reach = 0; // The furthest end of a near link from earlier on.
  for (uint32_t I = 0; I < G.size(); ++I) {
    bool Chained = I != 0 && I <= Reach;
    G.forEachLink(I, [&](uint32_t Other) {
      Chained |= I - Other <= NearDistance;
      if (Other - I <= NearDistance)
        Reach = std::max(Reach, Other);
    });
    uint32_t Own = G.work(I);
    if (!Chained || uint64_t{Work.back()} + Own > MaxWork) {
      Begin.push_back(I);
      Work.push_back(0);
    }
    Work.back() += Own;
    RunOf[I] = size() - 1;
  }
  Begin.push_back(G.size());
}

std::vector<RunGraph::Edge> RunGraph::findEdges(const Graph &G) const {
  std::vector<Edge> Edges;
  std::vector<uint32_t> LastLinkedFrom(size(), UINT32_MAX);
  for (uint32_t Run = 0; Run < size(); ++Run) {
    LastLinkedFrom[Run] = Run;
    for (uint32_t I = begin(Run); I < end(Run); ++I)
      G.forEachLink(I, [&](uint32_t Iteration) {
        uint32_t Other = runOf(Iteration);
        if (LastLinkedFrom[Other] == Run)
          return;
        LastLinkedFrom[Other] = Run;
        Edges.push_back({std::min(Run, Other), std::max(Run, Other)});
      });
  }
  return Edges;
}

void RunGraph::Adjacency::assign(uint32_t Runs, const std::vector<Edge> &Edges,
                                 uint32_t Edge::*Near, uint32_t Edge::*Far) {
  Start.assign(Runs + 1, 0);
  for (const Edge &E : Edges)
    ++Start[E.*Near];
  std::partial_sum(Start.begin(), Start.end(), Start.begin());
  Ends.resize(Edges.size());
  for (const Edge &E : Edges)
    Ends[--Start[E.*Near]] = E.*Far;
}
