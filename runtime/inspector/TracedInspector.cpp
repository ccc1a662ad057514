//===- TracedInspector.cpp - Dependences from addresses -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/TracedInspector.h"
#include "runtime/graph/Coarsener.h"
#include "runtime/inspector/Callback.h"
#include "runtime/inspector/WriterTable.h"
#include <bit>

using namespace spwave::rt;

/// Is set in a cell of the forward pass that has been read since it was
/// written.
static constexpr uint32_t WasRead = uint32_t{1} << 31;

namespace {
/// One pass over the loop. \p Pass has touch(), begin() and end().
template <typename Pass>
class Tracer : public spwave_tracer, public CallbackTarget {
public:
  /// Returns early once \p IsNeedless is set.
  Graph run(const std::atomic<bool> &IsNeedless);

private:
  friend Pass;
  Tracer(const Call &C, const std::vector<uint8_t> &Wanted, Deadline Due);

  void addEdge(uint32_t Other) {
    auto Distance = static_cast<int32_t>(Other - Iteration);
    if (Edges.size() > FirstOwnEdge && Edges.back() == Distance)
      return;
    if (Edges.size() >= MaxBlockEdges)
      throw GiveUp(SerialReason::OverLimit);
    Edges.push_back(Distance);
  }

  const Call &C;
  uint32_t Iteration = 0;
  std::vector<int32_t> Edges;
  size_t FirstOwnEdge = 0;
  std::optional<Coarsener> Runs;
  WriterTable Writers;
  uint64_t Work = 0; ///< Counts cells, and a few more for each report.

  static void receive(spwave_tracer *Self, uint32_t Access, uintptr_t Low,
                      uintptr_t High, int64_t Segment);
  void traceBlock(Graph &Table, size_t Block, Forecast &End, uint32_t PartSize);

  Deadline Due;
};

/// A cell has the next iteration to write it, plus one.
class ReversePass : public Tracer<ReversePass> {
public:
  static constexpr bool IsReverse = true;
  ReversePass(const Call &C, const std::vector<uint8_t> &Wanted, Deadline Due)
      : Tracer(C, Wanted, Due) {}

  void begin() {}
  void touch(uintptr_t First, uintptr_t Last, const spwave_access &Info);
  void end() {}
};

/// A cell has the latest writer: a number in the PartGraph if there is one, and
/// otherwise the iteration plus one.
class ForwardPass : public Tracer<ForwardPass> {
public:
  static constexpr bool IsReverse = false;
  /// \p Parts is null unless \p Method asks for them.
  ForwardPass(const Call &C, const TraceMethod &Method, Deadline Due,
              PartGraph *Parts);

  void begin();
  void touch(uintptr_t First, uintptr_t Last, const spwave_access &Info);
  void end();

  /// Counts the cells that were read and then written.
  uint64_t Overwrites = 0;

private:
  void beginPart(uint32_t Step);
  void depend(uint32_t Writer);
  bool read(uintptr_t First, uintptr_t Last, uint32_t Own);
  void readRow(uintptr_t First, uintptr_t Last, uint32_t Own);
  void write(uintptr_t First, uintptr_t Last, uint32_t Own);
  void dropImpliedEdges();

  PartGraph *Parts;
  uint64_t PartWork, WorkBefore = 0, StepsBefore = 0;
  /// What stands for this iteration, and for its part.
  uint32_t End = 0, Current = 0;
  uint32_t LatestWriter = 0; ///< The latest that the part has depended on.
  /// Cells that have been read, and a writer that comes after all of theirs.
  /// That holds until any cell that has been read is written.
  struct Row {
    uintptr_t First = 0, End = 0;
    uint32_t Writer = 0;
    uint64_t Overwrites = 0;
    Row *Next = nullptr; ///< The one that was last read after it.
  };
  Row &findRow(uintptr_t First);

  std::unordered_map<uintptr_t, Row> Rows; ///< By their first cells.
  Row *LatestRow = nullptr;                ///< If this step has read one.
  Row *PreviousRow = nullptr;              ///< The same, in any step.
  /// For each part or end, the latest part that has depended on it.
  std::vector<uint32_t> LatestUser;
  /// For each iteration, the latest one that has depended on it, and the one
  /// before.
  std::vector<std::array<uint32_t, 2>> Users;
};
} // namespace

template <typename Pass>
Tracer<Pass>::Tracer(const Call &C, const std::vector<uint8_t> &Wanted,
                     Deadline Due)
    : spwave_tracer{Wanted.data(), receive, 0}, C(C), Due(Due) {
  uint32_t Granules = 0;
  for (size_t A = 0; A < Wanted.size(); ++A)
    if (Wanted[A])
      Granules |= C.accesses()[A].granule;
  Writers.CellShift = std::countr_zero(Granules);
  Writers.ProbesPages = !C.IsSnapshot;
}

template <typename Pass>
void Tracer<Pass>::receive(spwave_tracer *Self, uint32_t Access, uintptr_t Low,
                           uintptr_t High, int64_t Segment) {
  constexpr uint64_t PerReport = 8;
  if (Low >= High)
    return;
  auto &T = static_cast<Pass &>(*Self);
  const spwave_access &Info = T.C.accesses()[Access];
  uintptr_t First = Low >> T.Writers.CellShift,
            Last = (High - 1) >> T.Writers.CellShift;
  uint64_t Cells = Last - First + 1;
  if (T.wanted[Access] == TraceSegments)
    First = Last = WriterTable::cellOfSegment(Info.array, Segment);
  T.attempt([&] { T.touch(First, Last, Info); });
  T.Work += PerReport + Cells;
}

template <typename Pass>
void Tracer<Pass>::traceBlock(Graph &Table, size_t Block, Forecast &End,
                              uint32_t PartSize) {
  constexpr uint64_t WorkPerCheck = uint64_t{1} << 18;
  uint32_t Begin = Graph::blockBegin(Block);
  uint32_t Count = Table.blockEnd(Block) - Begin;
  std::array<spwave_tally, Graph::BlockSize> Tallies{};
  Edges.clear();
  uint64_t NextCheck = 0;
  for (uint32_t Step = 0; Step < Count; ++Step) {
    uint32_t I = Pass::IsReverse ? Count - 1 - Step : Step;
    Iteration = Begin + I;
    FirstOwnEdge = Edges.size();
    steps = 0;
    static_cast<Pass *>(this)->begin();
    C.Info.trace(&C.Args, this, Iteration);
    rethrowFailure();
    static_cast<Pass *>(this)->end();
    if (Work >= NextCheck) {
      NextCheck = Work + WorkPerCheck;
      Due.check();
    }
    Tallies[I].edges = Edges.size() - FirstOwnEdge;
    if ((Iteration & (PartSize - 1)) == 0)
      End.notePart();
  }
  if (Pass::IsReverse)
    std::ranges::reverse(Edges);
  for (uint32_t I = 1; I < Count; ++I)
    Tallies[I].edges += Tallies[I - 1].edges;
  if (Runs)
    Runs->coarsen(Edges, {Tallies.data(), Count});
  Table.setBlock(Block, Edges.data(), Tallies.data());
}

template <typename Pass>
Graph Tracer<Pass>::run(const std::atomic<bool> &IsNeedless) {
  Graph Table(C.Args.trips);
  // A loop of few iterations must show its pace early too.
  constexpr uint32_t LeastParts = 64;
  uint32_t PartSize = std::bit_floor(
      std::clamp(Table.size() / LeastParts, 1U, Graph::BlockSize));
  // The passes' graphs have yet to be merged and cut. The end of a
  // factorization says nothing of the rest.
  Forecast End(Pass::IsReverse ? Deadline() : Due, Table.size() / PartSize,
               /*Weight=*/1.15);
  size_t Blocks = Table.numBlocks();
  for (size_t Step = 0; Step < Blocks && !IsNeedless; ++Step)
    traceBlock(Table, Pass::IsReverse ? Blocks - 1 - Step : Step, End,
               PartSize);
  return Table;
}

/// Whether all \p Cells are \p Value. Without an early exit it is vectorized.
static bool areAll(std::span<const uint32_t> Cells, uint32_t Value) {
  uint32_t Differences = 0;
  for (uint32_t Cell : Cells)
    Differences |= Cell ^ Value;
  return Differences == 0;
}

inline void ReversePass::touch(uintptr_t First, uintptr_t Last,
                               const spwave_access &Info) {
  while (First <= Last) {
    std::span Cells = Writers.from(First, Last);
    First += Cells.size();
    if (Info.role == SPWAVE_WRITE) {
      std::ranges::fill(Cells, Iteration + 1);
      continue;
    }
    for (uint32_t Writer :
         areAll(Cells.subspan(1), Cells[0]) ? Cells.first(1) : Cells)
      if (Writer && Writer != Iteration + 1)
        addEdge(Writer - 1);
  }
}

ForwardPass::ForwardPass(const Call &C, const TraceMethod &Method, Deadline Due,
                         PartGraph *Parts)
    : Tracer(C, Method.Modes, Due), Parts(Parts),
      PartWork(Method.PartWork.value_or(0)),
      Users(C.has(SPWAVE_HAS_STEPS) ? C.Args.trips : 0) {
  if (Parts)
    Parts->Parts.push_back({});
  if (Method.RunLength)
    Runs.emplace(C.Args.trips, *Method.RunLength);
}

void ForwardPass::beginPart(uint32_t Step) {
  if (Parts->Parts.size() == WasRead || Parts->Links.size() > INT32_MAX)
    throw GiveUp(SerialReason::OverLimit);
  Parts->Parts.back().Work =
      std::min<uint64_t>(Work - std::exchange(WorkBefore, Work), UINT32_MAX);
  Current = Parts->Parts.size();
  Parts->Parts.push_back(
      {Iteration, Step, 0, static_cast<uint32_t>(Parts->Links.size())});
  LatestUser.resize(Parts->Parts.size());
  LatestWriter = 0;
}

inline void ForwardPass::begin() {
  End = Current = Iteration + 1;
  LatestWriter = StepsBefore = 0;
  LatestRow = nullptr;
  if (!Parts)
    return;
  beginPart(0);
  Parts->Ends.push_back(End = Current);
  beginPart(0);
}

inline void ForwardPass::depend(uint32_t Writer) {
  if (!Writer || Writer >= End || Writer == LatestWriter)
    return;
  uint32_t Other = Writer - 1;
  if (Parts) {
    // Whoever has last extended a row has also waited for its pivot.
    if (std::exchange(LatestUser[Writer], Current) == LatestWriter &&
        LatestWriter)
      return;
    Parts->Links.push_back(Writer);
    Other = Parts->Parts[Writer].Iteration;
  }
  LatestWriter = Writer;
  if (!Users.empty()) {
    if (Users[Other][0] == Iteration)
      return;
    Users[Other] = {Iteration, Users[Other][0]};
  }
  addEdge(Other);
}

/// Returns whether all the cells are other iterations'. Whoever overwrites this
/// one's must wait for its reads too.
inline bool ForwardPass::read(uintptr_t First, uintptr_t Last, uint32_t Own) {
  bool AreOthers = true;
  Writers.forEach(First, Last, [&](uint32_t &Cell) {
    bool IsOther = (Cell & ~WasRead) < End;
    depend(Cell & ~WasRead);
    Cell = IsOther ? Cell | WasRead : Own | (Cell & WasRead);
    AreOthers &= IsOther;
  });
  return AreOthers;
}

/// Most iterations read their rows in the same order as the one before.
inline ForwardPass::Row &ForwardPass::findRow(uintptr_t First) {
  if (PreviousRow && PreviousRow->Next && PreviousRow->Next->First == First)
    return *(PreviousRow = PreviousRow->Next);
  // There are about as many as iterations, unless reads start anywhere.
  if (Rows.size() > 2 * C.Args.trips) {
    Rows.clear();
    PreviousRow = nullptr;
  }
  Row &Found = Rows.try_emplace(First, First).first->second;
  if (PreviousRow)
    PreviousRow->Next = &Found;
  return *(PreviousRow = &Found);
}

/// A factorization reads each row again and again, as it is or once it has
/// grown.
void ForwardPass::readRow(uintptr_t First, uintptr_t Last, uint32_t Own) {
  Row &Known = *(LatestRow = &findRow(First));
  if (Known.End == Last + 1 && Known.Writer < End &&
      Known.Overwrites == Overwrites)
    return depend(Known.Writer);
  uint32_t Writer = Writers[First] & ~WasRead;
  bool HasOneWriter = true;
  Writers.forEach(First, Last, [&](uint32_t Cell) {
    HasOneWriter &= (Cell & ~WasRead) == Writer;
  });
  if (!read(First, Last, Own))
    LatestRow = nullptr;
  else
    Known = {First, Last + 1, HasOneWriter ? Writer : UINT32_MAX, Overwrites,
             Known.Next};
}

inline void ForwardPass::write(uintptr_t First, uintptr_t Last, uint32_t Own) {
  // A step that appends to a row comes after all that wrote the row. So it can
  // stand for them, and the next to read the row gets one link and not many.
  bool Appends = LatestRow && LatestRow->End == First;
  Writers.forEach(First, Last, [&](uint32_t &Cell) {
    Overwrites += (Cell & WasRead) != 0;
    depend(std::exchange(Cell, Appends ? Own | WasRead : Own) & ~WasRead);
  });
  if (Appends) {
    LatestRow->End = Last + 1;
    LatestRow->Writer = Own;
  }
}

inline void ForwardPass::touch(uintptr_t First, uintptr_t Last,
                               const spwave_access &Info) {
  if (steps != StepsBefore) {
    StepsBefore = steps;
    LatestRow = nullptr;
    if (Parts && Work - WorkBefore >= PartWork && steps <= UINT32_MAX)
      beginPart(steps);
  }
  constexpr uintptr_t LeastRow = 4;
  uint32_t Own = Info.flags & SPWAVE_IN_STEP ? Current : End;
  if (Info.role == SPWAVE_WRITE)
    write(First, Last, Own);
  else if (Last - First >= LeastRow && C.has(SPWAVE_HAS_STEPS))
    readRow(First, Last, Own);
  else
    read(First, Last, Own);
}

/// A row of a factor needs hundreds of others, but most of them through
/// another.
void ForwardPass::dropImpliedEdges() {
  auto IsImplied = [&](int32_t Distance) {
    uint32_t Between = Users[Iteration + Distance][1];
    return Between && Users[Between][0] == Iteration;
  };
  Edges.erase(
      std::remove_if(Edges.begin() + static_cast<ptrdiff_t>(FirstOwnEdge),
                     Edges.end(), IsImplied),
      Edges.end());
}

inline void ForwardPass::end() {
  if (!Users.empty())
    dropImpliedEdges();
  if (Parts && Iteration + 1 == C.Args.trips) {
    beginPart(0);
    Parts->Ends.push_back(Current);
  }
}

void Trace::forward() {
  // Whether it ends well or not, the other pass may then be of no use.
  try {
    ForwardPass Pass(C, Method, Due, Parts ? &*Parts : nullptr);
    Flow = Pass.run(IsReverseNeedless);
    IsReverseNeedless = !Pass.Overwrites;
  } catch (...) {
    IsReverseNeedless = true;
    throw;
  }
}

void Trace::reverse() {
  // A scatter reads only what it writes, and so has no anti dependences.
  const std::vector<uint8_t> &Wanted = Method.Modes;
  bool Reads = false;
  for (size_t A = 0; A < Wanted.size(); ++A)
    Reads |= Wanted[A] && C.accesses()[A].role == SPWAVE_READ;
  if (Reads && !IsReverseNeedless)
    Anti = ReversePass(C, Wanted, Due).run(IsReverseNeedless);
}

std::optional<PartGraph> Trace::addTo(Graph &G) && {
  if (Anti && !IsReverseNeedless) {
    Flow.add(*Anti);
    if (Parts)
      Parts->Overwrites = std::move(Anti);
  }
  G.add(Flow);
  return std::move(Parts);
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
  ExtentTracer T = {{Wanted.data(), ExtentTracer::receive, 0},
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
