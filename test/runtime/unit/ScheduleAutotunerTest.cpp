//===- ScheduleAutotunerTest.cpp - Duels between schedules ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/ScheduleAutotuner.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

static Duel::Outcome addPair(Duel &D, Nanoseconds Champion,
                             Nanoseconds Challenger) {
  EXPECT_FALSE(D.isChallengersTurn());
  EXPECT_EQ(D.add(false, Champion), Duel::Open);
  EXPECT_TRUE(D.isChallengersTurn());
  return D.add(true, Challenger);
}

/// The outcome at constant times, and the number of pairs that it takes.
static std::pair<Duel::Outcome, int> fight(Nanoseconds Champion,
                                           Nanoseconds Challenger) {
  Duel D;
  for (int Pairs = 1; Pairs < 100; ++Pairs)
    if (Duel::Outcome End = addPair(D, Champion, Challenger); End != Duel::Open)
      return {End, Pairs};
  return {Duel::Open, 0};
}

TEST(Duel, AClearDifferenceDecidesSooner) {
  EXPECT_EQ(fight(1000, 800), std::pair(Duel::Won, 2));
  EXPECT_EQ(fight(1000, 990), std::pair(Duel::Won, 4));
  EXPECT_EQ(fight(1000, 1010), std::pair(Duel::Lost, 4));
  EXPECT_EQ(fight(1000, 1300), std::pair(Duel::Lost, 2));
}

TEST(Duel, TheChampionKeepsATie) {
  EXPECT_EQ(fight(1000, 1000).first, Duel::Lost);
  Duel D;
  for (int Pair = 1; Pair < 12; ++Pair)
    ASSERT_EQ(addPair(D, 1000, Pair % 2 ? 990 : 1010), Duel::Open);
  EXPECT_EQ(addPair(D, 1000, 990), Duel::Lost);
}

TEST(Duel, NeitherDriftNorOneHiccupDecides) {
  Duel D;
  EXPECT_EQ(addPair(D, 1000, 1'000'000), Duel::Open);
  EXPECT_EQ(addPair(D, 2000, 1600), Duel::Open);
  EXPECT_EQ(addPair(D, 4000, 3200), Duel::Open);
  EXPECT_EQ(addPair(D, 8000, 6400), Duel::Won);
}

TEST(Duel, IgnoresAChallengerOutOfTurn) {
  Duel D;
  for (int Count = 0; Count < 20; ++Count)
    ASSERT_EQ(D.add(true, 1), Duel::Open);
}

TEST(Duel, AChampionTooFastForTheClockStillEndsItsTurn) {
  EXPECT_EQ(fight(0, 100).first, Duel::Lost);
}

static Contest::Plan makePlan() { return std::make_shared<Schedule>(100, 2); }

static std::unique_ptr<ScheduleSearch> makeSearch() {
  Graph G(1);
  spwave_tally Tally = {0, 1};
  G.setBlock(0, nullptr, &Tally);
  return std::make_unique<ScheduleSearch>(G, 2);
}

namespace {
class Contests : public testing::Test {
protected:
  /// Runs calls of \p Time until a challenger is due, and counts them.
  int callsUntilChallenge(Nanoseconds Time) {
    for (int Calls = 0; Calls < 1000; ++Calls) {
      if (std::unique_ptr<ScheduleSearch> Search = C.borrowSearch()) {
        C.challenge(Second, std::move(Search), BuildTime);
        return Calls;
      }
      EXPECT_TRUE(C.observe(C.choose().get(), Time));
    }
    return -1;
  }

  /// Two pairs of calls, which is enough if the times differ clearly.
  void duel(Nanoseconds FirstsTime, Nanoseconds SecondsTime) {
    for (int Pair = 0; Pair < 2; ++Pair) {
      ASSERT_EQ(C.choose(), First);
      EXPECT_TRUE(C.observe(First.get(), FirstsTime));
      ASSERT_EQ(C.choose(), Second);
      EXPECT_FALSE(C.observe(Second.get(), SecondsTime));
    }
  }

  static constexpr Nanoseconds BuildTime = 1000;
  Contest::Plan First = makePlan(), Second = makePlan();
  Contest C{First, makeSearch(), BuildTime};
};
} // namespace

TEST_F(Contests, ChallengersCostASmallShareOfTheTime) {
  EXPECT_GE(callsUntilChallenge(BuildTime), 20);
}

TEST_F(Contests, AFasterChallengerTakesOver) {
  ASSERT_GT(callsUntilChallenge(BuildTime), 0);
  EXPECT_EQ(C.borrowSearch(), nullptr);
  duel(1000, 500);
  EXPECT_EQ(C.choose(), Second);
  EXPECT_EQ(First.use_count(), 1);
}

TEST_F(Contests, EachLossMakesChallengersRarer) {
  for (int Previous = 0, Round = 0; Round < 3; ++Round) {
    int Calls = callsUntilChallenge(100 * BuildTime);
    EXPECT_GT(Calls, 2 * Previous);
    size_t Bytes = C.bytes();
    duel(500, 1000);
    EXPECT_EQ(C.choose(), First);
    EXPECT_EQ(C.bytes(), Bytes - Second->bytes());
    Previous = Calls;
  }
}

TEST_F(Contests, EndIfTheSearchIsNotGivenBack) {
  while (!C.borrowSearch())
    C.observe(First.get(), BuildTime);
  EXPECT_EQ(callsUntilChallenge(BuildTime), -1);
  EXPECT_EQ(C.bytes(), First->bytes());
}

TEST_F(Contests, MayHaveNoSchedule) {
  Contest Empty(nullptr, nullptr, 0);
  EXPECT_EQ(Empty.choose(), nullptr);
  EXPECT_EQ(Empty.bytes(), 0U);
}
