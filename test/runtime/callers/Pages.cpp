//===- Pages.cpp - Memory, and the ways in which it can change ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "test/runtime/callers/Pages.h"
#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <sys/wait.h>
#include <system_error>
#include <thread>
#include <unistd.h>

using namespace spwave::test;

static void require(bool Succeeded, const char *Call) {
  if (!Succeeded)
    throw std::system_error(errno, std::generic_category(), Call);
}

static size_t intsPerPage() { return getpagesize() / sizeof(int); }

static int *map(void *Address, size_t Bytes, int Flags, int File) {
  void *Start = mmap(Address, Bytes, PROT_READ | PROT_WRITE, Flags, File, 0);
  require(Start != MAP_FAILED, "mmap");
  return static_cast<int *>(Start);
}

/// Takes \p Bytes that have not been used before from static data.
static void *takeStatic(size_t Bytes) {
  static char Pool[size_t{64} << 20];
  static void *Next = Pool;
  static size_t Left = sizeof Pool;
  void *Start = std::align(getpagesize(), Bytes, Next, Left);
  if (!Start)
    throw std::bad_alloc();
  Next = static_cast<char *>(Start) + Bytes;
  Left -= Bytes;
  return Start;
}

Pages::Pages(size_t Count)
    : All(static_cast<int *>(takeStatic(Count * getpagesize())),
          Count * intsPerPage()),
      IsStatic(true) {
  std::ranges::fill(All, 1);
}

Pages::~Pages() {
  // A leak checker reads all static data, so no hole may be left in it.
  if (!IsStatic)
    munmap(All.data(), All.size_bytes());
  else if (mmap(All.data(), All.size_bytes(), PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
    std::abort();
}

Pages::Pages(size_t Count, int Flags, int File)
    : All(map(nullptr, Count * getpagesize(), Flags, File),
          Count * intsPerPage()) {
  std::ranges::fill(All, 1);
}

Pages::Pages(const std::vector<int> &Contents)
    : Pages(Contents.size() / intsPerPage() + 1) {
  std::ranges::copy(Contents, All.begin());
}

std::span<int> Pages::part(size_t First, size_t Count) const {
  return All.subspan(First * intsPerPage(), Count * intsPerPage());
}

void spwave::test::movePages(std::span<int> From, std::span<int> To) {

  require(mremap(From.data(), To.size_bytes(), To.size_bytes(),
                 MREMAP_MAYMOVE | MREMAP_FIXED, To.data()) != MAP_FAILED,
          "mremap");
  // Fill the hole, which its owner is going to release.
  map(From.data(), To.size_bytes(), MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
      -1);
}

int spwave::test::makeFile(size_t Count) {
  int File = memfd_create("pages", MFD_CLOEXEC);
  require(File >= 0, "memfd_create");
  require(ftruncate(File, Count * getpagesize()) == 0, "ftruncate");
  return File;
}

bool spwave::test::holdsInChild(const std::function<bool()> &Check) {
  pid_t Child = fork();
  require(Child >= 0, "fork");
  if (Child == 0)
    _exit(Check() ? 0 : 1);
  int Status = 0;
  return waitpid(Child, &Status, 0) == Child && Status == 0;
}

static size_t pagesIn(std::span<int> Target) {
  return Target.size() / intsPerPage();
}

static void store(std::span<int> Target) { std::ranges::fill(Target, 0); }

static void storeOnAnotherThread(std::span<int> Target) {
  std::thread(store, Target).join();
}

static void storeAfterMprotect(std::span<int> Target) {
  for (int Protection : {PROT_READ, PROT_READ | PROT_WRITE})
    require(mprotect(Target.data(), Target.size_bytes(), Protection) == 0,
            "mprotect");
  store(Target);
}

static void storeAfterFork(std::span<int> Target) {
  holdsInChild([] { return true; });
  store(Target);
}

static void readFromFile(std::span<int> Target) {
  int File = makeFile(pagesIn(Target));
  ssize_t Bytes = read(File, Target.data(), Target.size_bytes());
  require(Bytes == static_cast<ssize_t>(Target.size_bytes()), "read");
  close(File);
}

static void discard(std::span<int> Target) {
  require(madvise(Target.data(), Target.size_bytes(), MADV_DONTNEED) == 0,
          "madvise");
}

/// Reading makes the pages present again, with no write.
static void load(std::span<int> Target) {
  require(std::ranges::max(Target) == 0, "load");
}

static void discardAndLoad(std::span<int> Target) {
  discard(Target);
  load(Target);
}

static void mapAnew(std::span<int> Target) {
  // This unmaps too, and leaves no hole for another thread to take.
  map(Target.data(), Target.size_bytes(),
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_POPULATE, -1);
}

static void unmapAndMapAgain(std::span<int> Target) {
  require(munmap(Target.data(), Target.size_bytes()) == 0, "munmap");
  map(Target.data(), Target.size_bytes(),
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1);
  load(Target);
}

static void mapFile(std::span<int> Target) {
  int File = makeFile(pagesIn(Target));
  map(Target.data(), Target.size_bytes(), MAP_PRIVATE | MAP_FIXED, File);
  close(File);
  load(Target);
}

static void moveOthersHere(std::span<int> Target) {
  Pages Others(pagesIn(Target));
  store(Others.all());
  movePages(Others.all(), Target);
}

static void storeWhileMovedAway(std::span<int> Target) {
  Pages Away(pagesIn(Target));
  movePages(Target, Away.all());
  store(Away.all());
  movePages(Away.all(), Target);
}

std::vector<Eraser> spwave::test::allErasers() {
  return {{"Store", store},
          {"StoreOnAnotherThread", storeOnAnotherThread},
          {"StoreAfterMprotect", storeAfterMprotect},
          {"StoreAfterFork", storeAfterFork},
          {"ReadFromFile", readFromFile},
          {"Discard", discard},
          {"DiscardAndLoad", discardAndLoad},
          {"MapAnew", mapAnew},
          {"UnmapAndMapAgain", unmapAndMapAgain},
          {"MapFile", mapFile},
          {"MoveOthersHere", moveOthersHere},
          {"StoreWhileMovedAway", storeWhileMovedAway}};
}
