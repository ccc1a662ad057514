//===- DirectInspector.cpp - The first pass of an inspection --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/DirectInspector.h"
#include "runtime/graph/ChunkGraph.h"
#include "runtime/inspector/Callback.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/os/Host.h"
#include "runtime/privatization/Histograms.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include <atomic>
#include <mutex>
#include <utility>

using namespace spwave::rt;

/// How far an access may stray from what it has touched and still extend the
/// same range. Holes in a range are hashed with it, so they must be smaller
/// than a page.
static int64_t gapFor(const spwave_access &Access, RowRanges Rows) {
  return Access.array == SPWAVE_NO_ARRAY && Rows == RowRanges::Separate
             ? 64
             : MinPageBytes / 4;
}

static std::vector<RangeSet>
emptyRangeSets(const Call &C, RowRanges Rows = RowRanges::Separate) {
  std::vector<RangeSet> Sets;
  for (const spwave_access &Access : C.accesses())
    Sets.emplace_back(gapFor(Access, Rows));
  return Sets;
}

static bool hasRows(const Call &C) {
  return std::ranges::count(C.accesses(), SPWAVE_NO_ARRAY,
                            &spwave_access::array);
}

bool spwave::rt::canJoinRows(const Call &C) {
  return hasRows(C) &&
         std::ranges::all_of(C.accesses(), [](const spwave_access &Access) {
           return Access.array != SPWAVE_NO_ARRAY ||
                  Access.role == SPWAVE_READ || Access.role == SPWAVE_INDEX;
         });
}

namespace {
/// One thread's side of an inspection.
class DirectInspector : public spwave_inspection, public CallbackTarget {
public:
  /// \p ProbeBytes is how much memory is probed at a time.
  DirectInspector(const Call &C, uintptr_t ProbeBytes,
                  RowRanges Rows = RowRanges::Separate)
      : spwave_inspection{}, C(C), ProbeBytes(ProbeBytes), Rows(Rows),
        Touched(emptyRangeSets(C, Rows)), Probed(Touched.size()),
        Windows(Touched.size()), Hulls(Touched.size()),
        Tallies(Graph::BlockSize) {
    windows = Windows.data();
    hulls = Hulls.data();
    tallies = Tallies.data();
    shadow = &Shadow.window(0, 0);
  }

  /// Fills in the tallies of a block, and returns the steps that it took.
  uint64_t inspectBlock(uint32_t Begin, uint32_t End, Deadline Due = {});
  const RangeList &touched(size_t Access) { return Touched[Access].list(); }

  Range record(uint32_t Access, spwave_range Addresses);
  void recordAny(uint32_t Access, spwave_range Addresses) {
    if (static_cast<intptr_t>(Addresses.low) <
        static_cast<intptr_t>(Addresses.high))
      record(Access, Addresses);
  }
  void admit(uint32_t Access, spwave_range Addresses);
  void growEdges();

private:
  spwave_range readableAround(spwave_range Addresses);

  const Call &C;
  uintptr_t ProbeBytes;
  RowRanges Rows;
  std::vector<RangeSet> Touched;
  std::vector<size_t> Probed; ///< The size of each set when it last was.
  std::vector<spwave_range> Windows, Hulls;
  std::vector<spwave_tally> Tallies;
  std::vector<int32_t> Edges;
  RangeSet KnownReadable;
  Histograms Shadow = {BinType{1, SPWAVE_OR}, 1, 1, MaxHistogramBytes, {}};
};
} // namespace

Range DirectInspector::record(uint32_t Access, spwave_range Addresses) {
  uintptr_t Base = C.base(C.accesses()[Access].array);
  Range Offsets = {static_cast<int64_t>(Addresses.low - Base),
                   static_cast<int64_t>(Addresses.high - Base)};
  if (Addresses.low > MaxOffset || Offsets.Low < -MaxOffset ||
      Offsets.High > MaxOffset || Offsets.Low > Offsets.High ||
      Touched[Access].size() > MaxRanges)
    throw GiveUp(SerialReason::OverLimit);
  // Indices that a guard keeps the loop from using can take a range each.
  if (RangeSet &Set = Touched[Access];
      Set.size() > std::max(MaxWildRanges, 2 * Probed[Access])) {
    Probed[Access] = Set.list().size();
    if (Probed[Access] > MaxWildRanges && areMostlyUnreadable(Set.list(), Base))
      throw GiveUp(SerialReason::WildIndices);
  }
  return Touched[Access].insert(Offsets);
}

/// Returns readable pages that contain \p Addresses.
spwave_range DirectInspector::readableAround(spwave_range Addresses) {
  auto Around = [&](uintptr_t Unit) {
    return spwave_range{Addresses.low & -Unit,
                        (Addresses.high + Unit - 1) & -Unit};
  };
  auto Key = [](spwave_range Pages) {
    return Range{static_cast<int64_t>(Pages.low),
                 static_cast<int64_t>(Pages.high)};
  };
  spwave_range Needed = Around(MinPageBytes);
  if (Needed.low >= Needed.high || Needed.high > MaxOffset)
    throw GiveUp(SerialReason::Unreadable);
  std::optional<Range> Known = KnownReadable.find(Key(Needed));
  if (!Known) {
    // One system call for many pages is cheaper, if they are all there.
    spwave_range Pages = Around(ProbeBytes);
    if (!isReadable(Pages.low, Pages.high)) {
      Pages = Needed;
      if (!isReadable(Pages.low, Pages.high))
        throw GiveUp(SerialReason::Unreadable);
    }
    Known = KnownReadable.insert(Key(Pages));
  }
  return {static_cast<uintptr_t>(Known->Low),
          static_cast<uintptr_t>(Known->High)};
}

void DirectInspector::admit(uint32_t Access, spwave_range Addresses) {
  const spwave_access &Info = C.accesses()[Access];
  uintptr_t Base = C.base(Info.array);
  uintptr_t Gap = gapFor(Info, Rows);
  recordAny(Access, std::exchange(Hulls[Access], Addresses));
  Range Known = record(Access, Addresses);
  spwave_range Window = {std::max(Base + Known.Low, Gap) - Gap,
                         Base + Known.High + Gap};
  // An earlier iteration may leave the loop or change the indices, so even a
  // load that looks certain is probed.
  if (Info.role == SPWAVE_INDEX) {
    // What has been admitted before is readable, and so are the holes in it.
    spwave_range Pages = readableAround(Addresses);
    Window = {std::max(Window.low, std::min(Pages.low, Base + Known.Low)),
              std::min(Window.high, std::max(Pages.high, Base + Known.High))};
  }
  Windows[Access] = Window;
}

void DirectInspector::growEdges() {
  if (Edges.size() >= MaxBlockEdges)
    throw GiveUp(SerialReason::OverLimit);
  Edges.resize(std::max<size_t>(2 * Edges.size(), Graph::BlockSize));
  edges = Edges.data();
  edge_capacity = Edges.size();
}

uint64_t DirectInspector::inspectBlock(uint32_t Begin, uint32_t End,
                                       Deadline Due) {
  // A step takes about a nanosecond, so no block runs far past the deadline.
  uint64_t Allowed = std::min<uint64_t>(MaxBlockSteps, Due.check());
  steps_left = Allowed;
  std::ranges::fill(Hulls, spwave_range{INT64_MAX, uintptr_t{1} << 63});
  uint32_t Verdict = C.Info.inspect(&C.Args, this, Begin, End);
  rethrowFailure();
  switch (Verdict) {
  case SPWAVE_INSPECTED:
    for (uint32_t Access = 0; Access < Hulls.size(); ++Access)
      recordAny(Access, Hulls[Access]);
    return Allowed - steps_left + (End - Begin);
  case SPWAVE_EXITS_EARLY:
    throw GiveUp(SerialReason::EarlyExit);
  case SPWAVE_LEAVES_DIRT:
    throw GiveUp(SerialReason::ScratchInUse);
  case SPWAVE_OVERFLOWS:
    throw GiveUp(SerialReason::Overflow);
  default:
    throw GiveUp(Allowed < MaxBlockSteps ? SerialReason::SlowInspection
                                         : SerialReason::OverLimit);
  }
}

/// How many times as long as its direct pass a whole inspection takes. Rows
/// with no common base leave a range each, to be sorted and hashed.
static double weightOf(const Call &C, RowRanges Rows) {
  bool IsSorted = hasRows(C) && Rows == RowRanges::Separate;
  return !C.has(SPWAVE_SUMMARISED) ? 4 : IsSorted ? 3.5 : 1.25;
}

DirectInspection spwave::rt::inspectDirectly(const Call &C, Deadline Due,
                                             RowRanges Rows) {
  if (C.Args.trips > MaxTrips)
    throw GiveUp(SerialReason::OverLimit);
  DirectInspection Result{Graph(C.Args.trips)};
  Graph &Table = Result.Edges;
  Result.Recurrences.resize((C.Args.trips + 1) * C.Info.num_recurrences);
  C.Args.recurrences = Result.Recurrences.data();

  std::vector<RangeSet> Touched = emptyRangeSets(C, Rows);
  std::mutex ResultLock;
  size_t Blocks = Table.numBlocks();
  std::atomic<size_t> NextBlock = 0;
  std::atomic<bool> Started = false, Failed = false;
  double Weight = weightOf(C, Rows);
  requireTeam();
  Result.TeamSize = onEachThread([&](unsigned, unsigned TeamSize) {
    // With recurrences, each iteration needs the one before.
    if (Started.exchange(true) && C.Info.num_recurrences)
      return;
    DirectInspector Mine(C, 32 * MinPageBytes, Rows);
    // Each new place costs many calls to admit, so a thread takes one share.
    size_t Batch = (Blocks + TeamSize - 1) / TeamSize;
    Forecast End(Due, C.Info.num_recurrences ? Blocks : Batch, Weight);
    try {
      for (size_t First = 0; (First = NextBlock.fetch_add(Batch)) < Blocks;)
        for (size_t B = First; B < std::min(First + Batch, Blocks) && !Failed;
             ++B) {
          Mine.inspectBlock(Graph::blockBegin(B), Table.blockEnd(B), Due);
          Table.setBlock(B, Mine.edges, Mine.tallies);
          End.notePart();
        }
    } catch (...) {
      Failed = true;
      throw;
    }
    std::lock_guard Guard(ResultLock);
    for (size_t A = 0; A < Touched.size(); ++A)
      Touched[A].insert(Mine.touched(A));
    if (Mine.refuted)
      Result.Refuted = C.Info.properties[Mine.refuted - 1];
  });

  for (RangeSet &Set : Touched)
    Result.Touched.push_back(Set.take());
  return Result;
}

Extents spwave::rt::inspectExtents(const Call &C, uint64_t End,
                                   unsigned Shares) {
  if (End > MaxTrips)
    throw GiveUp(SerialReason::OverLimit);
  std::vector<RangeSet> Touched = emptyRangeSets(C);
  Extents Result = {{}, std::vector<uint64_t>(Shares)};
  std::mutex ResultLock;
  size_t Parts = std::min(describeMachine().Threads, Shares);
  parallelFor(Parts, [&](size_t Part) {
    DirectInspector Mine(C, 32 * MinPageBytes);
    for (size_t S = Shares * Part / Parts; S < Shares * (Part + 1) / Parts;
         ++S) {
      Mine.inspectBlock(End * S / Shares, End * (S + 1) / Shares);
      Result.Work[S] = Mine.tallies->work;
    }
    // The compiler took the iterations to be independent on these grounds.
    if (Mine.refuted)
      throw GiveUp(SerialReason::Subscripts);
    std::lock_guard Guard(ResultLock);
    for (size_t A = 0; A < Touched.size(); ++A)
      Touched[A].insert(Mine.touched(A));
  });
  for (RangeSet &Set : Touched)
    Result.Touched.push_back(Set.take());
  return Result;
}

InspectionSample spwave::rt::sampleInspection(const Call &C) {
  constexpr uint64_t Places = 8, Length = 16;
  uint64_t Spacing = C.Args.trips / Places;
  if (C.Info.num_recurrences || Spacing < Length || C.Args.trips > MaxTrips)
    return {};
  DirectInspector Sampler(C, MinPageBytes);
  Deadline Due = {now() + 5 * Millisecond};
  InspectionSample Total = {.Iterations = C.Args.trips, .IsChain = true};
  for (uint64_t Place = 1; Place <= Places; ++Place) {
    uint64_t Begin = Place * Spacing - (Spacing + Length) / 2;
    Total.Steps += Sampler.inspectBlock(Begin, Begin + Length, Due);
    const int32_t *First = Sampler.edges;
    for (spwave_tally Tally : std::span(Sampler.tallies, Length)) {
      const int32_t *End = Sampler.edges + Tally.edges;
      auto IsNear = [&](int32_t Distance) {
        return std::cmp_less_equal(std::abs(Distance),
                                   nearDistance(Tally.work + 1));
      };
      Total.Work += Tally.work;
      Total.Loners += First != End && std::none_of(First, End, IsNear);
      Total.IsChain &= First != End && std::all_of(First, End, IsNear);
      First = End;
    }
  }
  for (uint64_t *Count : {&Total.Work, &Total.Steps, &Total.Loners})
    *Count = *Count * Spacing / Length;
  return Total;
}

void spwave_record(spwave_inspection *Findings, uint32_t Access, uintptr_t Low,
                   uintptr_t High) {
  auto &S = static_cast<DirectInspector &>(*Findings);
  S.attempt([&] { S.recordAny(Access, {Low, High}); });
}

int spwave_admit(spwave_inspection *Findings, uint32_t Access, uintptr_t Low,
                 uintptr_t High) {
  auto &S = static_cast<DirectInspector &>(*Findings);
  return S.attempt([&] { S.admit(Access, {Low, High}); });
}

int spwave_extend(spwave_inspection *Findings, uint32_t Access, uintptr_t Low,
                  uintptr_t High) {
  const spwave_range &Window = Findings->windows[Access];
  bool Within = Window.low <= Low && Low < Window.high && High <= Window.high;
  if (!Within && !spwave_admit(Findings, Access, Low, High))
    return 0;
  spwave_range &Hull = Findings->hulls[Access];
  Hull.low = std::min<intptr_t>(Hull.low, Low);
  Hull.high = std::max<intptr_t>(Hull.high, High);
  return 1;
}

int spwave_grow_edges(spwave_inspection *Findings) {
  auto &S = static_cast<DirectInspector &>(*Findings);
  return S.attempt([&] { S.growEdges(); });
}
