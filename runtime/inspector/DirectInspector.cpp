//===- DirectInspector.cpp - The first pass of an inspection --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/DirectInspector.h"
#include "runtime/graph/ChunkGraph.h"
#include "runtime/os/Host.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include <atomic>
#include <mutex>
#include <utility>

using namespace spwave::rt;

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

/// How many times as long as its direct pass a whole inspection takes. Rows
/// with no common base leave a range each, to be sorted and hashed.
static double weightOf(const Call &C, RowRanges Rows) {
  bool IsSorted = hasRows(C) && Rows == RowRanges::Separate;
  // The trace may be needless, or be left to another core.
  bool IsTraced = !C.has(SPWAVE_SUMMARISED) && !C.has(SPWAVE_ONLY_UPDATES) &&
                  !C.Info.env_bytes;
  return IsTraced ? 4 : IsSorted ? 3.5 : 1.25;
}

/// \p Latest has just inspected \p Block.
static void noteReach(const Call &C, const Recorder &Latest, const Graph &G,
                      size_t Block, Reach &Written) {
  for (size_t A = 0; A < C.accesses().size(); ++A) {
    const spwave_access &Info = C.accesses()[A];
    auto [Low, High] = Latest.hulls[A];
    if (Info.role != SPWAVE_WRITE ||
        static_cast<intptr_t>(Low) >= static_cast<intptr_t>(High))
      continue;
    Range &Hull =
        Written.hull(Block, std::ranges::find(Written.Arrays, Info.array) -
                                Written.Arrays.begin());
    Hull = hullOf(Hull, {static_cast<int64_t>(Low - C.base(Info.array)),
                         static_cast<int64_t>(High - C.base(Info.array))});
  }
  G.forEachStretch(Block, [&](const Stretch &S) {
    Written.Work[Block] += (S.Work + uint64_t{1}) * (S.End - S.Begin);
  });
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
  if (C.has(SPWAVE_ONLY_UPDATES)) {
    Result.Written = {Table.size(), C.writtenArrays()};
    Result.Written.Hulls.resize(Blocks * Result.Written.Arrays.size());
    Result.Written.Work.resize(Blocks);
  }
  requireTeam();
  Result.TeamSize = onEachThread([&](unsigned, unsigned TeamSize) {
    // With recurrences, each iteration needs the one before.
    if (Started.exchange(true) && C.Info.num_recurrences)
      return;
    Recorder Mine(C, Rows);
    // Each new place costs many calls to admit, so a thread takes one share.
    // But the last rows of a factorization have most of its work.
    size_t Share = (Blocks + TeamSize - 1) / TeamSize,
           Batch = C.Info.audit && C.has(SPWAVE_HAS_STEPS) ? 1 : Share;
    Forecast End(Due, C.Info.num_recurrences ? Blocks : Share, Weight);
    try {
      for (size_t First = 0; (First = NextBlock.fetch_add(Batch)) < Blocks;)
        for (size_t B = First; B < std::min(First + Batch, Blocks) && !Failed;
             ++B) {
          Mine.inspectBlock(Graph::blockBegin(B), Table.blockEnd(B), Due);
          Table.setBlock(B, Mine.edges, Mine.tallies);
          if (C.has(SPWAVE_ONLY_UPDATES))
            noteReach(C, Mine, Table, B, Result.Written);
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
    Recorder Mine(C);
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
  if (C.Info.num_recurrences || C.Info.replay || Spacing < Length ||
      C.Args.trips > MaxTrips)
    return {};
  Recorder Sampler(C, RowRanges::Separate, MinPageBytes);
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
