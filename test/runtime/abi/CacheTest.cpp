//===- CacheTest.cpp - When a schedule is reused --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/runtime/abi/Expectations.h"
#include "test/runtime/callers/GaussSeidel.h"
#include <random>

using namespace spwave::test;

namespace {
class Cache : public testing::Test {
protected:
  System S = System::random(600, 1);
  GaussSeidel Loop{GaussSeidel::Direct};
};
} // namespace

TEST_F(Cache, OneInspectionServesOtherValuesAndAddresses) {
  std::vector<System> Copies(10, S);
  for (double Factor = 1; System &Copy : Copies) {
    for (double &Value : Copy.Values)
      Value /= Factor;
    ++Factor;
    ASSERT_TRUE(matchesOriginal(Loop.on(Copy), Copy.X));
  }
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 10}));
}

TEST_F(Cache, KeepsSeveralPatterns) {
  std::vector<System> Levels = {S, System::random(600, 2), System::grid(9)};
  for (int Cycle = 0; Cycle < 4; ++Cycle)
    for (System &Level : Levels)
      ASSERT_TRUE(matchesOriginal(Loop.on(Level), Level.X));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 3, .Completed = 12}));
}

TEST_F(Cache, EditsInPlaceAreNoticed) {
  std::mt19937 Random(1);
  for (size_t Edit = 0; Edit < 30; ++Edit) {
    ASSERT_TRUE(matchesOriginal(Loop.on(S), S.X)) << "edit " << Edit;
    int &Column = S.Index[Edit * 40];
    Column = (Column + 1 + static_cast<int>(Random() % 500)) % S.rows();
  }
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 30, .Completed = 30}));
}

TEST_F(Cache, ScalarsAndTripCountArePartOfTheKey) {
  const std::pair<uint64_t, uint64_t> Calls[] = {
      {600, 1}, {599, 1}, {600, 2}, {599, 1}, {600, 1}};
  for (auto [Trips, Scalar] : Calls) {
    Loop.on(S).Trips = Trips;
    Loop.Scalars = {Scalar};
    ASSERT_TRUE(matchesOriginal(Loop, S.X));
  }
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 3, .Completed = 5}));
}

TEST_F(Cache, EvictsTheLeastRecentlyUsed) {
  auto RunWith = [&](uint64_t Scalar) {
    Loop.Scalars = {Scalar};
    return matchesOriginal(Loop.on(S), S.X);
  };
  for (uint64_t Scalar = 1; Scalar <= 100; ++Scalar) {
    ASSERT_TRUE(RunWith(0));
    ASSERT_TRUE(RunWith(Scalar));
  }
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 101, .Completed = 200}));
  ASSERT_TRUE(RunWith(1));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 102, .Completed = 201}));
}

TEST_F(Cache, EachOverlapOfArraysHasItsOwnSchedule) {
  std::vector<double> Shared(3000, 1.5);
  // Arrays that are apart or that coincide have the same dependences.
  for (int Offset : {600, -600, 0, 1, -1, 599, 1, 700}) {
    Loop.on(S).X = &Shared[1000];
    Loop.B = Loop.X + Offset;
    ASSERT_TRUE(matchesOriginal(Loop, Shared)) << "offset " << Offset;
  }
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 4, .Completed = 8}));
}

TEST_F(Cache, AKnownPatternRunsSeriallyOnceItsIndicesAreWritten) {
  // Every row is empty and B is zero, so the loop writes zeros over zeros.
  std::vector<double> Zeros(600);
  std::ranges::fill(S.B, 0);
  Loop.on(S).Start = reinterpret_cast<const int *>(Zeros.data());
  ASSERT_TRUE(matchesOriginal(Loop, S.X));
  Loop.X = Zeros.data();
  ASSERT_TRUE(matchesOriginal(Loop, Zeros));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 2, .Completed = 1}));
}
