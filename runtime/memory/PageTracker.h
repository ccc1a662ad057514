//===- PageTracker.h - Asks the kernel which pages have been written ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Hashing index data before each call costs a third of the memory traffic of a
/// sweep. Linux 6.7 and later can instead say which pages have been written,
/// with userfaultfd's asynchronous write protection and PAGEMAP_SCAN. A write
/// to a protected page, by the program or by a system call, takes one minor
/// fault and goes ahead.
///
/// A page is *clean* if it is protected, present, and private anonymous memory.
/// Whatever else may have happened to it, such as unmapping, remapping or
/// discarding, leaves it *suspect*. Devices write past the page tables, so
/// nothing is protected in a process that has pinned pages or maps a device,
/// unless its driver is known. Nor is memory that the program has mapped
/// itself: see Allocations.h.
///
/// Protecting a page again destroys the evidence, and loops share arrays. So
/// there is one tracker for the process, and it first tells every other watch.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_MEMORY_PAGETRACKER_H
#define SPWAVE_RUNTIME_MEMORY_PAGETRACKER_H

#include "runtime/support/FunctionRef.h"
#include "runtime/support/RangeSet.h"
#include <memory>
#include <string_view>

namespace spwave::rt {

/// Less than this is hashed sooner than the kernel is asked.
constexpr size_t MinWatchedBytes = size_t{128} * 1024;

/// Memory that is being watched for writes. All members are thread-safe.
class PageWatch {
public:
  /// Whether the kernel may help at all.
  static bool isAvailable();

  /// Starts to watch \p Addresses. Returns null if the kernel will not help.
  static std::shared_ptr<PageWatch> start(const RangeList &Addresses);

  /// Pages of \p Addresses that have never been touched, and so read as zeros.
  static RangeList findUntouched(Range Addresses);

  /// The watched pages that may have changed since the watch was started.
  RangeList suspects() const;

  PageWatch(const PageWatch &) = delete;
  PageWatch &operator=(const PageWatch &) = delete;
  ~PageWatch();

private:
  explicit PageWatch(RangeList Pages) : Pages(std::move(Pages)) {}

  static RangeList enrol(const RangeList &Pages, const RangeList &StaticData);
  RangeList findSuspects() const;

  const RangeList Pages; ///< With the short gaps between them.
  /// Pages that could not be protected, or were suspect when a later watch
  /// was started.
  RangeList Lost;
};

/// A device's driver that can say which pages it may write to.
struct KnownDriver {
  std::string_view Files; ///< How the names of its mappings begin.
  bool (*HasPinned)(uintptr_t Page);
};

/// Lets tracking go on beside \p Driver, which must last, for the pages that it
/// has not pinned.
void trustDriver(const KnownDriver &Driver);

/// Passes \p Use a descriptor of /proc/self/maps that is not for reading, if
/// the tracker has one, and returns whether it has.
bool withKeptMaps(FunctionRef<void(int)> Use);

/// Unregisters all memory and closes the descriptors, for good. Every watch
/// then suspects all its pages, and no new one starts. Makes no system call if
/// tracking never began. Thread-safe, and keeps errno.
void stopTrackingPages() noexcept;

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_MEMORY_PAGETRACKER_H
