//===- UndoTest.cpp - Loops that exit on computed values ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/runtime/abi/Expectations.h"
#include "test/runtime/callers/GuardedArray.h"
#include "test/runtime/callers/Scatter.h"
#include "test/runtime/callers/SegmentUpdate.h"

using namespace spwave::test;

namespace {
class Undo : public testing::Test {
protected:
  // X is saved in more than one piece.
  System S = System::random(40'000, 1);
  Scatter Loop{SPWAVE_MAY_ROLL_BACK};
};

/// Gives up at the first iteration that the executor runs.
class RolledBackUpdate : public SegmentUpdate<int> {
public:
  RolledBackUpdate() { Info.flags = SPWAVE_MAY_ROLL_BACK; }

private:
  bool execute(spwave_worker *Worker, uint64_t I) override {
    SegmentUpdate::execute(Worker, I);
    return false;
  }
};
} // namespace

TEST_F(Undo, KeepsARunThatDoesNotExit) {
  ASSERT_TRUE(matchesOriginal(Loop.on(S), S.X));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 1}));
}

TEST_F(Undo, UndoesWhatRanPastAnExit) {
  for (int Exit : {0, 1, 20'000, 39'998}) {
    S.B[Exit] = -1;
    ASSERT_TRUE(matchesOriginal(Loop.on(S), S.X)) << "exit at " << Exit;
    S.B[Exit] = 1;
  }
  ASSERT_TRUE(matchesOriginal(Loop, S.X));
  EXPECT_TRUE(hasCounts(Loop, {1, /*Completed=*/1, /*RolledBack=*/4}));
}

TEST_F(Undo, LeavesAnExitInTheLastIterationToTheOriginalLoop) {
  S.B.back() = -1;
  ASSERT_TRUE(matchesOriginal(Loop.on(S), S.X));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 1}));
}

TEST_F(Undo, DoesNotReadPastWhatAnExitProtects) {
  S.B[100] = -1;
  GuardedArray<double> Short(std::span(S.Values).first(S.Start[100]));
  Loop.on(S).Values = Short.data();
  ASSERT_TRUE(matchesOriginal(Loop, S.X));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1}));
}

TEST_F(Undo, DoesNotWriteWhatAnExitProtects) {
  S.B[0] = -1;
  GuardedArray<double> ReadOnly(S.X);
  ReadOnly.protect(PROT_READ);
  Loop.on(S).X = ReadOnly.data();
  Loop.run();
  EXPECT_TRUE(std::equal(S.X.begin(), S.X.end(), ReadOnly.data()));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1}));
}

TEST_F(Undo, SkipsEmptyRanges) {
  // The second row ends before it starts, and the third is empty.
  std::vector<int> Start = {0, 9, 4, 4, 6}, Source = {3, 0, 0, 0};
  RolledBackUpdate Update;
  Update.Trips = Source.size();
  Update.Start = Start.data();
  Update.Source = Source.data();
  Update.X = S.X.data();
  ASSERT_TRUE(matchesOriginal(Update, S.X));
  EXPECT_TRUE(hasCounts(Update, {.Inspections = 1, .RolledBack = 1}));
}
