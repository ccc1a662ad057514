//===- AllocationsTest.cpp - Which memory is registered -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/memory/Mappings.h"
#include "test/runtime/callers/Pages.h"
#include "test/runtime/unit/Watching.h"
#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <malloc.h>
#include <thread>
#include <unistd.h>

using namespace spwave::rt;
using namespace spwave::test;

static const int64_t PageSize = getpagesize();
/// malloc maps this much by itself, whatever has been freed before.
static constexpr int64_t MappedBytes = int64_t{40} << 20;

static int64_t addressOf(const void *Data) {
  return reinterpret_cast<intptr_t>(Data);
}

static RangeList pagesOf(const void *Data, int64_t Bytes) {
  return {{addressOf(Data) & -PageSize,
           (addressOf(Data) + Bytes + PageSize - 1) & -PageSize}};
}

/// Fills and watches some memory. Returns what that has registered, or nothing
/// unless all of it is then clean.
static RangeList registerFor(void *Data, int64_t Bytes) {
  std::memset(Data, 1, Bytes);
  RangeList Before = findRegistered();
  auto W = PageWatch::start({{addressOf(Data), addressOf(Data) + Bytes}});
  // Neighbours may be written at any time.
  RangeList Inner =
      pagesOf(static_cast<char *>(Data) + PageSize, Bytes - 2 * PageSize);
  if (!W || intersects(W->suspects(), Inner, 0))
    return {};
  return subtract(findRegistered(), Before);
}

static RangeList chunkOf(void *Data) {
  return pagesOf(Data, static_cast<int64_t>(malloc_usable_size(Data)));
}

namespace {
class Registration : public NeedsTracking {};

class Malloc : public NeedsTracking {
protected:
  void SetUp() override {
    NeedsTracking::SetUp();
    if (mallinfo2().arena == 0)
      GTEST_SKIP() << "needs glibc's malloc";
  }

  using Block = std::unique_ptr<char, decltype(&free)>;
  static Block own(void *Data) { return {static_cast<char *>(Data), free}; }

  /// The middle of a block that is too small to be mapped by itself.
  static void expectOnlyItsPages() {
    constexpr int64_t Part = 16 << 10;
    Block Small = own(malloc(7 * Part));
    char *Data = Small.get() + 2 * Part;
    EXPECT_EQ(registerFor(Data, 3 * Part), pagesOf(Data, 3 * Part));
  }
};
} // namespace

TEST_F(Registration, TakesOnlyTheWatchedPagesOfStaticData) {
  Pages Memory(16);
  std::span<int> Part = Memory.part(4, 8);
  EXPECT_EQ(registerFor(Part.data(), 8 * PageSize), addressesOf(Part));
}

TEST_F(Registration, TakesTheStackWholeAndGivesItBack) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto Check = [] {
    // A sanitizer may keep local variables elsewhere.
    int64_t Frame = addressOf(__builtin_frame_address(0)) & -PageSize;
    PageWatch::start({{Frame, Frame + PageSize}});
    RangeList Stack;
    Mappings::forEach([&](const Mapping &M, std::string_view Name) {
      if (Name == "[stack]")
        Stack.push_back(M.Addresses);
    });
    bool Whole = findRegistered() == Stack;
    // This keeps the userfaultfd alive, as a forked child would.
    for (int Number = 48; Number < 56; ++Number)
      fcntl(Number, F_DUPFD, 100);
    stopTrackingPages();
    return Whole && findRegistered().empty();
  };
  EXPECT_EXIT(_exit(Check() ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST_F(Registration, LeavesTheProgramsOwnMappingAlone) {
  Pages Own(64, MAP_PRIVATE | MAP_ANONYMOUS);
  EXPECT_FALSE(PageWatch::start(addressesOf(Own.part(8, 16))));
  EXPECT_FALSE(intersects(findRegistered(), addressesOf(Own.all()), 0));
}

TEST_F(Registration, LeavesAbsentPagesAbsent) {
  Pages Own(64, MAP_PRIVATE | MAP_ANONYMOUS);
  madvise(Own.all().data(), 32 * PageSize, MADV_DONTNEED);
  PageWatch::start(addressesOf(Own.part(32, 32)));
  std::vector<unsigned char> Resident(32);
  ASSERT_EQ(mincore(Own.all().data(), 32 * PageSize, Resident.data()), 0);
  EXPECT_EQ(std::ranges::max(Resident), 0);
}

TEST_F(Registration, LooksBackOverClosedPages) {
  Pages Own(64, MAP_PRIVATE | MAP_ANONYMOUS);
  mprotect(Own.all().data(), 32 * PageSize, PROT_NONE);
  EXPECT_FALSE(PageWatch::start(addressesOf(Own.part(32, 32))));
}

TEST_F(Registration, AddsABoundedNumberOfMappings) {
  // This uses up the allowance of a process, so it gets one of its own.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto CountParts = [] {
    Pages Memory(1200);
    RangeList Scattered;
    for (size_t Index = 0; Index < 1200; Index += 2)
      Scattered.push_back(addressesOf(Memory.part(Index))[0]);
    PageWatch::start(Scattered);
    return findRegistered().size();
  };
  EXPECT_EXIT(_exit(CountParts() == 256 ? 0 : 1), testing::ExitedWithCode(0),
              "");
}

TEST_F(Malloc, TakesOnlyTheWatchedPagesOfTheHeap) { expectOnlyItsPages(); }

TEST_F(Malloc, TakesOnlyTheWatchedPagesOfAnArena) {
  std::thread(expectOnlyItsPages).join();
}

TEST_F(Malloc, TakesAMappedChunkWholeAndNotItsNeighbours) {
  Pages Above(MappedBytes / PageSize, MAP_PRIVATE | MAP_ANONYMOUS);
  Block Data = own(malloc(MappedBytes));
  Pages Below(MappedBytes / PageSize, MAP_PRIVATE | MAP_ANONYMOUS);
  EXPECT_EQ(registerFor(Data.get() + (3 << 20), 1 << 20), chunkOf(Data.get()));
}

TEST_F(Malloc, TakesBothChunksOfOneRange) {
  Block First = own(malloc(MappedBytes)), Second = own(malloc(MappedBytes));
  RangeSet Both;
  Both.insert(chunkOf(First.get()));
  Both.insert(chunkOf(Second.get()));
  PageWatch::start(Both.list());
  EXPECT_EQ(intersect(findRegistered(), Both.list()), Both.list());
}

TEST_F(Malloc, TakesAnAlignedChunkAsReallocHasLeftIt) {
  for (int64_t Alignment : {32, 64, 4096, 2 << 20}) {
    SCOPED_TRACE(Alignment);
    Block Data = own(aligned_alloc(Alignment, 2 * MappedBytes));
    Data = own(realloc(Data.release(), MappedBytes));
    // The program maps the space that was given up.
    int64_t End = chunkOf(Data.get())[0].High;
    void *Own = mmap(reinterpret_cast<void *>(End), MappedBytes, PROT_READ,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    ASSERT_NE(Own, MAP_FAILED);
    RangeList Registered = registerFor(Data.get(), 1 << 20);
    munmap(Own, MappedBytes);
    ASSERT_EQ(Registered.size(), 1U);
    EXPECT_EQ(Registered[0].High, End);
    EXPECT_GE(Registered[0].Low, addressOf(Data.get()) - Alignment - PageSize);
  }
}
