//===- HostTest.cpp - Threads, forks and versions of a host ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/runtime/abi/Expectations.h"
#include "test/runtime/callers/GaussSeidel.h"
#include <future>
#include <sys/wait.h>
#include <unistd.h>

using namespace spwave::test;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void omp_set_num_threads(int);

/// Runs \p Action on a thread with OpenMP settings of its own.
template <typename Callable> static auto onNewThread(Callable Action) {
  return std::async(std::launch::async, Action);
}

TEST(Host, ThreadsShareOneLoop) {
  GaussSeidel Owner(GaussSeidel::Traced);
  std::vector<std::future<bool>> Results(4);
  for (uint64_t Caller = 0; Caller < Results.size(); ++Caller)
    Results[Caller] = onNewThread([&Owner, Caller] {
      System S = System::random(2000, Caller % 2);
      GaussSeidel Loop(GaussSeidel::Traced);
      Loop.Descriptor = Owner.Descriptor;
      bool Same = true;
      for (int Call = 0; Call < 10; ++Call)
        Same &= static_cast<bool>(matchesOriginal(Loop.on(S), S.X));
      return Same && (!isForced() || Loop.Completed == 10);
    });
  for (std::future<bool> &Result : Results)
    EXPECT_TRUE(Result.get());
}

TEST(Host, AScheduleRunsOnAnyTeam) {
  onNewThread([] {
    System S = System::grid(150);
    GaussSeidel Loop(GaussSeidel::Direct);
    for (int Threads : {4, 1, 3, 6, 4}) {
      omp_set_num_threads(Threads);
      EXPECT_TRUE(matchesOriginal(Loop.on(S), S.X)) << Threads << " threads";
    }
    EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 5}));

    // A lasting change gets a new schedule.
    omp_set_num_threads(2);
    for (int Call = 0; Call < 40; ++Call)
      EXPECT_TRUE(matchesOriginal(Loop, S.X));
    EXPECT_TRUE(hasCounts(Loop, {.Inspections = 2, .Completed = 45}));
  }).get();
}

TEST(Host, AForkedChildKeepsRunningLoops) {
  System S = System::grid(60);
  GaussSeidel Loop(GaussSeidel::Direct);
  ASSERT_TRUE(matchesOriginal(Loop.on(S), S.X));
  pid_t Child = fork();
  ASSERT_GE(Child, 0);
  bool Works = matchesOriginal(Loop, S.X) && hasCounts(Loop, {1, 2});
  if (Child == 0)
    _exit(Works ? 0 : 1);
  int Status = -1;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(Status, 0);
  EXPECT_TRUE(Works);
}

TEST(Host, ALoopFromAnotherVersionWarnsOnceAndRunsSerially) {
  for (uint32_t Version : {SPWAVE_ABI_VERSION - 1, SPWAVE_ABI_VERSION + 1}) {
    System S = System::grid(10);
    GaussSeidel Loop(GaussSeidel::Direct);
    Loop.Info.abi_version = Version;
    testing::internal::CaptureStderr();
    EXPECT_TRUE(matchesOriginal(Loop.on(S), S.X));
    EXPECT_TRUE(matchesOriginal(Loop, S.X));
    EXPECT_EQ(testing::internal::GetCapturedStderr(),
              "spwave: warning: a loop in gaussSeidel runs serially: another "
              "version of SpWave compiled it (ABI " +
                  std::to_string(Version) +
                  ") than this libspwave_rt is from (ABI " +
                  std::to_string(SPWAVE_ABI_VERSION) +
                  "). Recompile it with this one's plugin\n");
    EXPECT_TRUE(hasCounts(Loop, {}));
  }
}
