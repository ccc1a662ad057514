//===- ScheduleAutotunerTest.cpp - Timing schedules -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/ScheduleAutotuner.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

static PairedTrial::Outcome addPair(PairedTrial &D, Nanoseconds Current,
                                    Nanoseconds Candidate) {
  EXPECT_FALSE(D.isCandidatesTurn());
  EXPECT_EQ(D.add(false, Current), PairedTrial::Open);
  EXPECT_TRUE(D.isCandidatesTurn());
  return D.add(true, Candidate);
}

/// The outcome at constant times, and the number of pairs that it takes.
static std::pair<PairedTrial::Outcome, int> compare(Nanoseconds Current,
                                                    Nanoseconds Candidate) {
  PairedTrial D;
  for (int Pairs = 1; Pairs < 100; ++Pairs)
    if (PairedTrial::Outcome End = addPair(D, Current, Candidate);
        End != PairedTrial::Open)
      return {End, Pairs};
  return {PairedTrial::Open, 0};
}

TEST(PairedTrial, AClearDifferenceDecidesSooner) {
  EXPECT_EQ(compare(1000, 800), std::pair(PairedTrial::Won, 2));
  EXPECT_EQ(compare(1000, 990), std::pair(PairedTrial::Won, 4));
  EXPECT_EQ(compare(1000, 1010), std::pair(PairedTrial::Lost, 4));
  EXPECT_EQ(compare(1000, 1300), std::pair(PairedTrial::Lost, 2));
}

TEST(PairedTrial, TheCurrentScheduleKeepsATie) {
  EXPECT_EQ(compare(1000, 1000).first, PairedTrial::Lost);
  PairedTrial D;
  for (int Pair = 1; Pair < 12; ++Pair)
    ASSERT_EQ(addPair(D, 1000, Pair % 2 ? 990 : 1010), PairedTrial::Open);
  EXPECT_EQ(addPair(D, 1000, 990), PairedTrial::Lost);
}

TEST(PairedTrial, NeitherDriftNorOneHiccupDecides) {
  PairedTrial D;
  EXPECT_EQ(addPair(D, 1000, 1'000'000), PairedTrial::Open);
  EXPECT_EQ(addPair(D, 2000, 1600), PairedTrial::Open);
  EXPECT_EQ(addPair(D, 4000, 3200), PairedTrial::Open);
  EXPECT_EQ(addPair(D, 8000, 6400), PairedTrial::Won);
}

TEST(PairedTrial, IgnoresACandidateOutOfTurn) {
  PairedTrial D;
  for (int Count = 0; Count < 20; ++Count)
    ASSERT_EQ(D.add(true, 1), PairedTrial::Open);
}

TEST(PairedTrial, ACallTooFastForTheClockStillEndsItsTurn) {
  EXPECT_EQ(compare(0, 100).first, PairedTrial::Lost);
}

static ScheduleAutotuner::Plan makePlan() {
  return std::make_shared<Schedule>(100, 2);
}

static std::unique_ptr<ScheduleSearch> makeSearch() {
  Graph G(1);
  spwave_tally Tally = {0, 1};
  G.setBlock(0, nullptr, &Tally);
  return std::make_unique<ScheduleSearch>(G, 2);
}

namespace {
class Autotuning : public testing::Test {
protected:
  /// Runs calls of \p Time until a candidate is due, and counts them.
  int callsUntilTrial(Nanoseconds Time) {
    for (int Calls = 0; Calls < 1000; ++Calls) {
      if (std::unique_ptr<ScheduleSearch> Search = C.borrowSearch()) {
        C.startTrial(Second, std::move(Search), BuildTime);
        return Calls;
      }
      EXPECT_TRUE(C.observe(C.choose().get(), Time));
    }
    return -1;
  }

  /// Two pairs of calls, which is enough if the times differ clearly.
  void trial(Nanoseconds FirstsTime, Nanoseconds SecondsTime) {
    for (int Pair = 0; Pair < 2; ++Pair) {
      ASSERT_EQ(C.choose(), First);
      EXPECT_TRUE(C.observe(First.get(), FirstsTime));
      ASSERT_EQ(C.choose(), Second);
      EXPECT_FALSE(C.observe(Second.get(), SecondsTime));
    }
  }

  static constexpr Nanoseconds BuildTime = 1000;
  ScheduleAutotuner::Plan First = makePlan(), Second = makePlan();
  ScheduleAutotuner C{First, makeSearch(), BuildTime};
};
} // namespace

TEST_F(Autotuning, CandidatesCostASmallShareOfTheTime) {
  EXPECT_GE(callsUntilTrial(BuildTime), 20);
}

TEST_F(Autotuning, AFasterCandidateTakesOver) {
  ASSERT_GT(callsUntilTrial(BuildTime), 0);
  EXPECT_EQ(C.borrowSearch(), nullptr);
  trial(1000, 500);
  EXPECT_EQ(C.choose(), Second);
  EXPECT_EQ(First.use_count(), 1);
}

TEST_F(Autotuning, EachLossMakesCandidatesRarer) {
  for (int Previous = 0, Round = 0; Round < 3; ++Round) {
    int Calls = callsUntilTrial(100 * BuildTime);
    EXPECT_GT(Calls, 2 * Previous);
    size_t Bytes = C.bytes();
    trial(500, 1000);
    EXPECT_EQ(C.choose(), First);
    EXPECT_EQ(C.bytes(), Bytes - Second->bytes());
    Previous = Calls;
  }
}

TEST_F(Autotuning, EndIfTheSearchIsNotGivenBack) {
  while (!C.borrowSearch())
    C.observe(First.get(), BuildTime);
  EXPECT_EQ(callsUntilTrial(BuildTime), -1);
  EXPECT_EQ(C.bytes(), First->bytes());
}

TEST_F(Autotuning, MayHaveNoSchedule) {
  ScheduleAutotuner Empty(nullptr, nullptr, 0);
  EXPECT_EQ(Empty.choose(), nullptr);
  EXPECT_EQ(Empty.bytes(), 0U);
}
