//===- InspectionPolicyTest.cpp - When a loop is inspected ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/InspectionPolicy.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

static constexpr Machine Warm = {.Threads = 2, .StartUp = 0};
static constexpr Nanoseconds Ample = INT64_MAX, OneCall = 10 * Millisecond;
static constexpr InspectionSample Sweep = {
    .Work = 27'000'000, .Steps = 8'000'000, .Iterations = 1'000'000};

static InspectionPolicy
makePolicy(InspectionSample Sample = Sweep,
           InspectionForm Form = InspectionForm::Summarised) {
  InspectionPolicy Policy;
  Policy.noteSample(Sample, Form);
  return Policy;
}

static int callsUntilDue(InspectionPolicy &Policy, const Machine &M = Warm,
                         Nanoseconds Time = OneCall) {
  int Calls = 0;
  for (; !Policy.isDue(M, Ample); ++Calls)
    Policy.noteMiss(Time);
  return Calls;
}
static int callsUntilDue(InspectionPolicy &&Policy, const Machine &M = Warm,
                         Nanoseconds Time = OneCall) {
  return callsUntilDue(Policy, M, Time);
}

TEST(InspectionPolicy, WaitsLongerTheDearerAnInspectionIs) {
  InspectionSample Scattered = Sweep, Chain = Sweep;
  Chain.IsChain = true;
  EXPECT_GT(callsUntilDue(makePolicy(Chain)), 50);
  Scattered.Loners = 900'000;
  EXPECT_EQ(callsUntilDue(makePolicy({.Work = 100'000'000, .Steps = 500'000})),
            0);
  EXPECT_EQ(callsUntilDue(makePolicy(Sweep, InspectionForm::Extents)), 2);
  EXPECT_EQ(callsUntilDue(makePolicy()), 10);
  EXPECT_GT(callsUntilDue(makePolicy(Sweep, InspectionForm::Traced)), 60);
  EXPECT_GT(callsUntilDue(makePolicy(Scattered)), 60);
}

TEST(InspectionPolicy, WaitsLongerForOneThreadAndForTheirStart) {
  EXPECT_GT(callsUntilDue(makePolicy(), {.Threads = 1}), 50);
  EXPECT_GT(callsUntilDue(makePolicy(), {.Threads = 2}, 100 * Microsecond),
            300);
}

TEST(InspectionPolicy, DoesNotTakeTheStartOfThreadsForADearInspection) {
  constexpr Machine Cold = {.Threads = 2, .StartUp = 2 * OneCall};
  EXPECT_GT(callsUntilDue(makePolicy(), Cold), callsUntilDue(makePolicy()));
  EXPECT_LE(callsUntilDue(makePolicy(), Cold), 20);
}

TEST(InspectionPolicy, WaitsForRoomInTheBudget) {
  InspectionPolicy Policy = makePolicy();
  callsUntilDue(Policy);
  EXPECT_FALSE(Policy.isDue(Warm, OneCall));
  EXPECT_TRUE(Policy.isDue(Warm, 2 * OneCall));
}

TEST(InspectionPolicy, LosesLittleToPatternsThatKeepChanging) {
  for (Nanoseconds Cost : {OneCall / 4, 3 * OneCall, 40 * OneCall}) {
    InspectionPolicy Policy = makePolicy();
    Nanoseconds Lost = 0, LookUps = 0;
    for (int Call = 0; Call < 2000; ++Call) {
      LookUps += Policy.shouldLookUp();
      if (Policy.isDue(Warm, Ample)) {
        Policy.noteInspection(Cost, SerialReason::None);
        Lost += Cost;
      }
      Policy.noteMiss(OneCall);
    }
    EXPECT_LT(Lost, 2000 * OneCall / 20) << Cost;
    EXPECT_LT(LookUps, 80) << Cost;
    EXPECT_EQ(Policy.reasonToWait(), SerialReason::NewPattern);
  }
}

TEST(InspectionPolicy, IsAsEagerAsAtFirstOnceAnInspectionIsRepaid) {
  InspectionPolicy Policy = makePolicy();
  int First = callsUntilDue(Policy);
  Policy.noteInspection(OneCall * 9 / 4, SerialReason::None);
  InspectionPolicy Unpaid = Policy;
  Policy.noteGain(3 * OneCall);
  EXPECT_EQ(callsUntilDue(Policy), First);
  EXPECT_GT(callsUntilDue(Unpaid), 4 * First);
}

TEST(InspectionPolicy, BelievesAForecast) {
  InspectionPolicy Policy = makePolicy();
  callsUntilDue(Policy);
  EXPECT_LT(Policy.deadline(2, 0).Allowance, 5 * OneCall);
  Policy.noteProjection(20 * OneCall);
  EXPECT_GT(callsUntilDue(Policy), 200);
  EXPECT_GT(Policy.deadline(2, 0).Allowance, 20 * OneCall);
}
