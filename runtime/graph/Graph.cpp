//===- Graph.cpp - The dependences among a loop's iterations --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/graph/Graph.h"
#include "runtime/os/Host.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include <atomic>
#include <cstdlib>

using namespace spwave::rt;

/// Writes \p Edges as Stretch::Edges has them, and returns the end.
static int32_t *encode(std::span<const int32_t> Edges, int32_t *Out) {
  for (size_t First = 0, End = 1; First < Edges.size(); First = End++) {
    if (First + 2 < Edges.size())
      if (int64_t Span = int64_t{Edges[First + 2]} - Edges[First];
          std::abs(Span) == 2)
        while (End < Edges.size() && Edges[End] - Span / 2 == Edges[End - 1])
          ++End;
    if (End - First > 1) {
      *Out++ = 0;
      *Out++ = std::min(Edges[First], Edges[End - 1]);
      *Out++ = std::max(Edges[First], Edges[End - 1]);
    } else {
      *Out++ = Edges[First];
    }
  }
  return Out;
}

void Graph::setBlock(size_t Block, const int32_t *Edges,
                     const spwave_tally *Tallies) {
  std::span All(Tallies, blockEnd(Block) - blockBegin(Block));
  auto Data = std::make_unique_for_overwrite<int32_t[]>(NumFields * All.size() +
                                                        All.back().edges);
  int32_t *Latest = nullptr, *End = Data.get();
  std::span<const int32_t> Own(Edges, size_t{0});
  for (spwave_tally Tally : All) {
    std::span Before = Own;
    Own = {Before.data() + Before.size(), Edges + Tally.edges};
    auto Cost = static_cast<int32_t>(Tally.work);
    if (Latest && Latest[Work] == Cost && std::ranges::equal(Own, Before)) {
      ++Latest[Length];
      continue;
    }
    Latest = End;
    End = encode(Own, Latest + NumFields);
    Latest[Length] = 1;
    Latest[Work] = Cost;
    Latest[NumEdges] = static_cast<int32_t>(End - Latest - NumFields);
  }
  size_t Bytes = (End - Data.get()) * sizeof *End;
  if (std::atomic_ref(BytesSet).fetch_add(Bytes, std::memory_order_relaxed) +
          Bytes >
      MaxGraphBytes + MaxGraphBytesPerTrip * Size)
    throw GiveUp(SerialReason::OverLimit);
  Blocks[Block].assign(Data.get(), End);
}

void Graph::append(std::vector<int32_t> &Block, const Stretch &S,
                   std::span<const int32_t> MoreEdges) {
  Block.insert(Block.end(),
               {static_cast<int32_t>(S.End - S.Begin),
                static_cast<int32_t>(S.Work),
                static_cast<int32_t>(S.Edges.size() + MoreEdges.size())});
  for (std::span<const int32_t> Edges : {S.Edges, MoreEdges})
    Block.insert(Block.end(), Edges.begin(), Edges.end());
}

void Graph::add(const Graph &Other) {
  parallelFor(numBlocks(), [&](size_t Block) {
    std::vector<int32_t> Merged;
    Merged.reserve(Blocks[Block].size() + Other.Blocks[Block].size());
    Reader Theirs(Other, Block);
    Stretch Second = {};
    forEachStretch(Block, [&](Stretch First) {
      while (First.Begin < First.End) {
        if (Second.End <= First.Begin)
          Second = Theirs.read();
        uint32_t End = std::min(First.End, Second.End);
        append(Merged,
               {First.Begin, End, First.Work + Second.Work, First.Edges},
               Second.Edges);
        First.Begin = End;
      }
    });
    Blocks[Block] = std::move(Merged);
  });
}

void Graph::clearEdges() {
  for (size_t Block = 0; Block < numBlocks(); ++Block) {
    std::vector<int32_t> Bare;
    forEachStretch(Block, [&](const Stretch &S) {
      append(Bare, {S.Begin, S.End, S.Work, {}});
    });
    Blocks[Block] = std::move(Bare);
  }
}

/// For each iteration, the weight of the heaviest path up to and including it.
template <typename Number, typename Weight>
static std::vector<Number> longestPaths(const Graph &G, Weight WeightOf) {
  std::vector<Number> Lengths(G.size());
  G.forEachStretch([&](const Stretch &S) {
    for (uint32_t I = S.Begin; I < S.End; ++I) {
      Number *Own = &Lengths[I];
      S.forEachPredecessor(
          [&](int32_t Distance) { *Own = std::max(*Own, Own[Distance]); });
      *Own += WeightOf(S);
      S.forEachSuccessor([&](int32_t Distance) {
        Own[Distance] = std::max(Own[Distance], *Own);
      });
    }
  });
  return Lengths;
}

std::vector<uint32_t> Graph::levels() const {
  auto Levels =
      longestPaths<uint32_t>(*this, [](const Stretch &) { return 1; });
  for (uint32_t &Level : Levels)
    --Level;
  return Levels;
}

uint64_t Graph::criticalWork() const {
  return std::ranges::max(longestPaths<uint64_t>(
      *this, [](const Stretch &S) { return S.Work + 1; }));
}

bool Graph::hasEdges() const {
  for (size_t Block = 0; Block < numBlocks(); ++Block)
    for (Reader Next(*this, Block); !Next.atEnd();)
      if (!Next.read().Edges.empty())
        return true;
  return false;
}

uint64_t Graph::work() const {
  uint64_t Total = 0;
  forEachStretch([&](const Stretch &S) {
    Total += (uint64_t{S.Work} + 1) * (S.End - S.Begin);
  });
  return Total;
}

size_t Graph::bytes() const {
  size_t Total = 0;
  for (const std::vector<int32_t> &Block : Blocks)
    Total += Block.size() * sizeof(int32_t);
  return Total;
}

Graph::Index::Index(const Graph &G)
    : G(G), Offsets(std::make_unique_for_overwrite<uint32_t[]>(G.size())) {
  parallelFor(G.numBlocks(), [&](size_t Block) {
    G.forEachStretch(Block, [&](const Stretch &S) {
      std::fill(&Offsets[S.Begin], Offsets.get() + S.End,
                S.Edges.data() - NumFields - G.Blocks[Block].data());
    });
  });
}
