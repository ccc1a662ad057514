//===- PageTracker.cpp - Asks the kernel which pages have been written ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/memory/PageTracker.h"
#include "runtime/memory/Allocations.h"
#include "runtime/memory/WriteProtection.h"
#include <atomic>
#include <cerrno>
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
  bool isOwner() const { return IsOwner && *IsOwner; }

  /// Whether Kernel can be used. If not, it never can. Needs the lock.
  bool checkKernel();
  /// The same, but opens it if that has not been tried.
  bool openKernel();

  const bool *const IsOwner = makeOwnerFlag();
  std::mutex Lock;
  std::optional<WriteProtection> Kernel; ///< Opened by the first watch.
  std::set<PageWatch *> Watches;
};
} // namespace

static constinit std::atomic<Tracker *> TheTracker = nullptr;
static constinit std::atomic<bool> TrackingStopped = false;

bool Tracker::checkKernel() {
  if (Kernel && !Kernel->isOpen()) {
    TrackingStopped = true;
    Kernel.reset();
  }
  return Kernel.has_value();
}

bool Tracker::openKernel() {
  if (!Kernel && !TrackingStopped)
    Kernel.emplace();
  return checkKernel();
}

static Tracker &tracker() {
  // The guard of a static variable is a lock that a child could inherit.
  if (!TheTracker) {
    auto *New = new Tracker;
    if (Tracker *None = nullptr; !TheTracker.compare_exchange_strong(None, New))
      delete New;
  }
  return *TheTracker;
}

bool spwave::rt::withKeptMaps(FunctionRef<void(int)> Use) {
  Tracker *T = TheTracker;
  if (!T || !T->isOwner())
    return false;
  std::lock_guard Guard(T->Lock);
  if (!T->Kernel || !T->Kernel->maps().isOpen())
    return false;
  Use(T->Kernel->maps().number());
  return true;
}

void spwave::rt::stopTrackingPages() noexcept {
  TrackingStopped = true;
  Tracker *T = TheTracker;
  if (!T)
    return;
  int Errno = errno;
  if (T->isOwner()) {
    std::lock_guard Guard(T->Lock);
    if (T->checkKernel())
      T->Kernel->withdraw();
    T->Kernel.reset();
  } else if (T->Lock.try_lock()) {
    // A child's descriptors act on its parent's memory, so it only closes them.
    T->Kernel.reset();
    T->Lock.unlock();
  }
  errno = Errno;
}

RangeList PageWatch::enrol(const RangeList &Pages,
                           const RangeList &StaticData) {
  // Enrolling and protecting both destroy evidence, so the watches take it
  // first.
  for (PageWatch *Other : tracker().Watches)
    Other->Lost = Other->findSuspects();
  return tracker().Kernel->enrol(Pages, StaticData);
}

RangeList PageWatch::findUntouched(Range Addresses) {
  int64_t Page = getpagesize();
  Range Pages = {(Addresses.Low + Page - 1) & -Page, Addresses.High & -Page};
  if (TrackingStopped || !tracker().isOwner() || Pages.size() <= 0)
    return {};
  Tracker &T = tracker();
  RangeList StaticData = findStaticData();
  std::lock_guard Guard(T.Lock);
  if (!T.openKernel())
    return {};
  // Memory that can be enrolled is anonymous, and no other userfaultfd fills
  // it.
  RangeList Untouched = T.Kernel->findUntouched(Pages);
  return Untouched.empty() && !enrol({Pages}, StaticData).empty()
             ? T.Kernel->findUntouched(Pages)
             : Untouched;
}

bool PageWatch::isAvailable() {
  if (TrackingStopped || !tracker().isOwner())
    return false;
  std::lock_guard Guard(tracker().Lock);
  return tracker().openKernel();
}

std::shared_ptr<PageWatch> PageWatch::start(const RangeList &Addresses) {
  if (TrackingStopped || !tracker().isOwner())
    return nullptr;
  Tracker &T = tracker();
  int64_t Page = getpagesize();
  RangeSet Exact, Joined(GapPages * Page);
  for (Range R : Addresses)
    Joined.insert(Exact.insert({R.Low & -Page, (R.High + Page - 1) & -Page}));
  std::shared_ptr<PageWatch> New(new PageWatch(Joined.list()));
  // Whoever holds the loader's lock may be about to run a loop.
  RangeList StaticData = findStaticData();

  std::lock_guard Guard(T.Lock);
  if (!T.openKernel())
    return nullptr;
  RangeList Clean = T.Kernel->findClean(New->Pages);
  RangeList Enrolled = enrol(Exact.list(), StaticData);
  if (Enrolled.empty())
    return nullptr;
  New->Lost = subtract(New->Pages, Enrolled);
  T.Kernel->protect(subtract(Enrolled, Clean));
  T.Watches.insert(New.get());
  return New;
}

RangeList PageWatch::suspects() const {
  Tracker &T = tracker();
  if (!T.isOwner())
    return Pages;
  std::lock_guard Guard(T.Lock);
  return T.checkKernel() ? findSuspects() : Pages;
}

RangeList PageWatch::findSuspects() const {
  return subtract(Pages, subtract(tracker().Kernel->findClean(Pages), Lost));
}

PageWatch::~PageWatch() {
  if (Tracker &T = tracker(); T.isOwner()) {
    std::lock_guard Guard(T.Lock);
    T.Watches.erase(this);
  }
}
