//===- MemoryProbe.cpp - Asking the kernel about memory -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/memory/MemoryProbe.h"
#include <atomic>
#include <cerrno>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace spwave::rt;

namespace {
enum class Permission : uint8_t { Read, Write };

/// A way to ask whether the whole pages in [Start, High) permit an access.
using PageProbe = bool (*)(uintptr_t Start, uintptr_t High, Permission Wanted);
} // namespace

static bool populate(uintptr_t Start, uintptr_t High, Permission Wanted) {
  return madvise(reinterpret_cast<void *>(Start), High - Start,
                 Wanted == Permission::Read ? MADV_POPULATE_READ
                                            : MADV_POPULATE_WRITE) == 0;
}

/// Has the kernel compare the word at \p Address, and move no waiter.
static bool compareWord(uintptr_t Address) {
  uint32_t Unused = 0;
  return syscall(SYS_futex, Address, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0L, &Unused,
                 0) == 0 ||
         errno == EAGAIN;
}

/// Has the kernel add zero to the word at \p Address, atomically. If that holds
/// the one value below, a waiter may wake early, which any futex allows.
static bool addZeroToWord(uintptr_t Address) {
  uint32_t Unused = 0;
  return syscall(SYS_futex, &Unused, FUTEX_WAKE_OP_PRIVATE, 0, 0L, Address,
                 FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 0x7a5)) >= 0;
}

/// An emulator may ignore advice, but leaves futexes to the real kernel. That
/// fails just where an access would fault, also past the end of a file.
static bool touchEachPage(uintptr_t Start, uintptr_t High, Permission Wanted) {
  for (uintptr_t Page = Start; Page < High; Page += MinPageBytes)
    if (!(Wanted == Permission::Read ? compareWord : addZeroToWord)(Page))
      return false;
  return true;
}

static bool denyAll(uintptr_t, uintptr_t, Permission) { return false; }

/// Returns the first probe that denies what it must, or null if there is no
/// room for the pages to try them on.
static PageProbe findHonestProbe() {
  size_t Page = getpagesize();
  void *Pair =
      mmap(nullptr, 2 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Pair == MAP_FAILED)
    return nullptr;
  auto ReadOnly = reinterpret_cast<uintptr_t>(Pair), Closed = ReadOnly + Page;
  auto IsHonest = [&](PageProbe Probe) {
    return !Probe(Closed, Closed + 1, Permission::Read) &&
           !Probe(ReadOnly, ReadOnly + 1, Permission::Write);
  };
  PageProbe Found = nullptr;
  if (mprotect(Pair, Page, PROT_READ) == 0)
    Found = IsHonest(populate)        ? populate
            : IsHonest(touchEachPage) ? touchEachPage
                                      : denyAll;
  munmap(Pair, 2 * Page);
  return Found;
}

static bool permits(uintptr_t Low, uintptr_t High, Permission Wanted) {
  // Threads that race here find the same, so there is no lock to inherit.
  static constinit std::atomic<PageProbe> Chosen = nullptr;
  PageProbe Probe = Chosen.load(std::memory_order_relaxed);
  if (!Probe) {
    Probe = findHonestProbe();
    if (!Probe)
      return false;
    Chosen.store(Probe, std::memory_order_relaxed);
  }
  return Low < High &&
         Probe(Low & -static_cast<uintptr_t>(getpagesize()), High, Wanted);
}

bool spwave::rt::isReadable(uintptr_t Low, uintptr_t High) {
  return permits(Low, High, Permission::Read);
}

bool spwave::rt::areReadable(const RangeList &Offsets, uintptr_t Base) {
  for (auto Next = Offsets.begin(); Next != Offsets.end();) {
    // Ranges less than a page apart share a system call.
    Range Joined = *Next++;
    for (; Next != Offsets.end() && Next->Low >= Joined.Low &&
           Next->Low - Joined.High < static_cast<int64_t>(MinPageBytes);
         ++Next)
      Joined.High = std::max(Joined.High, Next->High);
    if (!isReadable(Base + Joined.Low, Base + Joined.High))
      return false;
  }
  return true;
}

bool spwave::rt::isWritable(uintptr_t Low, uintptr_t High) {
  return permits(Low, High, Permission::Write);
}

bool spwave::rt::areMostlyUnreadable(const RangeList &Offsets, uintptr_t Base) {
  constexpr size_t Samples = 32;
  size_t Unreadable = 0;
  for (size_t Sample = 0; Sample < Samples && !Offsets.empty(); ++Sample) {
    uintptr_t Address = Base + Offsets[Offsets.size() * Sample / Samples].Low;
    Unreadable += !isReadable(Address, Address + 1);
  }
  return Unreadable > Samples / 2;
}

bool spwave::rt::canProbe() {
  auto Stack = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  return isReadable(Stack, Stack + 1) && isWritable(Stack, Stack + 1);
}
