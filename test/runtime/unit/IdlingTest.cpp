//===- IdlingTest.cpp - Sleeping, and sharing cores -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/os/Idling.h"
#include <gtest/gtest.h>
#include <vector>

using namespace spwave::rt;

/// The share of the \p Gaps, over and over, in which the workers spin.
static double shareSpun(const std::vector<Nanoseconds> &Gaps,
                        Nanoseconds Wake = 60 * Microsecond) {
  SpinPolicy Policy;
  double Spun = 0, Total = 0;
  for (int Round = 0; Round < 200; ++Round)
    for (Nanoseconds Gap : Gaps) {
      Spun += Policy.spins()
                  ? static_cast<double>(std::min(Gap, SpinPolicy::SpinTime))
                  : 0;
      Total += static_cast<double>(Gap);
      Policy.noteGap(Gap, Wake);
    }
  return Spun / Total;
}

TEST(SpinPolicy, SpinsOnlyIfTheNextLoopTendsToFollowSoon) {
  EXPECT_EQ(shareSpun({20 * Microsecond, 300 * Microsecond}), 1);
  EXPECT_LT(shareSpun({2 * Millisecond}), 0.01);
  EXPECT_LT(shareSpun({Microsecond, 2 * Millisecond, 2 * Millisecond}), 0.01);
  EXPECT_LT(
      shareSpun({Microsecond, Microsecond, Microsecond, 100 * Millisecond}),
      0.011);
}

TEST(SpinPolicy, SleepsSoonerWhereWakingIsCheap) {
  EXPECT_EQ(shareSpun({400 * Microsecond}, 60 * Microsecond), 1);
  EXPECT_LT(shareSpun({400 * Microsecond}, 5 * Microsecond), 0.01);
}

/// The share of a minute in which a team is whole, if it then loses a core at
/// each \p Interval until \p BusyUntil.
static double shareWhole(unsigned Threads, Nanoseconds Interval,
                         Nanoseconds BusyUntil) {
  constexpr int Steps = 60'000;
  CoreShare Cores;
  int Whole = 0;
  for (Nanoseconds Now = Millisecond; Now <= Steps * Millisecond;
       Now += Millisecond) {
    EXPECT_GE(Cores.limit(Now), Threads - 1);
    if (Cores.limit(Now) < Threads)
      continue;
    ++Whole;
    if (Now % Interval == 0 && Now < BusyUntil)
      Cores.noteLosses(1, Threads, /*Free=*/UINT32_MAX, Now);
  }
  return static_cast<double>(Whole) / Steps;
}

TEST(CoreShare, GivesUpACoreWhileAnotherProcessKeepsTakingIt) {
  for (unsigned Threads : {2, 8, 64}) {
    EXPECT_LT(shareWhole(Threads, 4 * Millisecond, INT64_MAX), 0.01);
    EXPECT_GT(shareWhole(Threads, 4 * Millisecond, 6000 * Millisecond), 0.86);
    EXPECT_EQ(shareWhole(Threads, 100 * Millisecond, INT64_MAX), 1);
  }
}

TEST(CoreShare, KeepsToTheFreeCoresUntilThereAreMore) {
  CoreShare Cores;
  Nanoseconds Now = Millisecond;
  Cores.noteLosses(1, 16, /*Free=*/10, Now);
  EXPECT_GE(Cores.limit(Now), 16U);
  Cores.noteLosses(1, 16, /*Free=*/10, Now += 100 * Millisecond);
  EXPECT_EQ(Cores.limit(Now), 10U);
  for (auto [Free, Limit] : {std::pair(10U, 10U), {0, 1}, {16, UINT32_MAX}}) {
    ASSERT_TRUE(Cores.needsReview(Now += 30 * Millisecond));
    Cores.review(Free, Now);
    EXPECT_EQ(Cores.limit(Now), Limit);
  }
  EXPECT_FALSE(Cores.needsReview(Now + 30 * Millisecond));
}
