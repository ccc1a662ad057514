//===- PageTrackerTest.cpp - A watch never misses a change ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/memory/Allocations.h"
#include "test/runtime/callers/Pages.h"
#include "test/runtime/unit/Watching.h"
#include <algorithm>
#include <thread>
#include <unistd.h>

using namespace spwave::rt;
using namespace spwave::test;

using Watch = std::shared_ptr<PageWatch>;

static Watch watch(std::span<const int> Data) {
  Watch New = PageWatch::start(addressesOf(Data));
  if (!New)
    throw std::runtime_error("the watch was refused");
  return New;
}

static bool suspectsAll(const Watch &W, std::span<const int> Data) {
  return subtract(addressesOf(Data), W->suspects()).empty();
}

static bool isClean(const Watch &W) { return W->suspects().empty(); }

namespace {
class PageTracker : public NeedsTracking {
protected:
  Pages Memory{16};
};

class Erasure : public PageTracker, public testing::WithParamInterface<Eraser> {
protected:
  std::span<int> Target = Memory.part(4, 3);
};
} // namespace

TEST_F(PageTracker, MemoryThatIsOnlyReadIsClean) {
  Watch W = watch(Memory.all());
  EXPECT_TRUE(isClean(W));
  EXPECT_EQ(std::ranges::max(Memory.all()), 1);
  EXPECT_TRUE(isClean(W));
}

TEST_F(PageTracker, AStoreMakesOnePageSuspectForGood) {
  Watch W = watch(Memory.all());
  Memory.part(5).back() = 2;
  EXPECT_EQ(W->suspects(), addressesOf(Memory.part(5)));
  EXPECT_EQ(W->suspects(), addressesOf(Memory.part(5)));
}

TEST_F(PageTracker, WatchesThePagesAtBothEndsOfAnUnalignedRange) {
  std::span<int> Data = Memory.all().subspan(9, Memory.part(0).size());
  Watch W = watch(Data);
  Data.front() = Data.back() = 2;
  EXPECT_EQ(W->suspects(), addressesOf(Memory.part(0, 2)));
}

TEST_F(PageTracker, ReportsMoreRangesThanOneScanReturns) {
  Pages Large(700);
  Watch W = watch(Large.all());
  RangeList Written;
  for (size_t Page = 1; Page < 700; Page += 2) {
    Large.part(Page)[0] = 2;
    Written.push_back(addressesOf(Large.part(Page))[0]);
  }
  EXPECT_EQ(W->suspects(), Written);
}

TEST_F(PageTracker, SeesAStoreToAHugePage) {
  Pages Large((size_t{6} << 20) / getpagesize());
  std::span<int> All = Large.all();
  madvise(All.data(), All.size_bytes(), MADV_HUGEPAGE);
  madvise(All.data(), All.size_bytes(), MADV_DONTNEED);
  std::ranges::fill(All, 1);
  Watch W = watch(All);
  EXPECT_TRUE(isClean(W));
  All[All.size() / 2] = 2;
  EXPECT_TRUE(suspectsAll(W, All.subspan(All.size() / 2, 1)));
}

TEST_F(PageTracker, SeesAStoreToAPageThatWasAbsent) {
  madvise(Memory.all().data(), Memory.all().size_bytes(), MADV_DONTNEED);
  Watch W = watch(Memory.all());
  Memory.part(2)[0] = 2;
  EXPECT_TRUE(suspectsAll(W, Memory.part(2)));
}

TEST_P(Erasure, IsSeenAndSparesTheRest) {
  Watch W = watch(Memory.all());
  GetParam().Erase(Target);
  EXPECT_EQ(W->suspects(), addressesOf(Target));
}

TEST_P(Erasure, IsNotHiddenByALaterWatch) {
  Watch W = watch(Memory.all());
  GetParam().Erase(Target);
  PageWatch::start(addressesOf(Memory.all()));
  EXPECT_TRUE(suspectsAll(W, Target));
}

TEST_P(Erasure, IsNotHiddenByALaterWatchOfANeighbour) {
  Watch W = watch(Memory.all());
  GetParam().Erase(Target);
  PageWatch::start(addressesOf(Target.first(1)));
  EXPECT_TRUE(suspectsAll(W, Target));
}

TEST_P(Erasure, IsSeenByBothWatchesOfAnArray) {
  Watch First = watch(Memory.all()), Second = watch(Memory.part(2, 8));
  GetParam().Erase(Target);
  EXPECT_TRUE(suspectsAll(First, Target));
  EXPECT_TRUE(suspectsAll(Second, Target));
}

INSTANTIATE_TEST_SUITE_P(PageTracker, Erasure, testing::ValuesIn(allErasers()),
                         testing::PrintToStringParamName());

TEST_F(PageTracker, ANewWatchStartsCleanAndOutlivesTheOld) {
  Watch Old = watch(Memory.all());
  Memory.part(3)[0] = 2;
  Watch New = watch(Memory.all());
  EXPECT_EQ(Old->suspects(), addressesOf(Memory.part(3)));
  Old.reset();
  EXPECT_TRUE(isClean(New));
  Memory.part(3)[0] = 3;
  EXPECT_EQ(New->suspects(), addressesOf(Memory.part(3)));
}

TEST_F(PageTracker, SeesOneWatchedRangeMovedOntoAnother) {
  Pages Other(16);
  Watch Source = watch(Other.all()), Destination = watch(Memory.all());
  movePages(Other.all(), Memory.all());
  EXPECT_TRUE(suspectsAll(Source, Other.all()));
  EXPECT_TRUE(suspectsAll(Destination, Memory.all()));
  // This registers the pages again. Some kernels leave the moved pages
  // marked as protected.
  watch(Memory.all());
  EXPECT_TRUE(suspectsAll(Destination, Memory.all()));
}

TEST_F(PageTracker, SeesPagesMovedWithinAWatchedRange) {
  Watch W = watch(Memory.all());
  movePages(Memory.part(2, 2), Memory.part(8, 2));
  watch(Memory.part(8, 2));
  EXPECT_TRUE(suspectsAll(W, Memory.part(2, 2)));
  EXPECT_TRUE(suspectsAll(W, Memory.part(8, 2)));
}

TEST_F(PageTracker, UnmappedMemoryIsSuspect) {
  Watch W = watch(Memory.all());
  munmap(Memory.part(7).data(), getpagesize());
  EXPECT_EQ(W->suspects(), addressesOf(Memory.part(7)));
}

TEST_F(PageTracker, SharedMemoryAndFilesAreAlwaysSuspect) {
  int File = makeFile(4);
  Pages Anonymous(4, MAP_SHARED | MAP_ANONYMOUS);
  Pages Shared(4, MAP_SHARED, File), Private(4, MAP_PRIVATE, File);
  close(File);
  for (const Pages *Mapping : {&Anonymous, &Shared, &Private}) {
    // With some memory that can be watched, so that the watch is not refused.
    RangeSet Both;
    Both.insert(addressesOf(Mapping->all()));
    Both.insert(addressesOf(Memory.all()));
    Watch W = PageWatch::start(Both.list());
    ASSERT_TRUE(W);
    EXPECT_TRUE(suspectsAll(W, Mapping->all()));
  }
}

TEST_F(PageTracker, AForkedChildSuspectsEverythingAndHidesNothing) {
  Watch W = watch(Memory.all());
  Memory.part(1)[0] = 2;
  EXPECT_TRUE(holdsInChild([&] {
    Memory.part(9)[0] = 2;
    return suspectsAll(W, Memory.all()) &&
           !PageWatch::start(addressesOf(Memory.all()));
  }));
  EXPECT_EQ(W->suspects(), addressesOf(Memory.part(1)));
}

TEST_F(PageTracker, AStoreIsSeenWhileAnotherThreadKeepsStartingWatches) {
  std::jthread Rival([&](const std::stop_token &Stop) {
    while (!Stop.stop_requested()) {
      watch(Memory.all());
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  });
  for (int Round = 0; Round < 200; ++Round) {
    Watch W = watch(Memory.all());
    Memory.part(Round % 16)[0] = Round;
    ASSERT_TRUE(suspectsAll(W, Memory.part(Round % 16)));
  }
}

// As when two libraries each bring a copy of the runtime.
TEST_F(PageTracker, SeesAStoreThatAnotherTrackerProtectsAgain) {
  WriteProtection Other;
  Pages Theirs(16);
  RangeList Enrolled = Other.enrol(addressesOf(Theirs.all()), findStaticData());
  ASSERT_EQ(Enrolled, addressesOf(Theirs.all()));
  Other.protect(Enrolled);
  Watch W = PageWatch::start(addressesOf(Theirs.all()));
  Theirs.part(3)[0] = 2;
  Other.protect(addressesOf(Theirs.all()));
  EXPECT_TRUE(!W || suspectsAll(W, Theirs.part(3)));
}
