//===- WriteProtection.h - The kernel's side of page tracking -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_MEMORY_WRITEPROTECTION_H
#define SPWAVE_RUNTIME_MEMORY_WRITEPROTECTION_H

#include "runtime/memory/KeptFile.h"
#include "runtime/support/RangeSet.h"

namespace spwave::rt {

/// See PageTracker.h. All ranges are whole pages. Members may set errno.
class WriteProtection {
public:
  /// Opens three file descriptors. Destruction closes those that are left.
  WriteProtection();

  /// False for good once the program has closed either of the first two. Ask
  /// before using the other members, since the numbers may then be the
  /// program's.
  bool isOpen() const {
    return IsSupported && Faults.isOpen() && PageMap.isOpen();
  }

  /// The clean parts of \p Pages. Any failure leaves some out.
  RangeList findClean(const RangeList &Pages) const;

  /// The enrolled parts of \p Pages that have no contents. The same holds.
  RangeList findUntouched(Range Pages) const;

  /// Returns those of \p Pages that can be protected: none, if writes could go
  /// unnoticed in this process. See Allocations.h, also for \p StaticData.
  RangeList enrol(const RangeList &Pages, const RangeList &StaticData);

  /// Undoes all enrolment. Closing does not, while a forked child has the
  /// descriptors too. Does not allocate.
  void withdraw() const;

  /// Makes enrolled \p Pages clean. Any failure leaves some suspect.
  void protect(const RangeList &Pages) const;

  /// /proc/self/maps, which takes longer to open than pages take to scan.
  const KeptFile &maps() const { return Maps; }

private:
  bool registerPages(Range Pages) const;

  const KeptFile Faults;
  const bool IsSupported;
  const KeptFile PageMap, Maps;
  int64_t Highest = 0; ///< The end of all that has been registered whole.
  RangeSet Parts;      ///< All that have been split from larger mappings.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_MEMORY_WRITEPROTECTION_H
