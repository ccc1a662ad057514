//===- TunerTest.cpp - The policy, on simulated machines ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/Budget.h"
#include "runtime/tuning/TeamTuner.h"
#include <gtest/gtest.h>
#include <random>

using namespace spwave::rt;

namespace {
/// A program that calls one tiled loop over and over, by a simulated clock.
struct Simulation {
  /// The time of a call, and of what it adds to the code after it.
  Nanoseconds timeOn(unsigned Threads) const {
    if (Threads == 0)
      return Serial;
    return Serial * Percent / 100 / std::min(Threads, Bandwidth) +
           (M.Fork / M.Threads + 4 * M.Signal) * Threads;
  }
  Nanoseconds bestTime() const {
    Nanoseconds Least = Serial;
    for (unsigned Threads = 2; Threads <= M.Threads; ++Threads)
      Least = std::min(Least, timeOn(Threads) + Aftermath);
    return Least;
  }
  Nanoseconds noisy(Nanoseconds Time) {
    return Time + Time * static_cast<Nanoseconds>(Random() % (Noise + 1)) / 100;
  }

  /// Returns the time of so many calls, over that of the best fixed choice.
  double run(int Calls) {
    Nanoseconds Start = Now;
    Ideal = 0;
    for (int Call = 0; Call < Calls; ++Call) {
      Tuner::Choice Chosen =
          Choices.choose({Serial, false, true}, M, Experiments.room(Now));
      Latest = Chosen.Threads;
      Nanoseconds Begin = Now;
      Now += noisy(timeOn(Latest)) + std::exchange(Stall, 0);
      Experiments.charge(Choices.observe(Chosen, {Begin, Now}));
      Now += noisy(Between + (Latest ? Aftermath : 0));
      Ideal +=
          (bestTime() + Between) * static_cast<Nanoseconds>(200 + Noise) / 200;
    }
    return static_cast<double>(Now - Start) / static_cast<double>(Ideal);
  }

  Machine M;
  Nanoseconds Serial = Millisecond;
  Nanoseconds Percent = 100; ///< The executor's work, beside the serial loop's.
  unsigned Bandwidth = 64;   ///< More threads than this gain nothing.
  Nanoseconds Between = 0, Aftermath = 0, Stall = 0;
  unsigned Noise = 0; ///< In percent.

  TeamTuner Choices = {};
  Budget Experiments{0};
  Nanoseconds Now = 1, Ideal = 0;
  unsigned Latest = 0;
  std::mt19937 Random = {};
};

class OnEveryMachine
    : public testing::TestWithParam<std::tuple<unsigned, Nanoseconds>> {
protected:
  static Machine machine() {
    auto [Threads, Signal] = GetParam();
    return {
        .Threads = Threads, .Signal = Signal, .Fork = Signal * (8 + Threads)};
  }
};
} // namespace

INSTANTIATE_TEST_SUITE_P(Tuner, OnEveryMachine,
                         testing::Combine(testing::Values(2, 4, 16, 64),
                                          testing::Values(40, 270)));

TEST_P(OnEveryMachine, ComesNearTheBestNumberOfThreads) {
  for (Nanoseconds Serial : {30 * Microsecond, Millisecond, 50 * Millisecond})
    for (unsigned Bandwidth : {4, 64}) {
      Simulation S = {.M = machine(),
                      .Serial = Serial,
                      .Bandwidth = Bandwidth,
                      .Noise = 10};
      S.run(20'000);
      EXPECT_LT(S.run(20'000), 1.25) << Serial << " ns, " << Bandwidth;
    }
}

TEST_P(OnEveryMachine, LosesLittleToASlowExecutor) {
  for (Nanoseconds Serial :
       {30 * Microsecond, 500 * Microsecond, 50 * Millisecond})
    for (Nanoseconds Percent : {105, 150, 400}) {
      Simulation S = {.M = machine(),
                      .Serial = Serial,
                      .Percent = Percent,
                      .Bandwidth = 1,
                      .Noise = 10};
      EXPECT_LT(S.run(5000), 1.05) << Serial << " ns, " << Percent << '%';
    }
}

TEST_P(OnEveryMachine, CountsWhatTheCallerLosesAfterwards) {
  Simulation S = {.M = machine(),
                  .Serial = 500 * Microsecond,
                  .Bandwidth = 2,
                  .Between = Millisecond,
                  .Aftermath = 450 * Microsecond,
                  .Noise = 5};
  EXPECT_LT(S.run(5000), 1.03);
}

TEST_P(OnEveryMachine, IsNotMisledByNoiseBetweenTheCalls) {
  Simulation S = {.M = machine(),
                  .Serial = 500 * Microsecond,
                  .Between = 10 * Millisecond,
                  .Noise = 30};
  int Parallel = 0;
  for (int Call = 0; Call < 5000; ++Call) {
    S.run(1);
    Parallel += S.Latest != 0;
  }
  EXPECT_GT(Parallel, 4500);
}

TEST_P(OnEveryMachine, FollowsADriftBothWays) {
  Simulation S = {.M = machine(), .Bandwidth = 2, .Noise = 5};
  S.run(2000);
  S.Percent = 300;
  EXPECT_LT(S.run(2000), 1.05);
  S.Percent = 100;
  S.run(2000);
  EXPECT_LT(S.run(1000), 1.15);
}

TEST_P(OnEveryMachine, MakesDoWithTheCoresThatAreLeft) {
  Simulation S = {.M = machine(), .Serial = 5 * Millisecond};
  S.run(500);
  for (unsigned Threads : {S.M.Threads / 2, S.M.Threads}) {
    S.M.Threads = Threads;
    S.run(100);
    EXPECT_LT(S.run(2000), 1.15) << Threads;
  }
}

TEST(Tuner, PastGainsAbsorbAStall) {
  Simulation S = {.M = {.Threads = 2}};
  S.run(200);
  S.Stall = 10 * Millisecond;
  S.run(2);
  EXPECT_FALSE(S.Choices.prefersSerial());
  S.Stall = 100 * Millisecond;
  S.run(1);
  EXPECT_TRUE(S.Choices.prefersSerial());
}

TEST(Tuner, RunsALongCallAtOnceAndTimesAShortOneFirst) {
  Simulation Long = {.M = {.Threads = 2}, .Serial = 10 * Millisecond};
  Simulation Short = {.M = {.Threads = 2}, .Serial = 100 * Microsecond};
  Long.run(1);
  Short.run(1);
  EXPECT_EQ(Long.Latest, 2U);
  EXPECT_EQ(Short.Latest, 0U);
}

namespace {
/// A loop with schedules, whose serial calls take a millisecond.
struct ScheduledLoop {
  /// Returns the threads of the call, which takes \p Time if it has any.
  unsigned call(Nanoseconds Time) {
    Tuner::Choice Chosen = Choices.choose(M, INT64_MAX);
    Nanoseconds Start = Now;
    Now += Chosen.Threads ? Time : Millisecond;
    Choices.observe(Chosen, {Start, Now});
    return Chosen.Threads;
  }

  /// Counts the calls until a tape of five milliseconds is due, and tries it.
  unsigned tryTape(Nanoseconds Before, Nanoseconds After) {
    constexpr Nanoseconds Cost = 5 * Millisecond;
    unsigned Calls = 0;
    for (; !Choices.wantsCandidate(Tuner::Packed, Cost, INT64_MAX); ++Calls)
      call(Before);
    Choices.propose(Tuner::Packed, {M.Threads}, Cost);
    do
      call(After);
    while (!Choices.isSettled());
    return Calls;
  }

  static RecentTime oneCall() {
    RecentTime Serial;
    Serial.add(Millisecond);
    return Serial;
  }

  Machine M = {.Threads = 2};
  /// It has been inspected after 16 calls, for the time of three.
  Tuner Choices = Tuner(oneCall(), 16 * Millisecond, 3 * Millisecond);
  Nanoseconds Now = 1;
};
} // namespace

TEST(Tuner, PaysForTheInspectionBeforeItWaitsForATape) {
  EXPECT_EQ(ScheduledLoop().tryTape(0, Millisecond), 16U * (3 + 5 + 1) - 16);
}

TEST(Tuner, WaitsLessForATapeAfterGainsThanAfterLosses) {
  ScheduledLoop Gaining, Losing;
  Gaining.tryTape(0, Millisecond / 2);
  Losing.tryTape(0, 2 * Millisecond);
  EXPECT_LT(Gaining.tryTape(Millisecond / 2, Millisecond / 2), 2U * 16 * 7);
  EXPECT_GT(Losing.tryTape(2 * Millisecond, 2 * Millisecond), 48U * 5);
}

TEST(Tuner, EndsADearTrialThatTheBudgetCannotBear) {
  for (auto [Room, Calls] : {std::pair(40, 1), {400, 2}}) {
    Tuner Choices(ScheduledLoop::oneCall());
    Choices.propose(Tuner::InPlace, {2}, 0);
    int Tried = 0;
    for (Tuner::Choice Chosen;
         (Chosen = Choices.choose({.Threads = 2}, Room * Millisecond)).Threads;
         ++Tried)
      Choices.observe(Chosen, {1, 30 * Millisecond});
    EXPECT_EQ(Tried, Calls);
  }
}

TEST(Tuner, LeavesTheHelperACoreAndLearnsNothingMeanwhile) {
  for (auto [Threads, Left] : {std::pair(2U, 0U), {16, 15}}) {
    ScheduledLoop Loop = {.M = {.Threads = Threads}};
    Loop.tryTape(0, Millisecond / 2);
    Loop.M.HelperTime = Millisecond / 2;
    EXPECT_EQ(Loop.call(Millisecond / 2), Threads);
    Loop.M.HelperTime = 20 * Millisecond;
    for (int Call = 0; Call < 10; ++Call)
      EXPECT_EQ(Loop.call(5 * Millisecond), Left);
    EXPECT_FALSE(Loop.Choices.prefersSerial());
  }
}

TEST(Budget, IsAShareOfTheRunLessWhatIsNotRepaid) {
  Budget B(/*ProgramStart=*/1000);
  Nanoseconds Now = 1000 + 100 * Budget::Share;
  B.charge(-500);
  EXPECT_EQ(B.room(Now), 100);
  B.charge(150);
  EXPECT_EQ(B.room(Now), -50);
  B.charge(-70);
  EXPECT_EQ(B.room(Now), 20);
}

/// Whether a second of loops of \p Time, one in each \p Period, starts threads.
static bool startsThreads(Nanoseconds Time, Nanoseconds Period) {
  Budget B(0);
  for (Nanoseconds Now = Period; Now < 1000 * Millisecond; Now += Period)
    B.noteLoops(Time, Now);
  return B.allowsThreads();
}

TEST(Budget, StartsNoThreadsForATrifle) {
  EXPECT_FALSE(startsThreads(Millisecond, 5 * Millisecond));
  EXPECT_FALSE(startsThreads(5 * Millisecond, 600 * Millisecond));
  EXPECT_TRUE(startsThreads(100 * Microsecond, 300 * Microsecond));
  EXPECT_TRUE(Budget(0).allowsThreads(/*Expected=*/50 * Millisecond));
}
