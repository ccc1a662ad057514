//===- ChunkGraph.cpp - Chunks of consecutive iterations ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/graph/ChunkGraph.h"
#include "runtime/os/Host.h"
#include "runtime/support/SerialReason.h"
#include <array>
#include <numeric>
#include <utility>

using namespace spwave::rt;

ChunkGraph::ChunkGraph(const Graph &G, uint32_t MaxWork) {
  cutChunks(G, MaxWork);
  auto ChunkOf = std::make_unique_for_overwrite<uint32_t[]>(G.size());
  parallelFor(G.numBlocks(), [&](size_t Block) {
    uint32_t I = Graph::blockBegin(Block), End = G.blockEnd(Block);
    uint32_t Chunk = std::ranges::upper_bound(Begin, I) - Begin.begin() - 1;
    for (; I < End; I = end(Chunk++))
      std::fill(&ChunkOf[I], ChunkOf.get() + std::min(end(Chunk), End), Chunk);
  });
  std::vector<std::vector<Edge>> ByBlock(G.numBlocks());
  parallelFor(G.numBlocks(), [&](size_t Block) {
    ByBlock[Block] = findEdges(G, Block, ChunkOf.get());
  });
  storeEdges(ByBlock);
  TotalWork = std::reduce(Work.begin(), Work.end(), uint64_t{0});
  NumLevels = std::ranges::max(levels()) + 1;
}

namespace {
/// Cuts the iterations that it is shown, in order, into chunks.
struct Cutter {
  void add(const Stretch &S);

  uint32_t MaxWork;
  std::vector<uint32_t> Begin = {}, Work = {};
  bool Isolated = false; ///< Whether the latest iteration has no edges.
  uint32_t Reach = 0;    ///< One past the furthest end of a near edge so far.
};
} // namespace

inline void Cutter::add(const Stretch &S) {
  uint32_t Own = S.Work + 1, Near = nearDistance(Own);
  bool Back = false;
  uint32_t Ahead = 0;
  S.forEachEdge([&](uint32_t Low, uint32_t High) {
    Back |= -High <= Near;
    Ahead = std::max(Ahead, Low <= Near ? std::min(High, Near) : 0);
  });
  // Iterations with no edges lose nothing by sharing a chunk.
  bool Bare = S.Edges.empty();
  for (uint32_t I = S.Begin; I < S.End; Isolated = Bare) {
    if (Work.empty() || !(Back || I < Reach || (Bare && Isolated)) ||
        Work.back() + Own > MaxWork) {
      Begin.push_back(I);
      Work.push_back(0);
    }
    // Once one iteration of a stretch is chained to the next, all are.
    uint32_t Count = 1;
    if (I + 1 < S.End && (Back || Ahead || Bare))
      Count = std::clamp((MaxWork - Work.back()) / Own, 1U, S.End - I);
    Work.back() += Count * Own;
    I += Count;
    Reach = std::max(Reach, I + Ahead);
  }
}

void ChunkGraph::cutChunks(const Graph &G, uint32_t MaxWork) {
  // Each slab starts a new chunk, so there are few.
  constexpr size_t MaxSlabs = 8;
  std::vector<Cutter> Slabs(std::min(G.numBlocks(), MaxSlabs), {MaxWork});
  parallelFor(Slabs.size(), [&](size_t Slab) {
    Cutter Own = {MaxWork};
    for (size_t Block = G.numBlocks() * Slab / Slabs.size();
         Block < G.numBlocks() * (Slab + 1) / Slabs.size(); ++Block)
      G.forEachStretch(Block, [&](const Stretch &S) { Own.add(S); });
    Slabs[Slab] = std::move(Own);
  });
  for (const Cutter &Slab : Slabs) {
    Begin.insert(Begin.end(), Slab.Begin.begin(), Slab.Begin.end());
    Work.insert(Work.end(), Slab.Work.begin(), Slab.Work.end());
  }
  Begin.push_back(G.size());
}

std::vector<ChunkGraph::Edge>
ChunkGraph::findEdges(const Graph &G, size_t Block,
                      const uint32_t *ChunkOf) const {
  // Remembers most of the edges of the current chunk, to spare their repeats.
  std::array<uint64_t, 256> Recent;
  Recent.fill(UINT64_MAX);
  std::vector<Edge> Edges(Graph::BlockSize);
  size_t Count = 0;
  G.forEachStretch(Block, [&](const Stretch &S) {
    for (uint32_t First = S.Begin; First < S.End;) {
      uint32_t Chunk = ChunkOf[First], Last = std::min(end(Chunk), S.End) - 1;
      auto Add = [&](uint32_t Other) {
        uint64_t Key = uint64_t{Chunk} << 32 | Other;
        if (Count == Edges.size())
          Edges.resize(4 * Count);
        // Whether an edge is new is too irregular for a branch.
        Edges[Count] = {std::min(Chunk, Other), std::max(Chunk, Other)};
        bool New = std::exchange(Recent[Other % Recent.size()], Key) != Key;
        Count += New & (Other != Chunk);
      };
      S.forEachEdge([&](int32_t Low, int32_t High) {
        uint32_t Other = ChunkOf[First + Low];
        for (Add(Other); Other != ChunkOf[Last + High];)
          Add(++Other);
      });
      First = Last + 1;
    }
  });
  return {Edges.data(), Edges.data() + Count};
}

void ChunkGraph::storeEdges(const std::vector<std::vector<Edge>> &ByBlock) {
  InDegree.resize(size());
  FirstEdge.resize(size() + 1);
  size_t Total = 0;
  for (const std::vector<Edge> &Edges : ByBlock) {
    Total += Edges.size();
    for (Edge E : Edges) {
      ++FirstEdge[E.From];
      ++InDegree[E.To];
    }
  }
  if (Total > UINT32_MAX)
    throw GiveUp(SerialReason::OverLimit);
  std::partial_sum(FirstEdge.begin(), FirstEdge.end(), FirstEdge.begin());
  Targets = std::make_unique_for_overwrite<uint32_t[]>(Total);
  for (const std::vector<Edge> &Edges : ByBlock)
    for (Edge E : Edges)
      Targets[--FirstEdge[E.From]] = E.To;
}

std::vector<uint32_t> ChunkGraph::levels() const {
  std::vector<uint32_t> Level(size());
  for (uint32_t Chunk = 0; Chunk < size(); ++Chunk)
    for (uint32_t Next : successors(Chunk))
      Level[Next] = std::max(Level[Next], Level[Chunk] + 1);
  return Level;
}
