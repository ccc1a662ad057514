//===- Graph.h - The dependences among a loop's iterations ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Inspectors report *edges*: pairs of iterations that conflict. An edge is
/// kept at whichever end found it, and always means that the lower iteration
/// goes first. So the serial order is a topological order, and threads can fill
/// in different iterations with no locks (Venkat et al., section II-C).
///
/// Edges are held as distances. Neighbouring iterations with equal ones form a
/// *stretch*, which is stored and processed once. That leaves little to do for
/// the stencil of a grid. Consecutive distances are stored as one, which does
/// as much for a mesh with several unknowns at each point.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_GRAPH_GRAPH_H
#define SPWAVE_RUNTIME_GRAPH_GRAPH_H

#include "runtime/abi.h"
#include <algorithm>
#include <memory>
#include <span>
#include <vector>

namespace spwave::rt {

/// Iterations [Begin, End), which have the same work and edges.
struct Stretch {
  uint32_t Begin, End;
  /// An estimate of each iteration's cost, in memory accesses.
  uint32_t Work;
  /// Each distance stands for itself, but zero is followed by the lowest and
  /// the highest of several consecutive ones.
  std::span<const int32_t> Edges;

  /// Calls \p Visit with the lowest and the highest distance of each group.
  /// The two have the same sign.
  template <typename Visitor> void forEachEdge(Visitor Visit) const {
    for (size_t K = 0; K < Edges.size(); ++K) {
      int32_t Low = Edges[K], High = Low;
      if (Low == 0) {
        Low = Edges[++K];
        High = Edges[++K];
      }
      Visit(Low, High);
    }
  }

  /// These call \p Visit with each distance to an earlier iteration, or a
  /// later.
  template <typename Visitor> void forEachPredecessor(Visitor Visit) const {
    forEachEdge([&](int32_t Low, int32_t High) {
      for (; Low <= High && Low < 0; ++Low)
        Visit(Low);
    });
  }
  template <typename Visitor> void forEachSuccessor(Visitor Visit) const {
    forEachEdge([&](int32_t Low, int32_t High) {
      for (; Low <= High && High > 0; --High)
        Visit(High);
    });
  }
};

class Graph {
public:
  static constexpr uint32_t BlockSize = 1024;

  explicit Graph(uint32_t Size)
      : Size(Size), Blocks((size_t{Size} + BlockSize - 1) / BlockSize) {}

  uint32_t size() const { return Size; }
  size_t numBlocks() const { return Blocks.size(); }
  static uint32_t blockBegin(size_t Block) { return Block * BlockSize; }
  uint32_t blockEnd(size_t Block) const {
    return std::min<size_t>((Block + 1) * BlockSize, Size);
  }

  /// Fills in one block, given a tally for each of its iterations. Different
  /// blocks may be set concurrently. Throws GiveUp if the graph grows too
  /// large.
  void setBlock(size_t Block, const int32_t *Edges,
                const spwave_tally *Tallies);

  /// Adds the edges and the work of a graph of the same size.
  void add(const Graph &Other);

  /// Forgets every edge, and keeps the work.
  void clearEdges();

  bool hasEdges() const;

  /// For each iteration, how many come before it on the longest path to it.
  std::vector<uint32_t> levels() const;

  /// The most work on any path.
  uint64_t criticalWork() const;

  /// That of all iterations, with one unit more for each.
  uint64_t work() const;

  size_t bytes() const;

  /// Finds iterations in any order.
  class Index {
  public:
    explicit Index(const Graph &G);

    /// The stretch of that iteration alone.
    Stretch operator[](uint32_t Iteration) const {
      const int32_t *Fields =
          &G.Blocks[Iteration / BlockSize][Offsets[Iteration]];
      return {Iteration,
              Iteration + 1,
              static_cast<uint32_t>(Fields[Work]),
              {Fields + NumFields, static_cast<size_t>(Fields[NumEdges])}};
    }

  private:
    const Graph &G;
    std::unique_ptr<uint32_t[]> Offsets;
  };

  template <typename Visitor>
  void forEachStretch(size_t Block, Visitor Visit) const {
    for (Reader Next(*this, Block); !Next.atEnd();)
      Visit(Next.read());
  }

  template <typename Visitor> void forEachStretch(Visitor Visit) const {
    for (size_t Block = 0; Block < numBlocks(); ++Block)
      forEachStretch(Block, Visit);
  }

private:
  /// A stretch is stored as these fields, followed by its edges.
  enum Field : uint8_t { Length, Work, NumEdges, NumFields };

  class Reader {
  public:
    Reader(const Graph &G, size_t Block)
        : Rest(G.Blocks[Block]), Begin(blockBegin(Block)) {}

    bool atEnd() const { return Rest.empty(); }
    Stretch read() {
      Stretch S = {Begin, Begin + Rest[Length],
                   static_cast<uint32_t>(Rest[Work]),
                   Rest.subspan(NumFields, Rest[NumEdges])};
      Rest = Rest.subspan(NumFields + S.Edges.size());
      Begin = S.End;
      return S;
    }

  private:
    std::span<const int32_t> Rest;
    uint32_t Begin;
  };

  static void append(std::vector<int32_t> &Block, const Stretch &S,
                     std::span<const int32_t> MoreEdges = {});

  uint32_t Size;
  size_t BytesSet = 0; ///< Updated atomically.
  std::vector<std::vector<int32_t>> Blocks;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_GRAPH_GRAPH_H
