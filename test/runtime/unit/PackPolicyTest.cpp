//===- PackPolicyTest.cpp - When tapes are made ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/PackPolicy.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

static constexpr Nanoseconds InPlace = Millisecond, Packed = InPlace / 2,
                             Packing = 5 * InPlace, Room = 1000 * InPlace;

static unsigned callsUntilCandidate(PackPolicy &Policy, Nanoseconds Gain = 0) {
  unsigned Calls = 0;
  for (; !Policy.wantsCandidate(Room, InPlace); ++Calls)
    Policy.noteCalls(InPlace, 1, Gain, /*ArePacked=*/false);
  return Calls;
}

TEST(PackPolicy, RisksLessUntilTheLoopHasGained) {
  PackPolicy Losing(0, 4 * InPlace, 2 * InPlace), Gaining = Losing;
  EXPECT_EQ(callsUntilCandidate(Losing), 24U * (6 + 4));
  EXPECT_EQ(callsUntilCandidate(Gaining, InPlace), 12U * 6);
  EXPECT_FALSE(Gaining.wantsCandidate(5 * InPlace, InPlace));
}

TEST(PackPolicy, WaitsLongerWhereLittleIsToBeGained) {
  PackPolicy Large(0, 0, 2 * InPlace, /*FitsCache=*/false),
      Quick(0, 0, 10 * InPlace);
  EXPECT_EQ(callsUntilCandidate(Large), 48U * 6);
  EXPECT_GT(callsUntilCandidate(Quick), 28U * 30);
}

TEST(PackPolicy, WaitsLongerAfterALostTrial) {
  PackPolicy Policy(0, 0, InPlace);
  Policy.noteCandidate(Packing);
  EXPECT_EQ(callsUntilCandidate(Policy, InPlace), 48U * 5);
  Policy.noteCandidate(Packing);
  Policy.noteWin();
  EXPECT_EQ(callsUntilCandidate(Policy, InPlace), 12U * 5);
}

/// The speed over running in place, if values change once in \p Period calls.
static double speedWithChangesEvery(unsigned Period) {
  constexpr unsigned Calls = 20000;
  PackPolicy Policy;
  Policy.noteCalls(InPlace, 1, 0, /*ArePacked=*/false);
  bool HasTape = false;
  Nanoseconds Total = 0;
  for (unsigned Call = Period - 3; Call < Calls + Period - 3; ++Call) {
    if (Call % Period == 0 && std::exchange(HasTape, false))
      Policy.noteLoss();
    if (!HasTape && Policy.mayRepack()) {
      Policy.notePacking(Packing);
      Total += 2 * Packing;
      HasTape = true;
    }
    Policy.noteCalls(HasTape ? Packed : InPlace, 1, 0, HasTape);
    Total += HasTape ? Packed : InPlace;
  }
  return static_cast<double>(Calls * InPlace) / static_cast<double>(Total);
}

TEST(PackPolicy, RepacksValuesThatSeldomChange) {
  EXPECT_GT(speedWithChangesEvery(100), 1.65);
}

TEST(PackPolicy, LeavesValuesThatOftenChangeInPlace) {
  for (unsigned Period = 3; Period < 20; ++Period)
    EXPECT_GT(speedWithChangesEvery(Period), 0.98) << Period;
}
