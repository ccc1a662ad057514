//===- SweepTest.cpp - Results equal the original loop's ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/runtime/abi/Expectations.h"
#include "test/runtime/callers/GaussSeidel.h"
#include "test/runtime/callers/Scatter.h"

using namespace spwave::test;

namespace {
/// Packs the rows of a matrix behind a cursor, and sums their squares.
class PackAndSum : public HandLoop {
public:
  explicit PackAndSum(System &S)
      : HandLoop("packAndSum",
                 {access<int>(SPWAVE_INDEX, 0), access<double>(SPWAVE_READ, 1),
                  access<double>(SPWAVE_WRITE, 2)}),
        S(S) {
    Trips = S.rows();
    Info.num_recurrences = 1;
    Info.record_bytes = sizeof(double);
  }

  uint64_t Cursor = 0;
  double Sum = 0;

private:
  std::vector<const void *> bases() const override {
    return {S.Start.data(), S.X.data(), S.Values.data()};
  }

  uint64_t pack(uint64_t I, uint64_t Position) {
    for (int K = S.Start[I]; K < S.Start[I + 1]; ++K)
      S.Values[Position++] = S.X[I] + K;
    return Position;
  }
  void accumulate(double Term) { Sum += Term * Term; }
  double *terms() const { return static_cast<double *>(Call.records); }

  bool body(uint64_t I) override {
    Cursor = pack(I, Cursor);
    accumulate(S.X[I]);
    return true;
  }

  bool execute(spwave_worker *, uint64_t I) override {
    pack(I, Call.recurrences[I]);
    terms()[I] = S.X[I];
    return true;
  }

  void resume() override {
    Cursor = Call.recurrences[Trips - 1];
    std::for_each_n(terms(), Trips - 1, [&](double Term) { accumulate(Term); });
  }

  void slice(Inspector &In, uint64_t I) const override {
    int Length = In.load(0, &S.Start[I + 1]) - In.load(0, &S.Start[I]);
    In.touch(1, &S.X[I]);
    In.touch(2, S.Values.data() + Call.recurrences[I], Length);
    if (In.isDirect())
      Call.recurrences[I + 1] = Call.recurrences[I] + Length;
  }

  System &S;
};
} // namespace

/// Sizes on both sides of the blocks in which edges are stored.
static std::vector<System> systems() {
  std::vector<System> All = {System::grid(70)};
  for (int Rows : {1, 2, 3, 50, 1023, 1024, 1025, 5000})
    All.push_back(System::random(Rows, Rows));
  return All;
}

template <typename Sweep> static void checkSweeps(Sweep &Loop) {
  unsigned Patterns = 0;
  for (System &S : systems()) {
    ++Patterns;
    for (int Call = 0; Call < 3; ++Call)
      ASSERT_TRUE(matchesOriginal(Loop.on(S), S.X)) << S.rows() << " rows";
  }
  EXPECT_TRUE(hasCounts(Loop, {Patterns, 3 * Patterns}));
}

TEST(Sweep, DirectGaussSeidel) {
  GaussSeidel Loop(GaussSeidel::Direct);
  checkSweeps(Loop);
}

TEST(Sweep, TracedGaussSeidel) {
  GaussSeidel Loop(GaussSeidel::Traced);
  checkSweeps(Loop);
}

TEST(Sweep, Scatter) {
  Scatter Loop;
  checkSweeps(Loop);
}

// Long enough for `auto` to inspect and try its schedules.
TEST(Sweep, ManyCallsOnAGrid) {
  System S = System::grid(120);
  GaussSeidel Loop(GaussSeidel::Direct);
  Loop.Info.flags = SPWAVE_SUMMARISED;
  for (int Call = 0; Call < 100; ++Call) {
    S.B[Call] += 1;
    ASSERT_TRUE(matchesOriginal(Loop.on(S), S.X)) << "call " << Call;
  }
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 100}));
  EXPECT_LE(Loop.Inspections, 1U);
}

TEST(Sweep, RecurrencesAndRecords) {
  System S = System::random(3000, 1), Copy = S;
  PackAndSum Loop(S), Original(Copy);
  for (int Call = 0; Call < 2; ++Call) {
    S.X[7] = Copy.X[7] = Call;
    Loop.Cursor = Original.Cursor = 0;
    Loop.run();
    Original.runOriginal();
    EXPECT_EQ(S.Values, Copy.Values);
    EXPECT_EQ(Loop.Cursor, Original.Cursor);
    EXPECT_EQ(Loop.Sum, Original.Sum);
  }
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 2}));
}
