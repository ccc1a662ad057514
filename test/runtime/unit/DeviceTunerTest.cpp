//===- DeviceTunerTest.cpp - When a device is tried and kept --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/DeviceTuner.h"
#include "runtime/tuning/Budget.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

namespace {
/// A program that calls one loop over and over, by a simulated clock.
struct Race {
  /// Returns the time of so many calls, over what the CPU alone would take.
  double run(int Calls) {
    Nanoseconds Start = Now;
    OnDevice = 0;
    for (int Call = 0; Call < Calls; ++Call) {
      DeviceTuner::Choice Chosen =
          Choices.choose(IsOpen, Experiments.room(Now));
      bool Tries = Chosen.usesDevice(), Ran = Tries && !Fails;
      Nanoseconds Begin = Now;
      if (Tries && !std::exchange(IsOpen, true))
        Now += StartUp;
      Now += (Tries ? Device : 0) + (Ran ? 0 : Cpu);
      OnDevice += Tries;
      Experiments.charge(Choices.observe(Chosen, Ran, {Begin, Now}));
      Now += Between;
    }
    return static_cast<double>(Now - Start) /
           static_cast<double>(Calls * (Cpu + Between));
  }

  Nanoseconds Cpu = 10 * Millisecond, Device = Millisecond, Between = 0;
  Nanoseconds StartUp = 500 * Millisecond;
  bool Fails = false;

  DeviceTuner Choices = {};
  Budget Experiments{0};
  Nanoseconds Now = 1;
  bool IsOpen = false;
  int OnDevice = 0;
};
} // namespace

TEST(DeviceTuner, AShortRunOpensNoDevice) {
  Race R;
  EXPECT_EQ(R.run(400), 1);
  EXPECT_FALSE(R.IsOpen);
}

TEST(DeviceTuner, ShortCallsAreNeverTried) {
  Race R = {.Cpu = 50 * Microsecond, .Device = Microsecond};
  R.run(1'000'000);
  EXPECT_FALSE(R.IsOpen);
}

TEST(DeviceTuner, AMinorLoopOpensNoDevice) {
  Race R = {.Cpu = Millisecond, .Between = 100 * Millisecond};
  R.run(900);
  EXPECT_FALSE(R.IsOpen);
}

TEST(DeviceTuner, AFasterDeviceTakesOver) {
  Race R;
  R.run(1000);
  EXPECT_LT(R.run(10'000), 0.11);
  EXPECT_GT(R.OnDevice, 9'900);
}

TEST(DeviceTuner, ASlowerDeviceKeepsToTheBudget) {
  for (Nanoseconds Factor : {2, 10, 50}) {
    Race R = {.Device = Factor * 10 * Millisecond};
    EXPECT_LT(R.run(2000), 1.125) << Factor;
    EXPECT_GT(R.OnDevice, 0);
    EXPECT_LT(R.run(50'000), 1.02) << Factor;
    EXPECT_STREQ(R.Choices.reason(), "the CPU is faster");
  }
}

TEST(DeviceTuner, ADeviceThatSlowsDownIsDropped) {
  Race R;
  R.run(2000);
  R.Device = 3 * R.Cpu;
  EXPECT_LT(R.run(2000), 1.05);
}

TEST(DeviceTuner, TheCpuReturnsOnceItIsFaster) {
  Race R = {.Device = 5 * Millisecond};
  R.run(2000);
  R.Cpu = Millisecond;
  R.run(5000);
  EXPECT_LT(R.run(20'000), 1.05);
}

TEST(DeviceTuner, FailuresGetRare) {
  Race R = {.Device = 20 * Millisecond, .Fails = true};
  EXPECT_LT(R.run(20'000), 1.01);
  EXPECT_GT(R.OnDevice, 0);
  EXPECT_EQ(R.Choices.reason(), nullptr);
}
