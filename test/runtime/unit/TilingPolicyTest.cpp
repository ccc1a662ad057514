//===- TilingPolicyTest.cpp - When tiles run in parallel ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/TilingPolicy.h"
#include "test/runtime/unit/Durations.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

static constexpr uint64_t Large = 10'000'000, Medium = 100'000;

/// Returns how many of \p Calls ran in parallel.
static int run(TilingPolicy &Policy, int Calls, uint64_t Size,
               Nanoseconds Serial, Nanoseconds Parallel, bool Succeeds = true) {
  int Attempts = 0;
  for (int Call = 0; Call < Calls; ++Call)
    if (Policy.choose(Size, /*Cost=*/1) == SerialReason::None) {
      Policy.observeAttempt(Size, Parallel, Succeeds);
      ++Attempts;
    } else {
      Policy.observeSerial(Size, Serial);
    }
  return Attempts;
}

TEST(TilingPolicy, RunsALongCallAtOnceAndTimesAShortOneFirst) {
  TilingPolicy Policy;
  EXPECT_EQ(run(Policy, 1, Large, 10 * Millisecond, 5 * Millisecond), 1);
  EXPECT_EQ(Policy.choose(Medium, 1), SerialReason::WarmingUp);
  EXPECT_EQ(run(Policy, 100, Medium, Millisecond / 10, Millisecond / 20), 70);
}

TEST(TilingPolicy, GivesUpWhereSerialIsFaster) {
  TilingPolicy Winner, Loser;
  EXPECT_GT(run(Winner, 1000, Large, 10 * Millisecond, 6 * Millisecond), 980);
  EXPECT_LT(run(Loser, 1000, Large, 10 * Millisecond, 15 * Millisecond), 60);
}

TEST(TilingPolicy, SeldomRepeatsACheckThatFails) {
  TilingPolicy Policy;
  EXPECT_LT(run(Policy, 1000, Large, 10 * Millisecond, 14 * Millisecond,
                /*Succeeds=*/false),
            30);
}

TEST(TilingPolicy, HalvesTheThreadsWhenCopiesDoNotFit) {
  TilingPolicy Policy;
  Policy.useFewerThreads(64);
  EXPECT_EQ(Policy.maxThreads(), 32U);
  Policy.useFewerThreads(2);
  EXPECT_EQ(Policy.maxThreads(), 2U);
}
