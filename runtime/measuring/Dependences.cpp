//===- Dependences.cpp - What a trace says of a loop's variables ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/measuring/Dependences.h"
#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

using namespace spwave::rt;

/// Sums or last values in this many bytes can be settled after the loop. More
/// are a scatter, whose updates order the iterations.
static constexpr size_t MaxTotalBytes = 512, MaxScalarBytes = 8;

namespace {
struct Touch {
  uint32_t Iteration = 0; ///< They count from one, so zero is none.
  const spwave_event *Event = nullptr;
};

struct TracedVariable {
  Finding verdict() const;
  bool ordersIterations() const;

  /// The nearest conflict of each kind.
  std::array<std::optional<Finding>, Finding::Call> Conflicts;
  size_t Bytes = 0;
  uint32_t Place = 0;
  bool IsRead = false, IsLocal = false;
  /// An iteration has written a location twice.
  bool Rewrites = false;
  /// An iteration has left something other than a constant.
  bool LeavesData = false;
};

struct Location {
  TracedVariable *Owner = nullptr;
  Touch Writer = {};
  /// The earlier iteration's write that the writer has only accumulated on.
  Touch Inherited = {};
  /// The latest two iterations to read what they have not written.
  std::array<Touch, 2> Readers = {};
};

struct TracedEdge {
  uint32_t From, To;
  const TracedVariable *Through;
};

class Replay {
public:
  Replay(std::span<const TraceRecord> Trace,
         std::span<const spwave_event> Events);
  Dependences run();

private:
  template <typename Callable>
  void forEachGranule(const TraceRecord &R, Callable Visit) const {
    for (uintptr_t At = R.Address >> Shift;
         R.Bytes && At << Shift < R.Address + R.Bytes; ++At)
      Visit(At);
  }
  void conflict(Finding::Kind What, const Location &L, Touch Earlier,
                Touch Now);
  void read(Location &L, Touch Now);
  void write(Location &L, Touch Now);
  double parallelism() const;

  std::span<const TraceRecord> Trace;
  std::span<const spwave_event> Events;
  /// No write covers part of a granule of this many bits.
  int Shift = 3;
  std::map<uint32_t, TracedVariable> Variables;
  std::unordered_map<uintptr_t, Location> Written;
  std::vector<TracedEdge> Edges;
  std::vector<uint64_t> Work = {0}; ///< Of each iteration.
};
} // namespace

static bool accumulates(const spwave_event &E) {
  return E.kind == SPWAVE_ACCUMULATES || E.kind == SPWAVE_ACCUMULATES_FLOATS;
}

static bool writes(const spwave_event &E) {
  return E.kind == SPWAVE_STORES || E.kind == SPWAVE_STORES_CONSTANT ||
         accumulates(E);
}

Finding TracedVariable::verdict() const {
  Finding Worst = {Finding::Independent, Place, Place};
  for (const std::optional<Finding> &Found : Conflicts)
    Worst = Found.value_or(Worst);
  if (Worst.What == Finding::Flow && Rewrites && !LeavesData)
    Worst.What = Finding::Reset;
  if (Worst.What == Finding::Output && IsRead)
    Worst.What = Finding::Private;
  Worst.IsScalar = Bytes <= MaxScalarBytes;
  return Worst;
}

bool TracedVariable::ordersIterations() const {
  Finding::Kind What = verdict().What;
  return (What > Finding::Output && Bytes > MaxScalarBytes) ||
         (What >= Finding::FloatingReduction && Bytes > MaxTotalBytes);
}

Replay::Replay(std::span<const TraceRecord> Trace,
               std::span<const spwave_event> Events)
    : Trace(Trace), Events(Events) {
  auto IsWrite = [&](const TraceRecord &R) {
    return R.Event != TraceRecord::Iteration && writes(Events[R.Event]);
  };
  for (const TraceRecord &R : Trace)
    if (IsWrite(R))
      Shift = std::min(Shift, std::countr_zero(R.Address | R.Bytes));
  for (const TraceRecord &R : Trace)
    if (IsWrite(R))
      forEachGranule(R, [&](uintptr_t At) {
        if (TracedVariable *&Owner = Written[At].Owner; !Owner) {
          Owner = &Variables[Events[R.Event].variable];
          Owner->Place = Events[R.Event].place;
          Owner->Bytes += size_t{1} << Shift;
        }
      });
}

void Replay::conflict(Finding::Kind What, const Location &L, Touch Earlier,
                      Touch Now) {
  if (!Earlier.Iteration || Earlier.Iteration == Now.Iteration)
    return;
  uint32_t Distance = Now.Iteration - Earlier.Iteration;
  if (std::optional<Finding> &Known = L.Owner->Conflicts[What];
      !Known || Distance < Known->Distance)
    Known = {What, Earlier.Event->place, Now.Event->place, Distance};
  if (Edges.empty() || Edges.back().From != Earlier.Iteration ||
      Edges.back().To != Now.Iteration || Edges.back().Through != L.Owner)
    Edges.push_back({Earlier.Iteration, Now.Iteration, L.Owner});
}

void Replay::read(Location &L, Touch Now) {
  L.Owner->IsRead = true;
  bool IsOwn = L.Writer.Iteration == Now.Iteration;
  conflict(Finding::Flow, L, IsOwn ? L.Inherited : L.Writer, Now);
  if (!IsOwn && L.Readers[0].Iteration != Now.Iteration)
    L.Readers = {Now, L.Readers[0]};
}

void Replay::write(Location &L, Touch Now) {
  for (Touch Reader : std::exchange(L.Readers, {}))
    conflict(Finding::Anti, L, Reader, Now);
  bool Adds = accumulates(*Now.Event);
  if (L.Writer.Iteration == Now.Iteration) {
    L.Owner->Rewrites = true;
  } else if (L.Inherited = L.Writer; L.Writer.Iteration) {
    L.Owner->LeavesData |= L.Writer.Event->kind != SPWAVE_STORES_CONSTANT;
    Finding::Kind Sum = Now.Event->kind == SPWAVE_ACCUMULATES
                            ? Finding::Reduction
                            : Finding::FloatingReduction;
    conflict(!Adds                                     ? Finding::Output
             : L.Writer.Event->kind == Now.Event->kind ? Sum
                                                       : Finding::Flow,
             L, L.Writer, Now);
  }
  if (!Adds)
    L.Inherited = {};
  L.Writer = Now;
}

double Replay::parallelism() const {
  // Edges are in the order of the iterations that they lead to.
  std::vector<uint64_t> Ends(Work.size());
  uint64_t Total = 0, Longest = 1;
  auto Next = Edges.begin();
  for (uint32_t Iteration = 1; Iteration < Work.size(); ++Iteration) {
    uint64_t Start = 0;
    for (; Next != Edges.end() && Next->To == Iteration; ++Next)
      if (Ends[Next->From] > Start && Next->Through->ordersIterations())
        Start = Ends[Next->From];
    Ends[Iteration] = Start + Work[Iteration];
    Longest = std::max(Longest, Ends[Iteration]);
    Total += Work[Iteration];
  }
  return static_cast<double>(Total) / static_cast<double>(Longest);
}

Dependences Replay::run() {
  Dependences Result;
  for (const TraceRecord &R : Trace) {
    if (R.Event == TraceRecord::Iteration) {
      Work.push_back(1);
      continue;
    }
    ++Work.back();
    const spwave_event &E = Events[R.Event];
    if (const TraceRecord *Next = &R + 1;
        E.kind == SPWAVE_CALLS && &R != &Trace.back() &&
        (Next->Event == TraceRecord::Iteration || Next->Address != R.Address))
      Result.ByName[E.variable] = {Finding::Call, E.place, E.place};
    Touch Now = {static_cast<uint32_t>(Work.size() - 1), &E};
    forEachGranule(R, [&](uintptr_t At) {
      auto Entry = Written.find(At);
      if (Entry == Written.end())
        return;
      Location &L = Entry->second;
      if (E.kind == SPWAVE_ALLOCATES) {
        L = {L.Owner};
        L.Owner->IsLocal = true;
      } else {
        writes(E) ? write(L, Now) : read(L, Now);
      }
    });
  }
  for (const auto &[Name, Variable] : Variables)
    if (Finding Found = Variable.verdict();
        Found.What != Finding::Independent || !Variable.IsLocal)
      Result.ByName.try_emplace(Name, Found);
  Result.Iterations = Work.size() - 1;
  Result.Accesses = Trace.size() - Result.Iterations;
  Result.Parallelism = parallelism();
  return Result;
}

Dependences spwave::rt::findDependences(std::span<const TraceRecord> Trace,
                                        std::span<const spwave_event> Events) {
  return Replay(Trace, Events).run();
}

void Dependences::merge(const Dependences &Other) {
  for (auto [Name, Found] : Other.ByName)
    if (Finding &Own = ByName.try_emplace(Name, Found).first->second;
        Found.What > Own.What)
      Own = Found;
  if (Other.Accesses + Other.Iterations < Accesses + Iterations)
    return;
  Iterations = Other.Iterations;
  Accesses = Other.Accesses;
  Parallelism = Other.Parallelism;
}
