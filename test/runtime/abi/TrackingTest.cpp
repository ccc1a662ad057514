//===- TrackingTest.cpp - Edits to index data that is watched -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The index arrays here are large enough for the runtime to ask the kernel
/// about them in place of hashing them. The tests hold whether it does or not.
///
//===----------------------------------------------------------------------===//

#include "test/runtime/abi/Expectations.h"
#include "test/runtime/callers/GaussSeidel.h"
#include "test/runtime/callers/Pages.h"
#include "test/runtime/callers/Scatter.h"
#include <filesystem>
#include <unistd.h>

using namespace spwave::test;

namespace {
class Tracking : public testing::Test {
protected:
  Tracking() { Loop.on(S).Column = Index.all().data(); }

  /// One call to inspect, one to start a watch, and one to rely on it.
  testing::AssertionResult threeCallsMatch(HandLoop &Called) {
    testing::AssertionResult Result = testing::AssertionSuccess();
    for (int Count = 0; Count < 3 && Result; ++Count)
      Result = matchesOriginal(Called, S.X);
    return Result;
  }

  System S = System::grid(100); // 198 kB of index data.
  Pages Index{S.Index};
  GaussSeidel Loop{GaussSeidel::Direct};
};

class ErasedIndices : public Tracking,
                      public testing::WithParamInterface<Eraser> {};
} // namespace

TEST_P(ErasedIndices, AreNoticed) {
  ASSERT_TRUE(threeCallsMatch(Loop));
  GetParam().Erase(Index.part(1));
  ASSERT_TRUE(threeCallsMatch(Loop));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 2, .Completed = 6}));
}

INSTANTIATE_TEST_SUITE_P(Tracking, ErasedIndices,
                         testing::ValuesIn(allErasers()),
                         testing::PrintToStringParamName());

TEST_F(Tracking, RewritingTheSameIndicesKeepsTheSchedule) {
  ASSERT_TRUE(threeCallsMatch(Loop));
  std::ranges::copy(S.Index, Index.all().begin());
  ASSERT_TRUE(threeCallsMatch(Loop));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 6}));
}

TEST_F(Tracking, TwoLoopsThatShareAnArrayBothNoticeAnEdit) {
  Scatter Second;
  Second.on(S).Row = Loop.Column;
  for (int Edit = 0; Edit < 3; ++Edit) {
    Index.all()[20000 + Edit] = 9000;
    // The first loop protects the page again before the second looks at it.
    ASSERT_TRUE(threeCallsMatch(Loop));
    ASSERT_TRUE(threeCallsMatch(Second));
  }
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 3, .Completed = 9}));
  EXPECT_TRUE(hasCounts(Second, {.Inspections = 3, .Completed = 9}));
}

TEST_F(Tracking, NoticesOneLoopsIndicesMovedOntoAnothers) {
  Pages OtherIndex(S.Index);
  OtherIndex.all()[20000] = 9000;
  GaussSeidel Other(GaussSeidel::Direct);
  Other.on(S).Column = OtherIndex.all().data();
  ASSERT_TRUE(threeCallsMatch(Loop));
  ASSERT_TRUE(threeCallsMatch(Other));
  movePages(OtherIndex.all(), Index.all());
  ASSERT_TRUE(threeCallsMatch(Loop));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 2, .Completed = 6}));
}

TEST_F(Tracking, NoticesAnEditByAnotherProcess) {
  Pages Shared(Index.all().size_bytes() / getpagesize(),
               MAP_SHARED | MAP_ANONYMOUS);
  std::ranges::copy(S.Index, Shared.all().begin());
  Loop.Column = Shared.all().data();
  ASSERT_TRUE(threeCallsMatch(Loop));
  ASSERT_TRUE(holdsInChild([&] {
    Shared.all()[20000] = 9000;
    return true;
  }));
  ASSERT_TRUE(threeCallsMatch(Loop));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 2, .Completed = 6}));
}

TEST_F(Tracking, NoticesAWriteToAMappedFile) {
  size_t Count = Index.all().size_bytes() / getpagesize();
  int File = makeFile(Count), Edit = 9000;
  Pages Mapped(Count, MAP_SHARED, File);
  std::ranges::copy(S.Index, Mapped.all().begin());
  Loop.Column = Mapped.all().data();
  ASSERT_TRUE(threeCallsMatch(Loop));
  ASSERT_GT(pwrite(File, &Edit, sizeof Edit, 20000 * sizeof Edit), 0);
  close(File);
  ASSERT_TRUE(threeCallsMatch(Loop));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 2, .Completed = 6}));
}

TEST_F(Tracking, AForkedChildNoticesItsOwnEdit) {
  ASSERT_TRUE(threeCallsMatch(Loop));
  EXPECT_TRUE(holdsInChild([&] {
    Index.all()[20000] = 9000;
    return threeCallsMatch(Loop) &&
           hasCounts(Loop, {.Inspections = 2, .Completed = 6});
  }));
  ASSERT_TRUE(threeCallsMatch(Loop));
  EXPECT_TRUE(hasCounts(Loop, {.Inspections = 1, .Completed = 6}));
}

TEST_F(Tracking, OpensNothingIfSwitchedOff) {
  const char *Setting = std::getenv("SPWAVE_TRACK_PAGES");
  if (!Setting || std::string_view(Setting) != "0")
    GTEST_SKIP() << "needs SPWAVE_TRACK_PAGES=0";
  ASSERT_TRUE(threeCallsMatch(Loop));
  for (const auto &Open : std::filesystem::directory_iterator("/proc/self/fd"))
    EXPECT_NE(std::filesystem::read_symlink(Open), "anon_inode:[userfaultfd]");
}
