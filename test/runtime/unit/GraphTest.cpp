//===- GraphTest.cpp - How edges are stored and merged --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/graph/Graph.h"
#include "runtime/graph/Coarsener.h"
#include <bitset>
#include <gtest/gtest.h>
#include <random>

using namespace spwave::rt;

namespace {
struct Iteration {
  uint32_t Work;
  std::vector<int32_t> Edges;

  bool operator==(const Iteration &) const = default;
};
} // namespace

using Iterations = std::vector<Iteration>;
using Groups = std::vector<std::pair<int32_t, int32_t>>;

static Graph store(const Iterations &All, Coarsener *Runs = nullptr) {
  Graph G(All.size());
  for (size_t Block = 0; Block < G.numBlocks(); ++Block) {
    std::vector<int32_t> Edges;
    std::vector<spwave_tally> Tallies;
    for (uint32_t I = Graph::blockBegin(Block); I < G.blockEnd(Block); ++I) {
      Edges.insert(Edges.end(), All[I].Edges.begin(), All[I].Edges.end());
      Tallies.push_back({static_cast<uint32_t>(Edges.size()), All[I].Work});
    }
    if (Runs)
      Runs->coarsen(Edges, Tallies);
    G.setBlock(Block, Edges.data(), Tallies.data());
  }
  return G;
}

static Iterations sorted(Iterations All) {
  for (Iteration &I : All)
    std::ranges::sort(I.Edges);
  return All;
}

static Iterations load(const Graph &G) {
  Iterations All;
  G.forEachStretch([&](const Stretch &S) {
    EXPECT_EQ(S.Begin, All.size());
    Iteration Each = {S.Work, {}};
    S.forEachEdge([&](int32_t Low, int32_t High) {
      for (int64_t Edge = Low; Edge <= High; ++Edge)
        Each.Edges.push_back(static_cast<int32_t>(Edge));
    });
    All.resize(S.End, Each);
  });
  return sorted(All);
}

static Groups groupsOf(const std::vector<int32_t> &Edges) {
  Groups Found;
  store({{1, Edges}}).forEachStretch([&](const Stretch &S) {
    S.forEachEdge(
        [&](int32_t Low, int32_t High) { Found.emplace_back(Low, High); });
  });
  return Found;
}

/// Has stretches of all lengths, and edges that often step up or down by one.
static Iterations randomIterations(size_t Size, uint64_t Seed) {
  std::mt19937_64 Random(Seed);
  Iterations All;
  while (All.size() < Size) {
    Iteration Next = {static_cast<uint32_t>(Random() % 2), {}};
    int32_t Edge = 0, Step = 1;
    for (uint64_t Count = Random() % 10; Count != 0; --Count) {
      if (Random() % 3 == 0)
        Step = static_cast<int32_t>(Random() % 7) - 3;
      Edge += Step;
      if (Edge != 0)
        Next.Edges.push_back(Edge);
    }
    size_t Length = 1 + Random() % (Random() % 50 ? 3 : 700);
    All.resize(std::min(Size, All.size() + Length), Next);
  }
  return All;
}

TEST(Graph, StoresThreeOrMoreConsecutiveDistancesAsOne) {
  EXPECT_EQ(groupsOf({4, 5, 6, 7, 9}), (Groups{{4, 7}, {9, 9}}));
  EXPECT_EQ(groupsOf({-4, -5, -6}), (Groups{{-6, -4}}));
  EXPECT_EQ(groupsOf({4, 5}), (Groups{{4, 4}, {5, 5}}));
  EXPECT_EQ(groupsOf({4, 9, 6}), (Groups{{4, 4}, {9, 9}, {6, 6}}));
  EXPECT_EQ(groupsOf({}), Groups{});
}

TEST(Graph, AGroupNeverCrossesZero) {
  EXPECT_EQ(groupsOf({-3, -2, -1, 1, 2, 3}), (Groups{{-3, -1}, {1, 3}}));
  EXPECT_EQ(groupsOf({-1, 1, 1}), (Groups{{-1, -1}, {1, 1}, {1, 1}}));
}

TEST(Graph, HoldsTheLongestDistances) {
  constexpr int32_t Max = INT32_MAX - 1;
  EXPECT_EQ(groupsOf({Max - 2, Max - 1, Max, -Max, 1, Max}),
            (Groups{{Max - 2, Max}, {-Max, -Max}, {1, 1}, {Max, Max}}));
}

TEST(Graph, EqualNeighboursInABlockFormOneStretch) {
  Iterations All(Graph::BlockSize + 10, {3, {-1}});
  All[5].Work = 4;
  All[9].Edges = {-2};
  std::vector<uint32_t> Ends;
  store(All).forEachStretch([&](const Stretch &S) { Ends.push_back(S.End); });
  EXPECT_EQ(Ends, (std::vector<uint32_t>{5, 6, 9, 10, Graph::BlockSize,
                                         Graph::BlockSize + 10}));
}

static constexpr size_t Sizes[] = {1, 40, Graph::BlockSize,
                                   Graph::BlockSize + 1, 5000};

TEST(Graph, GivesBackWhatWasStored) {
  for (size_t Size : Sizes) {
    Iterations All = randomIterations(Size, Size);
    EXPECT_TRUE(load(store(All)) == sorted(All)) << Size;
  }
}

TEST(Graph, AddsLinksAndWorkWhereverStretchesEnd) {
  for (size_t Size : Sizes) {
    Iterations Sum = randomIterations(Size, 0);
    Graph G = store(Sum);
    for (uint64_t Seed : {1, 2}) {
      Iterations More = randomIterations(Size, Seed);
      G.add(store(More));
      for (size_t I = 0; I < Size; ++I) {
        Sum[I].Work += More[I].Work;
        std::ranges::copy(More[I].Edges, std::back_inserter(Sum[I].Edges));
      }
      EXPECT_TRUE(load(G) == sorted(Sum)) << Size;
    }
  }
}

TEST(Graph, ClearingLinksKeepsTheWork) {
  Iterations All = randomIterations(3000, 1);
  Graph G = store(All);
  G.clearEdges();
  for (Iteration &I : All)
    I.Edges.clear();
  EXPECT_TRUE(load(G) == All);
}

TEST(Graph, FindsASingleEdgeInAnyBlock) {
  Iterations All(2 * Graph::blockBegin(1) + 5, Iteration{1, {}});
  EXPECT_FALSE(store(All).hasEdges());
  for (size_t I : {size_t{1}, All.size() / 2, All.size() - 1}) {
    Iterations Linked = All;
    Linked[I].Edges = {1};
    EXPECT_TRUE(store(Linked).hasEdges()) << I;
  }
}

/// Three faces for each cell of a grid, with the edges of a forward solve.
static Iterations facesOfGrid(int32_t Side) {
  Iterations All;
  for (int32_t Cell = 0; Cell < Side * Side * Side; ++Cell)
    for (int32_t Face = 0; Face < 3; ++Face) {
      Iteration &Own = All.emplace_back(Iteration{4, {}});
      for (int32_t Axis = 0, Step = 1; Axis < 3; ++Axis, Step *= Side)
        if (Cell / Step % Side)
          Own.Edges.push_back(Axis - 3 * Step - Face);
    }
  return All;
}

TEST(Coarsener, ShrinksAGridAndKeepsItParallel) {
  Iterations All = facesOfGrid(40);
  Coarsener Runs(All.size(), /*Length=*/32);
  Graph Fine = store(All), Coarse = store(All, &Runs);
  EXPECT_LT(Coarse.bytes(), Fine.bytes() / 4);
  EXPECT_EQ(Coarse.work(), Fine.work());
  EXPECT_GT(Coarse.work() / Coarse.criticalWork(), 16U);
}

TEST(Coarsener, ImpliesEveryEdge) {
  constexpr int32_t Size = 2 * Graph::BlockSize + 100;
  for (uint32_t Seed = 0; Seed < 20; ++Seed) {
    std::mt19937 Random(Seed);
    Iterations All(Size, {1, {}});
    for (int32_t I = 1; I < Size; ++I)
      for (uint64_t Count = Random() % 4; Count != 0; --Count)
        All[I].Edges.push_back(
            -1 - static_cast<int32_t>(Random() %
                                      std::min(I, Random() % 2 ? 12 : Size)));
    Coarsener Runs(Size, 1 + Seed);
    Iterations Coarse = load(store(All, &Runs));
    std::vector<std::bitset<Size>> Before(Size);
    for (int32_t I = 0; I < Size; ++I) {
      for (int32_t Distance : Coarse[I].Edges) {
        ASSERT_LT(Distance, 0);
        (Before[I] |= Before[I + Distance]).set(I + Distance);
      }
      for (int32_t Distance : All[I].Edges)
        ASSERT_TRUE(Before[I][I + Distance]) << Seed << ' ' << I;
    }
  }
}
