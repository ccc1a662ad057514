//===- TunerTest.cpp - Decisions, given made-up times ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/Tuner.h"
#include "test/runtime/unit/Durations.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

TEST(RecentTime, IsTheMedianOfTheLastThree) {
  RecentTime Time;
  Time.guess(500);
  EXPECT_EQ(Time.get(), 500);
  const std::pair<Nanoseconds, Nanoseconds> Steps[] = {
      {10, 10}, {900, 10}, {20, 20}, {800, 800}, {1, 20}, {2, 2}};
  for (auto [Added, Median] : Steps) {
    Time.add(Added);
    EXPECT_EQ(Time.get(), Median) << "after " << Added;
  }
}

static int missesUntilInspection(InspectionPolicy &Policy, Nanoseconds Time) {
  int Misses = 0;
  for (; !Policy.shouldInspect(); ++Misses)
    Policy.noteMiss(Time);
  EXPECT_TRUE(Policy.shouldLookUp());
  Policy.noteInspection();
  return Misses;
}

static InspectionPolicy
makePolicy(InspectionSample Sample = {},
           InspectionForm Form = InspectionForm::Summarised) {
  InspectionPolicy Policy;
  EXPECT_TRUE(Policy.needsEstimate());
  Policy.noteSample(Sample, Form);
  EXPECT_FALSE(Policy.needsEstimate());
  return Policy;
}

TEST(InspectionPolicy, InspectsSoonerIfThatIsCheap) {
  InspectionPolicy Cheap = makePolicy({.Work = 100'000'000, .Steps = 500'000});
  InspectionPolicy Fair = makePolicy({.Work = 28'000'000, .Steps = 1'000'000});
  EXPECT_EQ(missesUntilInspection(Cheap, Millisecond), 0);
  EXPECT_GT(missesUntilInspection(Cheap, Millisecond), 0);
  EXPECT_EQ(missesUntilInspection(Fair, 10 * Millisecond), 3);
}

TEST(InspectionPolicy, InspectsLaterIfThatIsDear) {
  InspectionSample Sweep = {.Work = 27'000'000, .Steps = 8'000'000};
  InspectionPolicy Regular = makePolicy(Sweep),
                   Traced = makePolicy(Sweep, InspectionForm::Traced);
  Sweep.Loners = 900'000;
  InspectionPolicy Scattered = makePolicy(Sweep);
  EXPECT_EQ(missesUntilInspection(Regular, Millisecond), 12);
  EXPECT_EQ(missesUntilInspection(Traced, Millisecond), 32);
  EXPECT_EQ(missesUntilInspection(Scattered, Millisecond), 90);
}

TEST(InspectionPolicy, WeighsWhatAnInspectionMustFind) {
  InspectionSample Product = {.Work = 8'000'000, .Steps = 2'000'000};
  InspectionSample Assembly = {.Work = 280'000'000, .Steps = 3'000'000};
  InspectionPolicy Isolated = makePolicy(Product, InspectionForm::Extents);
  InspectionPolicy Heavy = makePolicy(Assembly, InspectionForm::Traced);
  EXPECT_EQ(missesUntilInspection(Isolated, Millisecond), 3);
  EXPECT_EQ(missesUntilInspection(Heavy, 100 * Millisecond), 3);
}

TEST(InspectionPolicy, WaitsForEnoughCallsAndEnoughTime) {
  InspectionPolicy Long = makePolicy(), Short = makePolicy();
  EXPECT_EQ(Long.reasonToWait(), SerialReason::WarmingUp);
  EXPECT_EQ(missesUntilInspection(Long, Millisecond), 12);
  EXPECT_EQ(missesUntilInspection(Short, Millisecond / 100), 300);
  EXPECT_EQ(Long.reasonToWait(), SerialReason::NewPattern);
}

TEST(InspectionPolicy, AllowsTimeInProportionToTheLoop) {
  InspectionPolicy AtOnce = makePolicy({.Work = 100'000'000, .Steps = 500'000});
  EXPECT_EQ(AtOnce.allowance(), 150 * Millisecond);
  InspectionPolicy Policy = makePolicy();
  Policy.noteMiss(Millisecond);
  EXPECT_EQ(Policy.allowance(), 114 * Millisecond);
  for (int Call = 1; Call < 1000; ++Call)
    Policy.noteMiss(Millisecond);
  EXPECT_EQ(Policy.allowance(), 300 * Millisecond);
}

TEST(InspectionPolicy, BacksOffUntilAnInspectionIsRepaid) {
  InspectionPolicy Policy = makePolicy();
  for (int Expected : {12, 48, 192}) {
    EXPECT_EQ(missesUntilInspection(Policy, Millisecond), Expected);
    Policy.noteHit(1);
  }
  for (uint64_t Uses = 2; Uses <= 32; ++Uses)
    Policy.noteHit(Uses);
  EXPECT_EQ(missesUntilInspection(Policy, Millisecond), 12);
}

TEST(InspectionPolicy, SeldomLooksUpPatternsThatKeepChanging) {
  InspectionPolicy Policy = makePolicy();
  int LookUps = 0;
  for (int Call = 0; Call < 1000; ++Call) {
    LookUps += Policy.shouldLookUp();
    Policy.noteMiss(1);
  }
  EXPECT_LT(LookUps, 16);
  Policy.noteHit(1);
  EXPECT_TRUE(Policy.shouldLookUp());
}

static Tuner makeTuner(bool HasSchedule) {
  RecentTime Serial;
  Serial.add(Millisecond);
  return {HasSchedule, Serial};
}

/// Does as \p T says. Returns the time taken as a share of the serial loop's.
static double follow(Tuner &T, int Calls, Nanoseconds Scheduled,
                     Nanoseconds Serial = Millisecond) {
  Nanoseconds Total = 0;
  for (int Call = 0; Call < Calls; ++Call) {
    if (T.prefersSerial()) {
      T.observeSerial(Serial);
      Total += Serial;
    } else {
      T.observeScheduled(Scheduled);
      Total += Scheduled;
    }
  }
  return static_cast<double>(Total) / static_cast<double>(Calls * Serial);
}

TEST(Tuner, KeepsAFasterScheduleAndStillTimesTheSerialLoop) {
  Tuner T = makeTuner(true);
  double Share = follow(T, 5000, Millisecond / 2);
  EXPECT_GT(Share, 0.5);
  EXPECT_LT(Share, 0.51);
}

TEST(Tuner, LosesLittleToASlowerSchedule) {
  for (Nanoseconds Percent : {105, 150, 400, 3000}) {
    Tuner T = makeTuner(true);
    EXPECT_LT(follow(T, 5000, Millisecond * Percent / 100), 1.05) << Percent;
  }
}

TEST(Tuner, PastGainsAbsorbAHiccupButNotALastingSlowdown) {
  Tuner T = makeTuner(true);
  follow(T, 200, Millisecond / 2);
  T.observeScheduled(10 * Millisecond);
  EXPECT_FALSE(T.isBackingOff());
  follow(T, 20, 2 * Millisecond);
  EXPECT_TRUE(T.isBackingOff());
}

TEST(Tuner, ComesBackOnceTheScheduleIsFasterAgain) {
  Tuner T = makeTuner(true);
  follow(T, 50000, 3 * Millisecond);
  follow(T, 5000, Millisecond / 2);
  EXPECT_LT(follow(T, 1000, Millisecond / 2), 0.52);
}

TEST(Tuner, NoticesThatTheSerialLoopHasBecomeFaster) {
  Tuner T = makeTuner(true);
  follow(T, 600, Millisecond / 2, Millisecond / 4);
  EXPECT_LT(follow(T, 2000, Millisecond / 2, Millisecond / 4), 1.05);
}

TEST(Tuner, WithNoScheduleRunsSeriallyAndSeldomValidates) {
  Tuner T = makeTuner(false);
  int Awake = 0;
  for (int Call = 0; Call < 5000; ++Call) {
    ASSERT_TRUE(T.prefersSerial());
    Awake += !T.isBackingOff();
    T.observeSerial(Millisecond);
  }
  EXPECT_GT(Awake, 1);
  EXPECT_LT(Awake, 10);
}
