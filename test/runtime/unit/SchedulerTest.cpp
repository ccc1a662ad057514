//===- SchedulerTest.cpp - Schedules of random graphs ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Checks schedules by simulation. For each thread in turn, all the others run
/// as far ahead of it as their waits allow. That is the worst case for every
/// edge that leaves the slow thread, so a missing wait always shows.
///
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/ScheduleSearch.h"
#include <gtest/gtest.h>
#include <numeric>
#include <random>

using namespace spwave::rt;
using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

/// The predecessors of each iteration.
using Edges = std::vector<std::vector<uint32_t>>;

/// Mixes chains, stencils, far edges and hubs, in shares that vary by seed.
static Edges randomEdges(uint64_t Seed) {
  std::mt19937_64 Random(Seed);
  Edges Before(1 + Random() % (Seed % 4 ? 2500 : 12));
  uint64_t Line = 2 + Random() % 60;
  uint64_t Chain = Random() % 5, Stencil = Random() % 5, Far = Random() % 3;
  for (uint32_t I = 1; I < Before.size(); ++I) {
    if (I % Line != 0 && Random() % 4 < Chain)
      Before[I].push_back(I - 1);
    if (I >= Line && Random() % 4 < Stencil)
      Before[I].push_back(I - Line);
    for (uint64_t K = Random() % 500 ? Random() % (Far + 1) : 200; K != 0; --K)
      Before[I].push_back(Random() % I);
  }
  return Before;
}

/// Keeps each edge at either end or at both, in either of two tables.
static Graph makeGraph(const Edges &Before, uint64_t Seed) {
  std::mt19937_64 Random(Seed);
  uint32_t Size = Before.size();
  std::vector<std::vector<int32_t>> Kept(size_t{2} * Size);
  for (uint32_t To = 0; To < Size; ++To)
    for (uint32_t From : Before[To]) {
      uint64_t Ends = 1 + Random() % 3, Table = Random() % 2;
      if (Ends & 1)
        Kept[Table * Size + To].push_back(static_cast<int32_t>(From - To));
      if (Ends & 2)
        Kept[Table * Size + From].push_back(static_cast<int32_t>(To - From));
    }

  uint32_t MaxWork = 1U << Random() % 14;
  auto MakeTable = [&](size_t Offset) {
    Graph Table(Size);
    for (size_t B = 0; B < Table.numBlocks(); ++B) {
      std::vector<int32_t> Edges;
      std::vector<spwave_tally> Tallies;
      for (uint32_t I = Graph::blockBegin(B); I < Table.blockEnd(B); ++I) {
        const std::vector<int32_t> &Own = Kept[Offset + I];
        Edges.insert(Edges.end(), Own.begin(), Own.end());
        Tallies.push_back({static_cast<uint32_t>(Edges.size()),
                           static_cast<uint32_t>(Random() % MaxWork)});
      }
      Table.setBlock(B, Edges.data(), Tallies.data());
    }
    return Table;
  };
  Graph G = MakeTable(0);
  G.add(MakeTable(Size));
  return G;
}

/// Runs positions [Begin, End) of the order, and marks their iterations done.
static AssertionResult runInOrder(const Schedule &S, const Edges &Before,
                                  uint32_t Begin, uint32_t End,
                                  std::vector<bool> &Done) {
  for (uint32_t Position = Begin; Position < End; ++Position) {
    uint32_t I = S.Order[Position];
    if (I >= Done.size() || Done[I])
      return AssertionFailure() << I << " runs once too often";
    for (uint32_t Needed : Before[I])
      if (!Done[Needed])
        return AssertionFailure() << I << " may run before " << Needed;
    Done[I] = true;
  }
  return AssertionSuccess();
}

static AssertionResult simulate(const Schedule &S, const Edges &Before,
                                unsigned Slow) {
  std::vector<bool> Done(Before.size());
  std::vector<uint32_t> Counters(S.threads());
  std::vector<size_t> Next(S.threads());
  auto Ready = [&](unsigned Thread) {
    if (Next[Thread] == S.TasksByThread[Thread].size())
      return false;
    const Schedule::Task &T = S.TasksByThread[Thread][Next[Thread]];
    return std::all_of(
        S.Waits.begin() + T.WaitBegin, S.Waits.begin() + T.WaitEnd,
        [&](Schedule::Wait W) { return Counters.at(W.Counter) >= W.Value; });
  };
  for (unsigned Thread = 0;;) {
    unsigned Tried = 0;
    for (; Tried < S.threads() && (Thread == Slow || !Ready(Thread)); ++Tried)
      Thread = (Thread + 1) % S.threads();
    if (Tried == S.threads())
      Thread = Slow;
    if (!Ready(Thread))
      break;
    const Schedule::Task &T = S.TasksByThread[Thread][Next[Thread]++];
    if (AssertionResult Legal = runInOrder(S, Before, T.Begin, T.End, Done);
        !Legal)
      return Legal;
    ++Counters.at(T.Counter);
  }
  for (unsigned Thread = 0; Thread < S.threads(); ++Thread)
    if (Next[Thread] != S.TasksByThread[Thread].size())
      return AssertionFailure() << "thread " << Thread << " waits for ever";
  if (std::ranges::count(Done, false))
    return AssertionFailure() << "an iteration is in no task";
  return AssertionSuccess();
}

static AssertionResult isLegal(const Schedule &S, const Edges &Before) {
  if (S.Size != Before.size())
    return AssertionFailure() << "the order has " << S.Size << " iterations";
  // A team that is too small leaves the whole order to one thread.
  std::vector<bool> Done(Before.size());
  AssertionResult Legal = runInOrder(S, Before, 0, S.Size, Done);
  for (unsigned Slow = 0; Legal && Slow < S.threads(); ++Slow)
    Legal = simulate(S, Before, Slow);
  return Legal;
}

static std::vector<Schedule> allProposals(const Graph &G, unsigned Threads,
                                          bool Accept) {
  std::vector<Schedule> All;
  ScheduleSearch Search(G, {.Threads = Threads}, 10 * Millisecond);
  while (std::optional<Schedule> Next = Search.propose()) {
    All.push_back(std::move(*Next));
    if (Accept)
      Search.accept();
  }
  return All;
}

static void checkRandomGraphs(Mode Kind) {
  // Each number of threads meets three graphs.
  for (uint64_t Seed = 0; Seed < 192; ++Seed) {
    unsigned Threads = 1 + Seed / 3;
    SCOPED_TRACE(testing::Message() << "seed " << Seed);
    Edges Before = randomEdges(Seed);
    Edges AllButLast(Before.begin(), Before.end() - 1);
    Graph G = makeGraph(Before, Seed);
    std::vector<Schedule> Schedules;
    if (Kind != Mode::Auto)
      Schedules.push_back(buildSchedule(G, {Kind, Seed}, Threads));
    else
      Schedules = allProposals(G, Threads, /*Accept=*/Seed % 2);
    for (Schedule &S : Schedules) {
      ASSERT_GE(S.threads(), 1U);
      ASSERT_LE(S.threads(), Threads);
      ASSERT_TRUE(isLegal(S, Before));
      S.dropLastIteration();
      ASSERT_TRUE(isLegal(S, AllButLast));
    }
  }
}

static Schedule schedule(const Edges &Before, ScheduleSetting Setting,
                         unsigned Threads) {
  return buildSchedule(makeGraph(Before, 0), Setting, Threads);
}

static std::vector<uint32_t> orderOf(const Schedule &S) {
  return {S.Order.get(), S.Order.get() + S.Size};
}

TEST(Scheduler, LevelSetsAreLegal) { checkRandomGraphs(Mode::LevelSet); }
TEST(Scheduler, PointToPointIsLegal) { checkRandomGraphs(Mode::PointToPoint); }
TEST(Scheduler, ScrambleIsLegal) { checkRandomGraphs(Mode::Scramble); }
TEST(Scheduler, AutoIsLegal) { checkRandomGraphs(Mode::Auto); }

TEST(Scheduler, SimulationCatchesBadWaits) {
  Edges Before = {{}, {}, {0}, {0}};
  Schedule S = schedule(Before, {Mode::LevelSet}, 2);
  ASSERT_TRUE(isLegal(S, Before));
  S.Waits.back().Value = 1;
  EXPECT_FALSE(isLegal(S, Before));
  S.Waits.back().Value = 3;
  EXPECT_FALSE(isLegal(S, Before));
}

TEST(Scheduler, LevelsCountTheLongestChain) {
  for (uint64_t Seed = 0; Seed < 40; ++Seed) {
    Edges Before = randomEdges(Seed);
    std::vector<uint32_t> Chain(Before.size(), 1);
    for (uint32_t I = 0; I < Before.size(); ++I)
      for (uint32_t Needed : Before[I])
        Chain[I] = std::max(Chain[I], Chain[Needed] + 1);
    EXPECT_EQ(schedule(Before, {Mode::LevelSet}, 3).Levels,
              std::ranges::max(Chain))
        << "seed " << Seed;
  }
}

TEST(Scheduler, IndependentIterationsAreShared) {
  for (Mode Kind : {Mode::LevelSet, Mode::PointToPoint}) {
    Schedule S = schedule(Edges(200'000), {Kind}, 4);
    ASSERT_EQ(S.threads(), 4U);
    for (const std::vector<Schedule::Task> &Tasks : S.TasksByThread)
      EXPECT_FALSE(Tasks.empty());
  }
}

TEST(Scheduler, ScrambleFollowsItsSeedAndFavoursLateIterations) {
  auto Order = [](uint64_t Seed) {
    return orderOf(schedule(Edges(1000), {Mode::Scramble, Seed}, 2));
  };
  std::vector<uint32_t> First = Order(1);
  EXPECT_EQ(First, Order(1));
  EXPECT_NE(First, Order(2));
  EXPECT_GT(std::reduce(First.begin(), First.begin() + 500),
            std::reduce(First.begin() + 500, First.end()));
}

/// The five-point stencil, with twenty accesses at each point.
static Graph makeGrid(uint32_t Side) {
  Graph G(Side * Side);
  for (size_t B = 0; B < G.numBlocks(); ++B) {
    std::vector<int32_t> Distances;
    std::vector<spwave_tally> Tallies;
    for (uint32_t I = Graph::blockBegin(B); I < G.blockEnd(B); ++I) {
      if (I % Side)
        Distances.push_back(-1);
      if (I >= Side)
        Distances.push_back(-static_cast<int32_t>(Side));
      Tallies.push_back({static_cast<uint32_t>(Distances.size()), 19});
    }
    G.setBlock(B, Distances.data(), Tallies.data());
  }
  return G;
}

/// The threads and the tasks of the first schedule for \p M.
static std::pair<unsigned, size_t> shapeOn(const Machine &M, uint32_t Side) {
  Nanoseconds Serial = Nanoseconds{5} * Side * Side;
  Schedule First = ScheduleSearch(makeGrid(Side), M, Serial)
                       .propose()
                       .value_or(Schedule(0, 0));
  size_t Tasks = 0;
  for (const std::vector<Schedule::Task> &Own : First.TasksByThread)
    Tasks += Own.size();
  return {First.threads(), Tasks};
}

TEST(ScheduleSearch, MakesLargerTasksWhereSignalsAreSlow) {
  for (unsigned Threads : {2, 8, 64}) {
    auto [NearThreads, NearTasks] =
        shapeOn({.Threads = Threads, .Signal = 40}, 600);
    auto [FarThreads, FarTasks] =
        shapeOn({.Threads = Threads, .Signal = 600}, 600);
    EXPECT_LT(FarTasks, NearTasks) << Threads;
    EXPECT_LE(FarThreads, NearThreads) << Threads;
  }
}

TEST(ScheduleSearch, LeavesOutThreadsThatANarrowGraphCannotFeed) {
  Machine Large = {.Threads = 64, .Signal = 40};
  EXPECT_LE(shapeOn(Large, 100).first, 12U);
  EXPECT_GE(shapeOn(Large, 2000).first, 24U);
}

TEST(ScheduleSearch, NoticesAnotherMachine) {
  ScheduleSearch Search(makeGrid(50), {.Threads = 4, .Signal = 60},
                        Millisecond);
  EXPECT_TRUE(Search.suits({.Threads = 4, .Signal = 90}));
  EXPECT_FALSE(Search.suits({.Threads = 4, .Signal = 260}));
  EXPECT_FALSE(Search.suits({.Threads = 3, .Signal = 60}));
}

/// Takes the marks out of \p Lanes, and checks what they say.
static AssertionResult unmark(LaneSchedule &Lanes, const Edges &Before) {
  std::span Order(Lanes.Plan.Order.get(), Lanes.Plan.Size);
  uint32_t Grouped = 0;
  std::vector<size_t> Leaders;
  for (size_t First = 0; First < Order.size(); ++First)
    if (Order[First] & LaneSchedule::Leader) {
      Order[First] ^= LaneSchedule::Leader;
      Leaders.push_back(First);
    }
  for (size_t End = 0; size_t First : Leaders) {
    if (First >= End) {
      Grouped += SPWAVE_LANES;
      End = First + SPWAVE_LANES;
    }
    std::span Group = Order.subspan(First, SPWAVE_LANES);
    for (uint32_t I : Group)
      if (std::ranges::find_first_of(Group, Before.at(I)) != Group.end())
        return AssertionFailure() << I << " depends on another lane";
  }
  return Grouped == Lanes.Grouped
             ? AssertionSuccess()
             : AssertionFailure() << "groups are miscounted";
}

TEST(Lanes, KeepDependencesAndGroupOnlyIndependentIterations) {
  uint64_t Grouped = 0;
  for (uint64_t Seed = 0; Seed < 96; ++Seed) {
    SCOPED_TRACE(testing::Message() << "seed " << Seed);
    Edges Before = randomEdges(Seed);
    ScheduleSearch Search(makeGraph(Before, Seed),
                          {.Threads = 1 + unsigned(Seed % 5)}, 10 * Millisecond,
                          /*CanPack=*/true);
    Search.propose();
    Before.pop_back();
    while (Search.hasMoreLanes())
      if (auto Lanes = Search.proposeLanes(nullptr, /*IsLosing=*/Seed % 2)) {
        ASSERT_TRUE(unmark(*Lanes, Before));
        ASSERT_TRUE(isLegal(Lanes->Plan, Before));
        Grouped += Lanes->Grouped;
      }
  }
  EXPECT_GT(Grouped, 10000U);
}

TEST(Lanes, GroupMostOfAGrid) {
  Graph G = makeGrid(100);
  EXPECT_GT(orderForLanes(scheduleSerially(G.size()), G).Grouped,
            G.size() / 10 * 9);
}
