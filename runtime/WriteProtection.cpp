//===- WriteProtection.cpp - The kernel's side of page tracking -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/WriteProtection.h"
#include "runtime/Mappings.h"
#include "runtime/SerialReason.h"
#include <array>
#include <fcntl.h>
#include <fstream>
#include <linux/userfaultfd.h>
#include <optional>
#include <span>
#include <string>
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

/// Programs count on getting the lowest descriptors, as after close(0).
static int moveAside(int Descriptor) {
  constexpr int Lowest = 48;
  if (Descriptor < 0)
    return -1;
  int Moved = fcntl(Descriptor, F_DUPFD_CLOEXEC, Lowest);
  close(Descriptor);
  return Moved;
}

WriteProtection::WriteProtection() {
  int Handle = moveAside(static_cast<int>(
      syscall(SYS_userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY)));
  if (Handle < 0)
    return;
  uffdio_api Request = {UFFD_API, AsynchronousProtection, 0};
  if (ioctl(Handle, UFFDIO_API, &Request) == 0)
    PageMap = moveAside(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC));
  if (PageMap >= 0)
    Faults = Handle;
  else
    close(Handle);
}

RangeList WriteProtection::findClean(const RangeList &Pages) const {

  RangeList Clean;
  std::array<PageRegion, 128> Found;
  for (Range R : Pages) {
    ScanRequest Request = {.Start = static_cast<uint64_t>(R.Low),
                           .End = static_cast<uint64_t>(R.High),
                           .Regions = reinterpret_cast<uintptr_t>(Found.data()),
                           .NumRegions = Found.size(),
                           .Inverted = Written,
                           .Required = Written | CanProtect | Present};
    for (;;) {
      int Count = std::max(ioctl(PageMap, PageMapScan, &Request), 0);
      for (const PageRegion &Region : std::span(Found).first(Count))
        Clean.push_back({static_cast<int64_t>(Region.Start),
                         static_cast<int64_t>(Region.End)});
      if (static_cast<size_t>(Count) < Found.size())
        break;
      Request.Start = Found.back().End;
    }
  }
  return Clean;
}

static bool mayHavePinnedPages() {
  std::ifstream Status("/proc/self/status");
  for (std::string Key; Status >> Key; Status.ignore(INT32_MAX, '\n'))
    if (uint64_t Kilobytes = 0; Key == "VmPin:")
      return !(Status >> Kilobytes) || Kilobytes != 0;
  return true;
}

/// Whether a mapping of \p Name suggests hardware with access to the process's
/// memory. Not every driver counts the pages that it pins.
static bool isDevice(std::string_view Name) {
  return Name.starts_with("anon_inode:") ||
         (Name.starts_with("/dev/") && !Name.starts_with("/dev/zero") &&
          !Name.starts_with("/dev/shm/"));
}

/// The private anonymous mappings. Nothing if the process maps a device.
static std::optional<RangeList> findOwnMappings() {
  RangeList Own;
  bool HasDevice = false;
  try {
    Mappings::forEach([&](const Mapping &M, std::string_view Name) {
      HasDevice |= isDevice(Name);
      if (!M.Shared && !M.hasFile())
        Own.push_back(M.Addresses);
    });
  } catch (const GiveUp &) {
    return std::nullopt;
  }
  if (HasDevice)
    return std::nullopt;
  return Own;
}

static uffdio_range convert(Range R) {
  return {static_cast<uint64_t>(R.Low), static_cast<uint64_t>(R.size())};
}

RangeList WriteProtection::enrol(const RangeList &Pages) const {
  std::optional<RangeList> Own = findOwnMappings();
  if (!Own || mayHavePinnedPages())
    return {};
  RangeList Enrolled;
  for (Range Area : *Own) {
    // Registering a part would split the mapping, and mremap would refuse it.
    uffdio_register Whole = {convert(Area), UFFDIO_REGISTER_MODE_WP, 0};
    if (intersects(Pages, {Area}, 0) &&
        ioctl(Faults, UFFDIO_REGISTER, &Whole) == 0)
      Enrolled.push_back(Area);
  }
  return intersect(Enrolled, Pages);
}

void WriteProtection::protect(const RangeList &Pages) const {
  for (Range R : Pages) {
    uffdio_writeprotect Request = {convert(R), UFFDIO_WRITEPROTECT_MODE_WP};
    ioctl(Faults, UFFDIO_WRITEPROTECT, &Request);
  }
}
