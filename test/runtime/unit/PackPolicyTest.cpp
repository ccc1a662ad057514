//===- PackPolicyTest.cpp - When tapes are made ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/PackPolicy.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

static constexpr Nanoseconds InPlace = Millisecond, Packed = InPlace / 2,
                             Packing = 5 * InPlace;

/// The speed over running in place, if values change once in \p Period calls.
static double speedWithChangesEvery(unsigned Period) {
  constexpr unsigned Calls = 20000;
  PackPolicy Policy;
  Policy.noteCalls(InPlace, 1, /*ArePacked=*/false);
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
    Policy.noteCalls(HasTape ? Packed : InPlace, 1, HasTape);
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
