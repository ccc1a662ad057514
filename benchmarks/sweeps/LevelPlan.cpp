//===- LevelPlan.cpp - Level sets with point-to-point waits ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/LevelPlan.h"

#include <algorithm>
#include <numeric>
#include <utility>

using namespace spwave::bench;

/// A level is shared among fewer threads if each would get less than this.
static constexpr int64_t MinTaskNonzeros = 256;

namespace {
/// One thread's share of one level.
struct Share {
  int Begin, End, Thread;
};
} // namespace

/// The shares that each share must follow.
using Dependences = std::vector<std::vector<int>>;

template <typename Visitor>
static void forEachColumn(const Problem &P, int Row, Visitor Visit) {
  for (const Matrix *M : {&P.A, &P.Lower, &P.Upper})
    if (M->Rows != 0)
      for (int K = M->RowStart[Row]; K < M->RowStart[Row + 1]; ++K)
        Visit(M->Column[K]);
}

static std::vector<int> findLevels(const Problem &P) {
  std::vector<int> Level(P.rows());
  // Columns ascend, so a row's level is final before it is passed on.
  for (int I = 0; I < P.rows(); ++I)
    forEachColumn(P, I, [&](int J) {
      int &Later = Level[std::max(I, J)];
      Later = std::max(Later, Level[std::min(I, J)] + (I != J));
    });
  return Level;
}

/// Fills in \p Order, and returns the position at which each level ends.
static std::vector<int> sortByLevel(const std::vector<int> &Level,
                                    std::vector<int> &Order) {
  std::vector<int> Next(std::ranges::max(Level) + 1);
  for (int Own : Level)
    ++Next[Own];
  std::exclusive_scan(Next.begin(), Next.end(), Next.begin(), 0);
  for (int Row = 0; int Own : Level)
    Order[Next[Own]++] = Row++;
  return Next;
}

static std::vector<Share> shareLevels(const Problem &P,
                                      const std::vector<int> &Order,
                                      const std::vector<int> &LevelEnds,
                                      int Threads) {
  std::vector<int64_t> Before(Order.size() + 1);
  for (size_t Position = 0; Position < Order.size(); ++Position) {
    Before[Position + 1] = Before[Position];
    forEachColumn(P, Order[Position], [&](int) { ++Before[Position + 1]; });
  }
  std::vector<Share> Shares;
  for (int Begin = 0; int End : LevelEnds) {
    int64_t First = Before[Begin], Total = Before[End] - First;
    int Parts = std::clamp<int64_t>(Total / MinTaskNonzeros, 1, Threads);
    for (int Thread = 0; Thread < Parts; ++Thread) {
      int Cut = std::lower_bound(&Before[Begin], &Before[End],
                                 First + Total * (Thread + 1) / Parts) -
                Before.data();
      if (Cut != Begin)
        Shares.push_back({Begin, Cut, Thread});
      Begin = Cut;
    }
  }
  return Shares;
}

/// Returns the dependences between threads in the forward and backward sweeps.
static std::pair<Dependences, Dependences>
findDependences(const Problem &P, const std::vector<int> &Order,
                const std::vector<Share> &Shares) {
  int Count = static_cast<int>(Shares.size());
  std::vector<int> ShareOf(Order.size()), SeenBy(Count, -1);
  for (int S = 0; S < Count; ++S)
    for (int Position = Shares[S].Begin; Position < Shares[S].End; ++Position)
      ShareOf[Order[Position]] = S;
  Dependences Forward(Count), Backward(Count);
  for (int S = 0; S < Count; ++S)
    for (int Position = Shares[S].Begin; Position < Shares[S].End; ++Position)
      forEachColumn(P, Order[Position], [&](int J) {
        int Other = ShareOf[J];
        if (std::exchange(SeenBy[Other], S) == S ||
            Shares[Other].Thread == Shares[S].Thread)
          return;
        Forward[std::max(S, Other)].push_back(std::min(S, Other));
        Backward[std::min(S, Other)].push_back(std::max(S, Other));
      });
  return {std::move(Forward), std::move(Backward)};
}

static std::vector<LevelPlan::Queue>
makeQueues(const std::vector<Share> &Shares, Dependences Needs, int Threads,
           bool Reversed) {
  std::vector<LevelPlan::Queue> Queues(Threads);
  std::vector<int> CountAfter(Shares.size());
  std::vector Awaited(Threads, std::vector<int>(Threads));
  for (size_t Step = 0; Step < Shares.size(); ++Step) {
    size_t S = Reversed ? Shares.size() - 1 - Step : Step;
    auto [Begin, End, Thread] = Shares[S];
    LevelPlan::Queue &Own = Queues[Thread];
    std::ranges::sort(Needs[S], std::greater(),
                      [&](int Other) { return CountAfter[Other]; });
    for (int Other : Needs[S])
      if (int &Count = Awaited[Thread][Shares[Other].Thread];
          Count < CountAfter[Other]) {
        Count = CountAfter[Other];
        Own.Waits.push_back({Shares[Other].Thread, Count});
      }
    Own.Tasks.push_back({Begin, End, static_cast<int>(Own.Waits.size())});
    CountAfter[S] = static_cast<int>(Own.Tasks.size());
  }
  return Queues;
}

LevelPlan::LevelPlan(const Problem &P, int Threads) : Order(P.rows()) {
  std::vector<int> LevelEnds = sortByLevel(findLevels(P), Order);
  std::vector<Share> Shares = shareLevels(P, Order, LevelEnds, Threads);
  auto [Down, Up] = findDependences(P, Order, Shares);
  Forward = makeQueues(Shares, std::move(Down), Threads, /*Reversed=*/false);
  Backward = makeQueues(Shares, std::move(Up), Threads, /*Reversed=*/true);
}

size_t LevelPlan::bytes() const {
  size_t Total = Order.size() * sizeof(int);
  for (const std::vector<Queue> *Sweep : {&Forward, &Backward})
    for (const Queue &L : *Sweep)
      Total += L.Tasks.size() * sizeof(Task) + L.Waits.size() * sizeof(Wait);
  return Total;
}
