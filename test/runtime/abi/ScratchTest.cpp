//===- ScratchTest.cpp - Private copies of work arrays --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/runtime/abi/Expectations.h"
#include <bit>

using namespace spwave::test;

static constexpr double Clean = -1;

namespace {
/// Spreads each row over a dense work array, sums it from there into X, and
/// cleans up, unless its B is negative.
class SpreadRows : public HandLoop {
public:
  SpreadRows(System &S, double *Work, uint32_t Flags)
      : HandLoop("spreadRows",
                 {access<int>(SPWAVE_INDEX, ArrayStart),
                  access<int>(SPWAVE_INDEX, ArrayColumn, /*Stage=*/1),
                  access<double>(SPWAVE_READ, ArrayValues),
                  access<double>(SPWAVE_READ, ArrayB),
                  access<double>(SPWAVE_WRITE, ArrayX),
                  access<double>(SPWAVE_SCRATCH, ArrayWork)},
                 Flags),
        Work(Work), S(S) {
    Accesses[ArrayWork].clean = std::bit_cast<uint64_t>(Clean);
    Trips = S.rows();
  }

  double *Work;
  std::atomic<bool> Misaligned = false;

private:
  enum : uint8_t {
    ArrayStart,
    ArrayColumn,
    ArrayValues,
    ArrayB,
    ArrayX,
    ArrayWork
  };

  std::vector<const void *> bases() const override {
    return {S.Start.data(), S.Index.data(), S.Values.data(),
            S.B.data(),     S.X.data(),     Work};
  }

  /// Returns whether \p Dense is clean again.
  bool spread(uint64_t I, double *Dense) {
    for (int K = S.Start[I]; K < S.Start[I + 1]; ++K)
      Dense[S.Index[K]] += S.Values[K];
    S.X[I] = 0;
    for (int K = S.Start[I]; K < S.Start[I + 1]; ++K)
      S.X[I] += Dense[S.Index[K]];
    if (S.B[I] < 0)
      return false;
    for (int K = S.Start[I]; K < S.Start[I + 1]; ++K)
      Dense[S.Index[K]] = Clean;
    return true;
  }

  bool body(uint64_t I) override {
    spread(I, Work);
    return true;
  }

  bool execute(spwave_worker *Worker, uint64_t I) override {
    const spwave_scratch &Own = *spwave_get_scratch(Worker);
    uintptr_t Shift = reinterpret_cast<uintptr_t>(Own.copy) - Own.original;
    if (Shift % 64 != 0)
      Misaligned = true;
    return spread(I, reinterpret_cast<double *>(
                         reinterpret_cast<uintptr_t>(Work) + Shift));
  }

  void slice(Inspector &In, uint64_t I) const override {
    int End = In.load(ArrayStart, &S.Start[I + 1]);
    for (int K = In.load(ArrayStart, &S.Start[I]); K < End; ++K) {
      In.touch(ArrayValues, &S.Values[K]);
      In.touch(ArrayWork, Work + In.load(ArrayColumn, &S.Index[K]));
    }
    In.touch(ArrayB, &S.B[I]);
    In.touch(ArrayX, &S.X[I]);
  }

  System &S;
};

class Scratch : public testing::Test {
protected:
  /// Compares X and the work array with what the original loop leaves.
  testing::AssertionResult agrees(SpreadRows &Tested) {
    System Copy = S;
    std::vector<double> OtherWork = Work;
    SpreadRows(Copy, &OtherWork[1], 0).runOriginal();
    Tested.run();
    return testing::AssertionResult(S.X == Copy.X && Work == OtherWork);
  }

  System S = System::grid(90);
  /// Loops start at the second element, which is aligned as no copy is by
  /// chance.
  std::vector<double> Work = std::vector<double>(S.rows() + 1, Clean);
  SpreadRows Loop{S, &Work[1], SPWAVE_MAY_ROLL_BACK};
};
} // namespace

TEST_F(Scratch, EachThreadHasACopyThatIsAlignedLikeTheOriginal) {
  ASSERT_TRUE(agrees(Loop));
  ASSERT_TRUE(agrees(Loop));
  EXPECT_FALSE(Loop.Misaligned);
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 2}));
}

TEST_F(Scratch, ALoopThatNeverRollsBackHasCopiesToo) {
  SpreadRows Tidy(S, &Work[1], 0);
  ASSERT_TRUE(agrees(Tidy));
  EXPECT_TRUE(hasCounts(Tidy, {.Inspections = 1, .Completed = 1}));
}

TEST_F(Scratch, AnArrayThatIsDirtyOnEntryIsNotCopied) {
  for (int Dirty : {1, 4000, S.rows()}) {
    Work[Dirty] = 5;
    ASSERT_TRUE(agrees(Loop)) << "element " << Dirty;
  }
  std::ranges::fill(Work, 0);
  ASSERT_TRUE(agrees(Loop));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1}));
}

TEST_F(Scratch, AnIterationThatLeavesItDirtyUndoesTheCall) {
  S.B[4000] = -1;
  ASSERT_TRUE(agrees(Loop));
  S.B[4000] = 1;
  std::ranges::fill(Work, Clean);
  ASSERT_TRUE(agrees(Loop));
  EXPECT_TRUE(hasCounts(Loop, {1, /*Completed=*/1, /*RolledBack=*/1}));
}

TEST_F(Scratch, AnArrayThatIsAlsoDataIsNotCopied) {
  std::ranges::fill(S.X, Clean);
  Loop.Work = S.X.data();
  ASSERT_TRUE(matchesOriginal(Loop, S.X));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1}));
}
