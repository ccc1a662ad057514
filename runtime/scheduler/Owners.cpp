//===- Owners.cpp - Each thread updates its own elements ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/Owners.h"
#include "runtime/graph/Graph.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include <numeric>

using namespace spwave::rt;

namespace {
struct Ownership {
  /// A thread's range of each array, and then the next thread's.
  std::vector<Range> Owned;
  std::vector<std::vector<uint32_t>> BlocksByThread;
  double SpeedUp = 0;
};
} // namespace

/// For each array, the offsets at which one owner's range ends and another's
/// begins.
using Cuts = std::vector<std::vector<int64_t>>;

static Ownership divide(const Reach &Written, Cuts ByArray, unsigned Threads) {
  size_t Arrays = Written.Arrays.size(), Blocks = Written.Work.size();
  Ownership Result = {std::vector<Range>(Threads * Arrays),
                      std::vector<std::vector<uint32_t>>(Threads)};
  for (size_t Array = 0; Array < Arrays; ++Array) {
    std::vector<int64_t> &Own = ByArray[Array];
    Own.insert(Own.end(), {-MaxOffset, MaxOffset});
    std::ranges::sort(Own);
    bool Descends =
        Written.hull(Blocks - 1, Array).Low < Written.hull(0, Array).Low;
    for (unsigned Share = 0; Share < Threads; ++Share)
      Result.Owned[(Descends ? Threads - 1 - Share : Share) * Arrays + Array] =
          {Own[Share], Own[Share + 1]};
  }
  uint64_t Most = 1;
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    uint64_t Work = 0;
    for (uint32_t Block = 0; Block < Blocks; ++Block) {
      bool Meets = false, Writes = false;
      for (size_t Array = 0; Array < Arrays; ++Array) {
        Range Hull = Written.hull(Block, Array),
              Own = Result.Owned[Thread * Arrays + Array];
        Writes |= Hull.size() > 0;
        Meets |= std::max(Hull.Low, Own.Low) < std::min(Hull.High, Own.High);
      }
      // Even a block that writes nothing may raise a floating-point flag.
      if (Writes ? !Meets : Block * Threads / Blocks != Thread)
        continue;
      Result.BlocksByThread[Thread].push_back(Block);
      Work += Written.Work[Block];
    }
    Most = std::max(Most, Work);
  }
  Result.SpeedUp = static_cast<double>(
                       std::reduce(Written.Work.begin(), Written.Work.end())) /
                   static_cast<double>(Most);
  return Result;
}

/// Cuts each array in the middle of what is written as one thread's share of
/// the work ends.
static Ownership divideByWork(const Reach &Written, unsigned Threads) {
  std::vector<uint64_t> Done(Written.Work.size());
  std::partial_sum(Written.Work.begin(), Written.Work.end(), Done.begin());
  Cuts ByArray(Written.Arrays.size());
  for (unsigned Share = 1; Share < Threads; ++Share) {
    size_t Block =
        std::ranges::lower_bound(Done, Done.back() / Threads * Share) -
        Done.begin();
    for (size_t Array = 0; Array < ByArray.size(); ++Array)
      ByArray[Array].push_back(std::midpoint(Written.hull(Block, Array).Low,
                                             Written.hull(Block, Array).High));
  }
  return divide(Written, std::move(ByArray), Threads);
}

static Schedule toSchedule(const Reach &Written, Ownership Shares) {
  auto BoundsOf = [&](uint32_t Block) {
    return std::pair(
        Graph::blockBegin(Block),
        std::min(Graph::blockBegin(Block + 1), Written.Iterations - 1));
  };
  uint64_t Size = 0;
  std::vector<unsigned> Runs(Written.Work.size());
  for (const std::vector<uint32_t> &Blocks : Shares.BlocksByThread)
    for (uint32_t Block : Blocks) {
      Size += BoundsOf(Block).second - BoundsOf(Block).first;
      ++Runs[Block];
    }
  if (Size > UINT32_MAX)
    throw GiveUp(SerialReason::OverLimit);
  Schedule Plan(Size, Shares.BlocksByThread.size());
  for (uint32_t Thread = 0, Position = 0; Thread < Plan.threads(); ++Thread) {
    std::vector<Schedule::Task> &Tasks = Plan.TasksByThread[Thread];
    for (uint32_t Block : Shares.BlocksByThread[Thread]) {
      bool IsShared = Runs[Block] > 1;
      if (Tasks.empty() || Tasks.back().IsShared != IsShared)
        Tasks.push_back({Position, Position, 0, 0, Thread, IsShared});
      for (auto [Next, End] = BoundsOf(Block); Next < End; ++Next)
        Plan.Order[Position++] = Next;
      Tasks.back().End = Position;
    }
  }
  Plan.Owned = std::move(Shares.Owned);
  return Plan;
}

/// Threads are worth having while they spend this much of their time on new
/// work.
static constexpr double LeastEfficiency = 0.75;

bool spwave::rt::suitsOwners(const Reach &Written) {
  return divideByWork(Written, 2).SpeedUp >= 2 * LeastEfficiency;
}

Schedule spwave::rt::scheduleOwners(const Reach &Written, unsigned Threads) {
  Ownership Shares = divideByWork(Written, Threads);
  while (Threads > 2 &&
         Shares.SpeedUp < LeastEfficiency * LeastEfficiency * Threads)
    Shares = divideByWork(Written, Threads = (Threads + 1) / 2);
  return toSchedule(Written, std::move(Shares));
}

Schedule spwave::rt::scheduleEqualOwners(const Reach &Written,
                                         unsigned Threads) {
  Cuts ByArray(Written.Arrays.size());
  for (size_t Array = 0; Array < ByArray.size(); ++Array) {
    Range All = {};
    for (size_t Block = 0; Block < Written.Work.size(); ++Block)
      All = hullOf(All, Written.hull(Block, Array));
    for (unsigned Share = 1; Share < Threads; ++Share)
      ByArray[Array].push_back(All.Low + All.size() / Threads * Share);
  }
  return toSchedule(Written, divide(Written, std::move(ByArray), Threads));
}
