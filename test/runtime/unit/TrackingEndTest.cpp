//===- TrackingEndTest.cpp - Page tracking that is stopped or cut off -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/memory/Allocations.h"
#include "test/runtime/callers/Pages.h"
#include "test/runtime/unit/Watching.h"
#include <fcntl.h>
#include <filesystem>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace spwave::rt;
using namespace spwave::test;

/// The descriptor of a file whose name ends with \p Ending, or -1.
static int findOpen(std::string_view Ending) {
  for (const auto &Open : std::filesystem::directory_iterator("/proc/self/fd"))
    if (std::filesystem::read_symlink(Open).string().ends_with(Ending))
      return std::stoi(Open.path().filename());
  return -1;
}

static int findFaults() { return findOpen("[userfaultfd]"); }
static int findPageMap() { return findOpen("/pagemap"); }

static void replace(int Number, int With) {
  ASSERT_EQ(dup2(With, Number), Number);
  close(With);
}

namespace {
class TrackingEnd : public NeedsTracking {
protected:
  /// Tracking ends for good, so \p Body runs in the program started anew.
  static void inNewProcess(const std::function<void()> &Body) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT((Body(), _exit(HasFailure())), testing::ExitedWithCode(0), "");
  }

  Pages Memory{16};
  const RangeList All = addressesOf(Memory.all());
};
} // namespace

TEST_F(TrackingEnd, StoppingLeavesNothingBehind) {
  inNewProcess([&] {
    auto W = PageWatch::start(All);
    ASSERT_EQ(findRegistered(), All);
    // As a forked child would, this keeps the userfaultfd alive.
    int Copy = dup(findFaults());
    stopTrackingPages();
    EXPECT_EQ(findRegistered(), RangeList());
    close(Copy);
    EXPECT_EQ(W->suspects(), All);
    EXPECT_FALSE(PageWatch::start(All));
    EXPECT_EQ(findFaults(), -1);
    EXPECT_EQ(findPageMap(), -1);
  });
}

TEST_F(TrackingEnd, StoppingFirstOpensNothing) {
  inNewProcess([&] {
    stopTrackingPages();
    EXPECT_FALSE(PageWatch::start(All));
    EXPECT_EQ(findFaults(), -1);
  });
}

TEST_F(TrackingEnd, AChildThatStopsSparesItsParent) {
  auto W = PageWatch::start(All);
  EXPECT_TRUE(holdsInChild([] {
    stopTrackingPages();
    return findFaults() == -1 && findPageMap() == -1;
  }));
  EXPECT_EQ(W->suspects(), RangeList());
}

TEST_F(TrackingEnd, SeesStoresAfterItsDescriptorsAreClosed) {
  inNewProcess([&] {
    auto W = PageWatch::start(All);
    close(findFaults());
    close(findPageMap());
    EXPECT_FALSE(PageWatch::start(All));
    EXPECT_EQ(W->suspects(), All);
  });
}

TEST_F(TrackingEnd, IsNotMisledByAnotherUserfaultfdInItsPlace) {
  inNewProcess([&] {
    auto W = PageWatch::start(All);
    int Number = findFaults();
    close(Number);
    Memory.part(3)[0] = 2;
    WriteProtection Theirs;
    ASSERT_EQ(findFaults(), Number);
    Theirs.protect(Theirs.enrol(All, findStaticData()));
    EXPECT_EQ(W->suspects(), All);
    stopTrackingPages();
    EXPECT_EQ(Theirs.findClean(All), All);
  });
}

TEST_F(TrackingEnd, RegistersNothingWithTheProgramsUserfaultfd) {
  inNewProcess([&] {
    PageWatch::start(All);
    int Theirs =
        static_cast<int>(syscall(SYS_userfaultfd, UFFD_USER_MODE_ONLY));
    uffdio_api Request = {UFFD_API, 0, 0};
    ASSERT_EQ(ioctl(Theirs, UFFDIO_API, &Request), 0);
    int Number = fcntl(Theirs, F_DUPFD, 100);
    close(Theirs);
    replace(findFaults(), Number);
    EXPECT_FALSE(PageWatch::start(All));
    EXPECT_EQ(findRegistered(), RangeList());
  });
}

TEST_F(TrackingEnd, AsksNoFileOfTheProgramsAboutMappings) {
  inNewProcess([&] {
    PageWatch::start(All);
    auto Ignore = [](int) {};
    EXPECT_TRUE(withKeptMaps(Ignore));
    replace(findOpen("/maps"), open("/proc/self/maps", O_RDONLY));
    EXPECT_FALSE(withKeptMaps(Ignore));
  });
}

TEST_F(TrackingEnd, DoesNotCloseTheProgramsPageMap) {
  inNewProcess([&] {
    PageWatch::start(All);
    int Number = findPageMap();
    replace(Number, open("/proc/self/pagemap", O_RDONLY));
    stopTrackingPages();
    EXPECT_EQ(findPageMap(), Number);
    EXPECT_EQ(lseek(Number, 0, SEEK_CUR), 0);
    EXPECT_EQ(findRegistered(), RangeList());
  });
}
