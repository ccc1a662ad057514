//===- Lanes.cpp - Ordering iterations for lanes --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/Lanes.h"
#include "runtime/os/Host.h"
#include <atomic>
#include <cassert>
#include <numeric>
#include <utility>

using namespace spwave::rt;

/// The bounds on the iterations in a window.
static constexpr uint32_t ShortestWindow = 256, LongestWindow = 32768;
/// A window ends once its average level has so many. Rows of one length then
/// come in runs, and the lines of the vectors still last from level to level.
static constexpr uint32_t Width = 128;

namespace {
/// Consecutive positions of one task in a schedule's order.
struct Part {
  uint32_t Begin, End;
  unsigned Thread;
};

/// Sorts the windows of one part after the other.
class Sorter {
public:
  Sorter(const Graph::Index &G, const uint32_t *Positions)
      : G(G), Positions(Positions) {}

  /// \p Order starts at position \p First. Returns its work.
  uint64_t sort(std::span<uint32_t> Order, uint32_t First);
  uint32_t grouped() const { return Grouped; }

private:
  struct Member {
    uint32_t Iteration, Level, Work;
  };

  void sortBy(auto KeyOf);
  void listInGroups(uint32_t *Order);

  const Graph::Index &G;
  const uint32_t *Positions;
  uint32_t Grouped = 0;
  std::vector<Member> Members, Sorted;
  std::vector<uint32_t> Starts, Levels;
};
} // namespace

/// A stable counting sort.
void Sorter::sortBy(auto KeyOf) {
  uint32_t Low = UINT32_MAX, High = 0;
  for (Member M : Members) {
    Low = std::min(Low, KeyOf(M));
    High = std::max(High, KeyOf(M));
  }
  if (Low == High)
    return;
  Starts.assign(High - Low + 2, 0);
  for (Member M : Members)
    ++Starts[KeyOf(M) - Low + 1];
  std::partial_sum(Starts.begin(), Starts.end(), Starts.begin());
  Sorted.resize(Members.size());
  for (Member M : Members)
    Sorted[Starts[KeyOf(M) - Low]++] = M;
  Members.swap(Sorted);
}

void Sorter::listInGroups(uint32_t *Order) {
  // Longer iterations are seldom alike.
  constexpr uint32_t MostWork = 2048;
  sortBy([&](Member M) { return MostWork - std::min(M.Work, MostWork); });
  sortBy([](Member M) { return M.Level; });
  uint32_t Alike = 0, Level = 0;
  for (Member M : Members) {
    *Order++ = M.Iteration;
    Alike = M.Level == std::exchange(Level, M.Level) ? Alike + 1 : 1;
    if (Alike >= SPWAVE_LANES)
      Order[-SPWAVE_LANES] |= LaneSchedule::Leader;
    Grouped += Alike % SPWAVE_LANES ? 0 : SPWAVE_LANES;
  }
  Members.clear();
}

// A window is part of a legal order, so no path leaves it and comes back.
uint64_t Sorter::sort(std::span<uint32_t> Order, uint32_t First) {
  auto Size = static_cast<uint32_t>(Order.size());
  // The level of each iteration so far, and a lower bound for the others. Each
  // window's levels follow those of the one before. The last two elements stand
  // for all iterations outside, as predecessors and as successors.
  Levels.assign(Size + 2, 0);
  uint32_t *Known = Levels.data(), Floor = 1, Top = 0;
  uint64_t Work = 0;
  for (uint32_t Place = 0; Place < Size; ++Place) {
    Stretch S = G[Order[Place]];
    const uint32_t *Near = Positions + S.Begin;
    uint32_t Level = std::max(Known[Place], Floor);
    S.forEachPredecessor([&](int32_t Distance) {
      Level =
          std::max(Level, Known[std::min(Near[Distance] - First, Size)] + 1);
    });
    S.forEachSuccessor([&](int32_t Distance) {
      uint32_t Other = Near[Distance] - First;
      uint32_t &Theirs = Known[Other < Size ? Other : Size + 1];
      Theirs = std::max(Theirs, Level + 1);
    });
    Top = std::max(Top, Known[Place] = Level);
    Work += S.Work + 1;
    Members.push_back({S.Begin, Level, S.Work});
    if (Place + 1 == Size ||
        Members.size() >= std::max(ShortestWindow, Width * (Top + 1 - Floor))) {
      listInGroups(&Order[Place + 1 - Members.size()]);
      Floor = Top + 1;
    }
  }
  return Work;
}

static std::vector<Part> cutParts(const Schedule &Plan) {
  std::vector<Part> Parts;
  for (unsigned Thread = 0; Thread < Plan.threads(); ++Thread)
    for (const Schedule::Task &T : Plan.TasksByThread[Thread]) {
      uint64_t Size = T.End - T.Begin;
      uint64_t Count = (Size + LongestWindow - 1) / LongestWindow;
      auto Bound = [&](uint64_t K) -> uint32_t {
        return T.Begin + Size * K / Count;
      };
      for (uint64_t K = 0; K < Count; ++K)
        Parts.push_back({Bound(K), Bound(K + 1), Thread});
    }
  return Parts;
}

LaneSchedule spwave::rt::orderForLanes(Schedule Plan, const Graph &G) {
  assert(G.size() <= MaxPackedTrips);
  std::vector<Part> Parts = cutParts(Plan);
  auto Positions = std::make_unique_for_overwrite<uint32_t[]>(G.size());
  // The original loop runs the last iteration.
  std::fill(Positions.get() + Plan.Size, Positions.get() + G.size(), Plan.Size);
  for (uint32_t Position = 0; Position < Plan.Size; ++Position)
    Positions[Plan.Order[Position]] = Position;

  Graph::Index Iterations(G);
  std::vector<uint64_t> WorkByThread(Plan.threads());
  std::atomic<size_t> Taken = 0;
  std::atomic<uint32_t> Grouped = 0;
  onEachThread([&](unsigned, unsigned) {
    Sorter Own(Iterations, Positions.get());
    for (size_t Next = 0; (Next = Taken++) < Parts.size();) {
      checkInterrupt();
      auto [Begin, End, Thread] = Parts[Next];
      std::atomic_ref(WorkByThread[Thread]) +=
          Own.sort({&Plan.Order[Begin], End - Begin}, Begin);
    }
    Grouped += Own.grouped();
  });
  return {std::move(Plan), std::move(WorkByThread), Grouped};
}
