//===- TracedInspector.cpp - Dependences from a trace of addresses --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/TracedInspector.h"
#include "runtime/inspector/Callback.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/os/Host.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include <array>
#include <bit>
#include <unordered_map>

using namespace spwave::rt;

namespace {
/// A sparse map from cell numbers to an iteration plus one, initially zero.
class WriterTable {
public:
  /// A cell is 2^CellShift bytes. Any size is sound: an access claims all the
  /// cells that it touches.
  int CellShift = 0;

  /// Each array's segments have cells of their own, far above any address.
  static uintptr_t cellOfSegment(uint32_t Array, int64_t Segment) {
    return Segment - (uintptr_t{Array + 1} << 44);
  }

  uint32_t &operator[](uintptr_t Cell) {
    uintptr_t Number = Cell / PageCells;
    Shortcut &Recent = Shortcuts[Number % NumShortcuts];
    if (Recent.Number != Number)
      Recent = {Number, &page(Cell)};
    return (*Recent.Target)[Cell % PageCells];
  }

private:
  static constexpr size_t PageCells = 256, NumShortcuts = 4096;
  using Page = std::array<uint32_t, PageCells>;
  struct Shortcut {
    uintptr_t Number = UINTPTR_MAX;
    Page *Target = nullptr;
  };

  Page &page(uintptr_t Cell) {
    if (Pages.size() * sizeof(Page) > MaxTraceBytes)
      throw GiveUp(SerialReason::OverLimit);
    auto [Place, IsNew] = Pages.try_emplace(Cell / PageCells);
    if (IsNew && Cell <= MaxOffset)
      noteNewPage(Cell << CellShift);
    return Place->second;
  }

  /// Indices that a guard keeps the loop from using can take a page each.
  void noteNewPage(uintptr_t Address) {
    constexpr size_t PagesPerProbe = 61;
    if (Pages.size() % PagesPerProbe != 0 || isReadable(Address, Address + 1))
      return;
    WildBytes += PagesPerProbe * sizeof(Page);
    if (WildBytes > MaxWildTraceBytes)
      throw GiveUp(SerialReason::WildIndices);
  }

  size_t WildBytes = 0; ///< An estimate.
  std::unordered_map<uintptr_t, Page> Pages;
  std::vector<Shortcut> Shortcuts = std::vector<Shortcut>(NumShortcuts);
};

/// One pass over the loop.
class Tracer : public spwave_tracer, public CallbackTarget {
public:
  Tracer(const Call &C, const std::vector<uint8_t> &Wanted, bool Reverse,
         Deadline Due);

  void fill(Graph &Table);

private:
  static constexpr uint64_t CellsPerCheck = uint64_t{1} << 16;

  static void receive(spwave_tracer *Self, uint32_t Access, uintptr_t Low,
                      uintptr_t High, int64_t Segment);
  void touch(uintptr_t Cell, bool Writes);
  void traceBlock(Graph &Table, size_t Block, Forecast &End, uint32_t PartSize);

  const Call &C;
  bool Reverse;
  Deadline Due;
  uint64_t CellsSinceCheck = 0;
  WriterTable Writers;
  uint32_t Iteration = 0;
  std::vector<int32_t> Edges;
  size_t FirstOwnEdge = 0;
};
} // namespace

Tracer::Tracer(const Call &C, const std::vector<uint8_t> &Wanted, bool Reverse,
               Deadline Due)
    : spwave_tracer{Wanted.data(), receive}, C(C), Reverse(Reverse), Due(Due) {
  uint32_t Granules = 0;
  for (size_t A = 0; A < Wanted.size(); ++A)
    if (Wanted[A])
      Granules |= C.accesses()[A].granule;
  Writers.CellShift = std::countr_zero(Granules);
}

inline void Tracer::touch(uintptr_t Cell, bool Writes) {
  uint32_t &Writer = Writers[Cell];
  auto Distance = static_cast<int32_t>(Writer - 1 - Iteration);
  bool Repeated = Edges.size() > FirstOwnEdge && Edges.back() == Distance;
  if (Writer && Distance && !Repeated && !(Writes && Reverse)) {
    if (Edges.size() >= MaxBlockEdges)
      throw GiveUp(SerialReason::OverLimit);
    Edges.push_back(Distance);
  }
  if (Writes)
    Writer = Iteration + 1;
}

void Tracer::receive(spwave_tracer *Self, uint32_t Access, uintptr_t Low,
                     uintptr_t High, int64_t Segment) {
  if (Low >= High)
    return;
  auto &T = static_cast<Tracer &>(*Self);
  const spwave_access &Info = T.C.accesses()[Access];
  bool Writes = Info.role == SPWAVE_WRITE;
  T.attempt([&] {
    if (T.wanted[Access] == TraceSegments)
      return T.touch(WriterTable::cellOfSegment(Info.array, Segment), Writes);
    int Shift = T.Writers.CellShift;
    uintptr_t Last = (High - 1) >> Shift;
    for (uintptr_t Cell = Low >> Shift; Cell <= Last; ++Cell)
      T.touch(Cell, Writes);
    T.CellsSinceCheck += Last - (Low >> Shift) + 1;
  });
}

void Tracer::traceBlock(Graph &Table, size_t Block, Forecast &End,
                        uint32_t PartSize) {
  uint32_t Begin = Graph::blockBegin(Block);
  uint32_t Count = Table.blockEnd(Block) - Begin;
  std::array<spwave_tally, Graph::BlockSize> Tallies{};
  Edges.clear();
  for (uint32_t Step = 0; Step < Count; ++Step) {
    uint32_t I = Reverse ? Count - 1 - Step : Step;
    Iteration = Begin + I;
    FirstOwnEdge = Edges.size();
    C.Info.trace(&C.Args, this, Iteration);
    rethrowFailure();
    if (Step == 0 || CellsSinceCheck > CellsPerCheck) {
      CellsSinceCheck = 0;
      Due.check();
    }
    Tallies[I].edges = Edges.size() - FirstOwnEdge;
    if (Iteration % PartSize == 0)
      End.notePart();
  }
  if (Reverse)
    std::ranges::reverse(Edges);
  for (uint32_t I = 1; I < Count; ++I)
    Tallies[I].edges += Tallies[I - 1].edges;
  Table.setBlock(Block, Edges.data(), Tallies.data());
}

void Tracer::fill(Graph &Table) {
  // A loop of few iterations must show its pace early too.
  constexpr uint32_t LeastParts = 64;
  uint32_t PartSize =
      std::clamp(Table.size() / LeastParts, 1U, Graph::BlockSize);
  // The passes' graphs have yet to be merged and cut.
  Forecast End(Due, Table.size() / PartSize, /*Weight=*/1.15);
  size_t Blocks = Table.numBlocks();
  for (size_t Step = 0; Step < Blocks; ++Step)
    traceBlock(Table, Reverse ? Blocks - 1 - Step : Step, End, PartSize);
}

void spwave::rt::traceDependences(const Call &C,
                                  const std::vector<uint8_t> &Wanted, Graph &G,
                                  Deadline Due) {
  // A scatter reads only what it writes, and so has no anti dependences.
  bool Reads = false;
  for (size_t A = 0; A < Wanted.size(); ++A)
    Reads |= Wanted[A] && C.accesses()[A].role == SPWAVE_READ;
  std::vector<Graph> Tables(1 + Reads, Graph(G.size()));
  parallelFor(Tables.size(), [&](size_t Pass) {
    Tracer(C, Wanted, /*Reverse=*/Pass == 1, Due).fill(Tables[Pass]);
  });
  if (Reads)
    Tables[0].add(Tables[1]);
  G.add(Tables[0]);
}

namespace {
struct ExtentTracer : spwave_tracer, CallbackTarget {
  static void receive(spwave_tracer *Self, uint32_t Access, uintptr_t Low,
                      uintptr_t High, int64_t /*Segment*/) {
    auto &T = static_cast<ExtentTracer &>(*Self);
    uintptr_t Base = T.C.base(T.C.accesses()[Access].array);
    if (Low < High)
      T.attempt([&] {
        T.Touched[Access].insert(Range{static_cast<int64_t>(Low - Base),
                                       static_cast<int64_t>(High - Base)});
      });
  }

  const Call &C;
  std::vector<RangeSet> Touched;
};
} // namespace

void spwave::rt::traceExtents(const Call &C, std::vector<RangeList> &Touched,
                              Deadline Due) {
  std::vector<uint8_t> Wanted;
  for (const spwave_access &Access : C.accesses())
    Wanted.push_back(Access.role == SPWAVE_READ || Access.role == SPWAVE_WRITE);
  ExtentTracer T = {{Wanted.data(), ExtentTracer::receive},
                    {},
                    C,
                    std::vector(Wanted.size(), RangeSet(MinPageBytes - 1))};
  for (uint64_t Iteration = 0; Iteration < C.Args.trips; ++Iteration) {
    if (Iteration % Graph::BlockSize == 0)
      Due.check();
    C.Info.trace(&C.Args, &T, Iteration);
    T.rethrowFailure();
  }
  for (size_t A = 0; A < Wanted.size(); ++A)
    if (Wanted[A])
      Touched[A] = T.Touched[A].list();
}
