//===- WriteProtection.cpp - The kernel's side of page tracking -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/memory/WriteProtection.h"
#include "runtime/memory/Allocations.h"
#include "runtime/memory/Mappings.h"
#include "runtime/memory/PageTracker.h"
#include "runtime/os/Host.h"
#include "runtime/support/SerialReason.h"
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <optional>
#include <span>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

using namespace spwave::rt;

// The interface of Linux 6.7, which older headers lack.
namespace {
constexpr uint64_t AsynchronousProtection = 1 << 15;

enum PageCategory : uint8_t {
  CanProtect = 1 << 0,
  Written = 1 << 1,
  Present = 1 << 3,
  Swapped = 1 << 4,
};

struct PageRegion {
  uint64_t Start, End, Categories;
};

struct ScanRequest {
  uint64_t Size = sizeof(ScanRequest), Flags = 0, Start, End, WalkEnd = 0;
  uint64_t Regions, NumRegions, MaxPages = 0;
  uint64_t Inverted, Required, AnyOf = 0, Returned = 0;
};

constexpr unsigned long PageMapScan = _IOWR('f', 16, ScanRequest);
} // namespace

static bool enableAsynchronousProtection(int Faults) {
  uffdio_api Request = {UFFD_API, AsynchronousProtection, 0};
  return Faults >= 0 && ioctl(Faults, UFFDIO_API, &Request) == 0;
}

static int openIf(bool IsWanted, const char *Path, int Flags = 0) {
  return IsWanted ? open(Path, O_RDONLY | O_CLOEXEC | Flags) : -1;
}

WriteProtection::WriteProtection()
    : Faults(syscall(SYS_userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY)),
      IsSupported(enableAsynchronousProtection(Faults.number())),
      PageMap(openIf(IsSupported, "/proc/self/pagemap")),
      Maps(openIf(IsSupported, "/proc/self/maps", O_NOCTTY)) {}

/// Visits the parts of \p Pages that are in all the categories \p With, and in
/// none of \p Without. Any failure leaves some out.
template <typename Callable>
static void scanPages(int PageMap, Range Pages, uint64_t With, uint64_t Without,
                      Callable Visit) {
  std::array<PageRegion, 64> Found;
  ScanRequest Request = {.Start = static_cast<uint64_t>(Pages.Low),
                         .End = static_cast<uint64_t>(Pages.High),
                         .Regions = reinterpret_cast<uintptr_t>(Found.data()),
                         .NumRegions = Found.size(),
                         .Inverted = Without,
                         .Required = With | Without};
  for (;;) {
    int Count = std::max(ioctl(PageMap, PageMapScan, &Request), 0);
    for (const PageRegion &Region : std::span(Found).first(Count))
      Visit(Range{static_cast<int64_t>(Region.Start),
                  static_cast<int64_t>(Region.End)});
    if (static_cast<size_t>(Count) < Found.size())
      return;
    Request.Start = Found.back().End;
  }
}

RangeList WriteProtection::findClean(const RangeList &Pages) const {
  RangeList Clean;
  for (Range R : Pages)
    scanPages(PageMap.number(), R, CanProtect | Present, /*Without=*/Written,
              [&](Range Found) { Clean.push_back(Found); });
  return Clean;
}

RangeList WriteProtection::findUntouched(Range Pages) const {
  RangeList Untouched;
  scanPages(PageMap.number(), Pages, CanProtect, /*Without=*/Present | Swapped,
            [&](Range Found) { Untouched.push_back(Found); });
  return Untouched;
}

static constinit std::atomic<const KnownDriver *> Trusted = nullptr;

void spwave::rt::trustDriver(const KnownDriver &Driver) { Trusted = &Driver; }

static bool hasPinnedAny(const KnownDriver &Driver, const RangeList &Pages) {
  for (int64_t Page = getpagesize(); Range Rest : Pages)
    for (; Rest.Low < Rest.High; Rest.Low += Page)
      if (Driver.HasPinned(Rest.Low))
        return true;
  return false;
}

/// Whether a mapping of \p Name suggests hardware with access to the process's
/// memory. Not every driver counts the pages that it pins.
static bool isDevice(std::string_view Name) {
  return Name.starts_with("anon_inode:") ||
         (Name.starts_with("/dev/") && !Name.starts_with("/dev/zero") &&
          !Name.starts_with("/dev/shm/"));
}

/// What may be registered for \p Pages. Nothing if the process maps a device.
static Allocations findRegistrable(const RangeList &Pages,
                                   const RangeList &StaticData) {
  RangeSet Anonymous, Fixed;
  Fixed.insert(StaticData);
  RangeList Stack;
  const KnownDriver *Known = Trusted;
  bool HasDevice = Known && hasPinnedAny(*Known, Pages);
  try {
    Mappings::forEach([&](const Mapping &M, std::string_view Name) {
      HasDevice |= isDevice(Name) && !(Known && Name.starts_with(Known->Files));
      if (!M.Shared && !M.hasFile())
        Anonymous.insert(M.Addresses);
      if (Name == "[heap]")
        Fixed.insert(M.Addresses);
      if (Name == "[stack]" && intersects(Pages, {M.Addresses}, 0))
        Stack.push_back(M.Addresses);
    });
  } catch (const GiveUp &) {
    return {};
  }
  if (HasDevice)
    return {};
  Allocations Found =
      findAllocations(subtract(Pages, Stack), Anonymous.list(), Fixed.list());
  Found.Whole.insert(Found.Whole.end(), Stack.begin(), Stack.end());
  return Found;
}

static uffdio_range convert(Range R) {
  return {static_cast<uint64_t>(R.Low), static_cast<uint64_t>(R.size())};
}

bool WriteProtection::registerPages(Range Pages) const {
  uffdio_register Request = {convert(Pages), UFFDIO_REGISTER_MODE_WP, 0};
  return ioctl(Faults.number(), UFFDIO_REGISTER, &Request) == 0;
}

RangeList WriteProtection::enrol(const RangeList &Pages,
                                 const RangeList &StaticData) {
  // Each part adds two mappings, of which a process may have only so many.
  constexpr size_t MaxParts = 256;
  if (mayHavePinnedPages())
    return {};
  Allocations Found = findRegistrable(Pages, StaticData);
  RangeSet Enrolled;
  for (Range Whole : Found.Whole)
    if (registerPages(Whole)) {
      Enrolled.insert(Whole);
      Highest = std::max(Highest, Whole.High);
    }
  std::ranges::sort(Found.Parts, std::greater(), &Range::size);
  for (Range Part : Found.Parts)
    if ((Parts.list().size() < MaxParts ||
         intersects(Parts.list(), {Part}, 0)) &&
        registerPages(Part)) {
      Parts.insert(Part);
      Enrolled.insert(Part);
    }
  return intersect(Enrolled.list(), Pages);
}

void WriteProtection::withdraw() const {
  // The kernel knows best what is registered, since chunks and the stack grow.
  // No chunk grows past the stack, which holds these random bytes.
  auto Stack = static_cast<int64_t>(getauxval(AT_RANDOM));
  int64_t Top = std::max(Highest, Stack & -getpagesize());
  scanPages(PageMap.number(), {0, Top}, CanProtect, 0, [&](Range Found) {
    // Registering again fails for the pages of another userfaultfd, which some
    // kernels would let this one unregister.
    if (uffdio_range Request = convert(Found); registerPages(Found))
      ioctl(Faults.number(), UFFDIO_UNREGISTER, &Request);
  });
}

void WriteProtection::protect(const RangeList &Pages) const {
  for (Range R : Pages) {
    uffdio_writeprotect Request = {convert(R), UFFDIO_WRITEPROTECT_MODE_WP};
    ioctl(Faults.number(), UFFDIO_WRITEPROTECT, &Request);
  }
}
