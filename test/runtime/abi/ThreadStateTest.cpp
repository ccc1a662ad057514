//===- ThreadStateTest.cpp - errno, floating point and signals ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/runtime/abi/Expectations.h"
#include <cerrno>
#include <cfenv>
#include <cmath>
#include <csignal>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

using namespace spwave::test;

namespace {
/// Applies a function to each element of X, up to the first that is 13.
class Map : public HandLoop {
public:
  explicit Map(double (*Function)(double), uint32_t Flags = SPWAVE_SETS_ERRNO)
      : HandLoop("map", {access<double>(SPWAVE_WRITE, 0)}, Flags),
        Function(Function) {
    Trips = X.size();
  }

  std::vector<double> X = std::vector<double>(50'000, 1.0);

private:
  std::vector<const void *> bases() const override { return {X.data()}; }
  void slice(Inspector &In, uint64_t I) const override { In.touch(0, &X[I]); }

  bool body(uint64_t I) override {
    if (X[I] == 13)
      return false;
    X[I] = Function(X[I]);
    return true;
  }

  bool execute(spwave_worker *Worker, uint64_t I) override {
    bool Continues = body(I);
    if (errno)
      spwave_note_errno(Worker, I);
    return Continues;
  }

  double (*volatile Function)(double);
};

/// Counts up an integer, which may be errno.
class Increment : public HandLoop {
public:
  explicit Increment(int *Counter)
      : HandLoop("increment", {access<int>(SPWAVE_WRITE, 0)}),
        Counter(Counter) {
    Trips = 10;
  }

private:
  std::vector<const void *> bases() const override { return {Counter}; }
  void slice(Inspector &In, uint64_t) const override { In.touch(0, Counter); }
  bool body(uint64_t) override { return ++*Counter != 0; }

  int *Counter;
};

class ThreadState : public testing::Test {
protected:
  void SetUp() override { std::fesetenv(FE_DFL_ENV); }
  void TearDown() override { std::fesetenv(FE_DFL_ENV); }
};
} // namespace

static double logarithm(double X) { return std::log(X); }

/// Runs \p Loop with errno at \p Errno and the flags \p Raised, and returns
/// both.
static std::pair<int, int> stateAfter(HandLoop &Loop, int Errno, int Raised) {
  std::feclearexcept(FE_ALL_EXCEPT);
  std::feraiseexcept(Raised);
  errno = Errno;
  Loop.run();
  return {errno, std::fetestexcept(FE_ALL_EXCEPT)};
}

TEST_F(ThreadState, AQuietLoopLeavesErrnoAndFlagsAlone) {
  Map Loop([](double X) { return X; });
  EXPECT_EQ(stateAfter(Loop, 0, 0), std::pair(0, 0));
  EXPECT_EQ(stateAfter(Loop, EINTR, FE_INVALID), std::pair(EINTR, FE_INVALID));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 2}));
}

TEST_F(ThreadState, FlagsAccumulateAndTheLastErrnoWins) {
  Map Loop(logarithm);
  const std::pair<int, int> Places[] = {
      {0, 1}, {1, 0}, {10, 49'000}, {49'000, 10}, {30'000, 49'999}};
  for (auto [Pole, Negative] : Places) {
    std::ranges::fill(Loop.X, 1);
    Loop.X[Pole] = 0;
    Loop.X[Negative] = -1;
    EXPECT_EQ(stateAfter(Loop, EINTR, FE_INEXACT),
              std::pair(Pole > Negative ? ERANGE : EDOM,
                        FE_INEXACT | FE_DIVBYZERO | FE_INVALID));
  }
  // Nothing lingers in the workers.
  std::ranges::fill(Loop.X, 1);
  EXPECT_EQ(stateAfter(Loop, 0, 0), std::pair(0, 0));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 6}));
}

TEST_F(ThreadState, IterationsPastAnExitLeaveNoTrace) {
  Map Loop(logarithm, SPWAVE_SETS_ERRNO | SPWAVE_MAY_ROLL_BACK);
  std::fill(Loop.X.begin() + 1000, Loop.X.end(), -1);
  Loop.X[1000] = 13;
  EXPECT_EQ(stateAfter(Loop, EINTR, 0), std::pair(EINTR, 0));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .RolledBack = 1}));
}

TEST_F(ThreadState, AFailedProbeLeavesErrnoAlone) {
  Map Loop(logarithm);
  errno = EINTR;
  EXPECT_FALSE(spwave_can_load(Loop.Descriptor, nullptr, 8));
  EXPECT_EQ(errno, EINTR);
  EXPECT_TRUE(spwave_can_load(Loop.Descriptor, Loop.X.data(), 8));
}

TEST_F(ThreadState, ALoopThatUsesErrnoAsDataRunsSerially) {
  Increment Loop(&errno);
  EXPECT_EQ(stateAfter(Loop, 5, 0).first, 15);
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1}));
}

TEST_F(ThreadState, WorkersRoundAsTheCallerDoes) {
  Map Loop([](double X) { return X / 3 + 1; });
  for (int Direction : {FE_UPWARD, FE_DOWNWARD, FE_TONEAREST}) {
    std::fesetround(Direction);
    EXPECT_TRUE(matchesOriginal(Loop, Loop.X));
    EXPECT_EQ(std::fegetround(), Direction);
  }
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 3}));
}

TEST_F(ThreadState, TrapsMakeTheLoopSerial) {
  Map Loop([](double X) { return X + 1; });
  if (feenableexcept(FE_DIVBYZERO) < 0)
    GTEST_SKIP() << "this processor has no floating-point traps";
  EXPECT_TRUE(matchesOriginal(Loop, Loop.X));
  EXPECT_EQ(fegetexcept(), FE_DIVBYZERO);
  EXPECT_TRUE(hasCounts(Loop, {}));
}

#ifdef __x86_64__
TEST_F(ThreadState, TrapsInTheVectorUnitAloneMakeTheLoopSerial) {
  Map Loop([](double X) { return X + 1; });
  unsigned Mask = _MM_GET_EXCEPTION_MASK() & ~_MM_MASK_INVALID;
  _MM_SET_EXCEPTION_MASK(Mask);
  EXPECT_TRUE(matchesOriginal(Loop, Loop.X));
  EXPECT_EQ(_MM_GET_EXCEPTION_MASK(), Mask);
  EXPECT_TRUE(hasCounts(Loop, {}));
}
#endif

TEST_F(ThreadState, NoThreadTakesAsynchronousSignalsDuringALoop) {
  // The test may have been started with the signal blocked.
  sigset_t Signals;
  sigemptyset(&Signals);
  pthread_sigmask(SIG_SETMASK, &Signals, nullptr);
  Map Loop([](double) -> double {
    sigset_t Blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &Blocked);
    return sigismember(&Blocked, SIGUSR1) && !sigismember(&Blocked, SIGSEGV);
  });
  Loop.run();
  // The original loop runs the last iteration.
  EXPECT_EQ(std::ranges::count(Loop.X, 1.0), isForced() ? Loop.Trips - 1 : 0);
  EXPECT_EQ(Loop.X.back(), 0);
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 1}));
}
