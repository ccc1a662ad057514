//===- PageTracker.cpp - Asks the kernel which pages have been written ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/PageTracker.h"
#include "runtime/WriteProtection.h"

#include <mutex>
#include <set>
#include <unistd.h>

using namespace spwave::rt;

/// Each range costs a system call, which is worth scanning this many pages.
static constexpr int64_t GapPages = 64;

namespace {
struct Tracker {
  /// A forked child has neither the protection nor, perhaps, a usable lock.
  bool isUsable() const { return Kernel.isOpen() && getpid() == Owner; }

  const pid_t Owner = getpid();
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
  RangeList Enrolled = T.Kernel.enrol(Exact.list());
  if (Enrolled.empty())
    return nullptr;
  New->Lost = subtract(New->Pages, Enrolled);
  // Only what the others have been told of may be protected.
  RangeList Wanted = subtract(Enrolled, T.Kernel.findClean(New->Pages));
  for (PageWatch *Other : T.Watches) {
    RangeSet Lost;
    Lost.insert(Other->Lost);
    Lost.insert(intersect(Other->Pages, Wanted));
    Other->Lost = Lost.list();
  }
  T.Kernel.protect(Wanted);
  T.Watches.insert(New.get());
  return New;
}

RangeList PageWatch::suspects() const {
  Tracker &T = tracker();
  if (!T.isUsable())
    return Pages;
  std::lock_guard Guard(T.Lock);
  return subtract(Pages, subtract(T.Kernel.findClean(Pages), Lost));
}

PageWatch::~PageWatch() {
  if (Tracker &T = tracker(); T.isUsable()) {
    std::lock_guard Guard(T.Lock);
    T.Watches.erase(this);
  }
}
