//===- Graph.h - Dependences between iterations ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Inspectors report *links*: pairs of iterations that conflict. A link is kept
/// at whichever end found it, and always means that the lower iteration goes
/// first. So the serial order is a topological order, and threads can fill in
/// different iterations with no locks (Venkat et al., section II-C).
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_GRAPH_H
#define SPWAVE_RUNTIME_GRAPH_H

#include "runtime/abi.h"
#include <algorithm>
#include <span>
#include <vector>

namespace spwave::rt {

/// The links and the work of each iteration. Links are held as distances, and
/// neighbouring iterations with equal ones share storage, which leaves little
/// to store for the stencil of a grid.
class LinkTable {
public:
  static constexpr uint32_t BlockSize = 1024;

  explicit LinkTable(uint32_t Size)
      : Size(Size), Blocks((size_t{Size} + BlockSize - 1) / BlockSize) {}

  uint32_t size() const { return Size; }
  size_t numBlocks() const { return Blocks.size(); }
  static uint32_t blockBegin(size_t Block) { return Block * BlockSize; }
  uint32_t blockEnd(size_t Block) const {
    return std::min<size_t>((Block + 1) * BlockSize, Size);
  }

  /// Fills in one block, given a tally for each of its iterations. Different
  /// blocks may be set concurrently.
  void setBlock(size_t Block, const int32_t *Links,
                const spwave_tally *Tallies);

  /// Forgets every link, and keeps the work.
  void clearLinks();

  uint32_t work(uint32_t Iteration) const { return record(Iteration)[0]; }
  std::span<const int32_t> links(uint32_t Iteration) const {
    const int32_t *Record = record(Iteration);
    return {Record + 2, static_cast<size_t>(Record[1])};
  }

private:
  const int32_t *record(uint32_t Iteration) const {
    const int32_t *Block = Blocks[Iteration / BlockSize].data();
    return Block + Block[Iteration % BlockSize];
  }

  uint32_t Size;
  /// A block starts with the position of each iteration's record. A record is
  /// the work, the number of links, and the links.
  std::vector<std::vector<int32_t>> Blocks;
};

/// The union of the link tables that a loop's inspectors filled in.
class Graph {
public:
  explicit Graph(LinkTable Surveyed) { add(std::move(Surveyed)); }
  void add(LinkTable Table) { Tables.push_back(std::move(Table)); }

  uint32_t size() const { return Tables.front().size(); }

  /// An estimate of an iteration's cost, in memory accesses. At least one.
  uint32_t work(uint32_t Iteration) const {
    return Tables.front().work(Iteration) + 1;
  }

  /// Calls \p Visit with the other end of each link kept at \p Iteration.
  template <typename Visitor>
  void forEachLink(uint32_t Iteration, Visitor Visit) const {
    for (const LinkTable &Table : Tables)
      for (int32_t Distance : Table.links(Iteration))
        Visit(Iteration + Distance);
  }

  /// One step of numbering iterations so that each has a higher number than its
  /// predecessors. Take the steps in serial order, with all numbers zero.
  ///
  /// \p Find returns a pointer to an iteration's number, or null to ignore the
  /// iteration. \p Choose is given the lowest legal number and returns the one
  /// to use.
  template <typename Finder, typename Chooser>
  void numberAfterPredecessors(uint32_t Iteration, Finder Find,
                               Chooser Choose) const {
    uint32_t &Own = *Find(Iteration);
    uint32_t Lowest = Own;
    forEachLink(Iteration, [&](uint32_t Other) {
      if (const uint32_t *Number = Other < Iteration ? Find(Other) : nullptr)
        Lowest = std::max(Lowest, *Number + 1);
    });
    uint32_t Chosen = Own = Choose(Lowest);
    forEachLink(Iteration, [&](uint32_t Other) {
      if (uint32_t *Number = Other > Iteration ? Find(Other) : nullptr)
        *Number = std::max(*Number, Chosen + 1);
    });
  }

private:
  std::vector<LinkTable> Tables;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_GRAPH_H
