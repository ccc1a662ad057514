//===- PageTracker.cpp - Asks the kernel which pages have been written ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/PageTracker.h"
#include "runtime/WriteProtection.h"

#include <mutex>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

using namespace spwave::rt;

/// Each range costs a system call, which is worth scanning this many pages.
static constexpr int64_t GapPages = 64;

/// Returns a flag that is true in this process and false in its children.
static const bool *makeOwnerFlag() {
  void *Page = mmap(nullptr, 1, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Page == MAP_FAILED)
    return nullptr;
  return new (Page) bool(madvise(Page, 1, MADV_WIPEONFORK) == 0);
}

namespace {
struct Tracker {
  /// A forked child has neither the protection nor, perhaps, a usable lock.
  bool isUsable() const { return Kernel.isOpen() && IsOwner && *IsOwner; }

  const bool *const IsOwner = makeOwnerFlag();
  const WriteProtection Kernel;
  std::mutex Lock;
  std::set<PageWatch *> Watches;
};
} // namespace

static Tracker &tracker() {
  static Tracker *const Instance = new Tracker;
  return *Instance;
}

std::shared_ptr<PageWatch> PageWatch::start(const RangeList &Addresses) {
  Tracker &T = tracker();
  if (!T.isUsable())
    return nullptr;
  int64_t Page = getpagesize();
  RangeSet Exact, Joined(GapPages * Page);
  for (Range R : Addresses)
    Joined.insert(Exact.insert({R.Low & -Page, (R.High + Page - 1) & -Page}));
  std::shared_ptr<PageWatch> New(new PageWatch(Joined.list()));

  std::lock_guard Guard(T.Lock);
  // Enrolling and protecting both destroy evidence, so the others take it
  // first.
  RangeList Clean = T.Kernel.findClean(New->Pages);
  for (PageWatch *Other : T.Watches)
    Other->Lost = Other->findSuspects();
  RangeList Enrolled = T.Kernel.enrol(Exact.list());
  if (Enrolled.empty())
    return nullptr;
  New->Lost = subtract(New->Pages, Enrolled);
  T.Kernel.protect(subtract(Enrolled, Clean));
  T.Watches.insert(New.get());
  return New;
}

RangeList PageWatch::suspects() const {
  Tracker &T = tracker();
  if (!T.isUsable())
    return Pages;
  std::lock_guard Guard(T.Lock);
  return findSuspects();
}

RangeList PageWatch::findSuspects() const {
  return subtract(Pages, subtract(tracker().Kernel.findClean(Pages), Lost));
}

PageWatch::~PageWatch() {
  if (Tracker &T = tracker(); T.isUsable()) {
    std::lock_guard Guard(T.Lock);
    T.Watches.erase(this);
  }
}
