//===- WriteProtection.h - The kernel's side of page tracking -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_WRITEPROTECTION_H
#define SPWAVE_RUNTIME_WRITEPROTECTION_H

#include "runtime/RangeSet.h"

namespace spwave::rt {

/// See PageTracker.h. All ranges are whole pages. Members may set errno.
class WriteProtection {
public:
  /// Opens two file descriptors, and keeps them until the process ends.
  WriteProtection();

  bool isOpen() const { return Faults >= 0 && PageMap >= 0; }

  /// The clean parts of \p Pages. Any failure leaves some out.
  RangeList findClean(const RangeList &Pages) const;

  /// Returns those of \p Pages that can be protected: none, if writes could go
  /// unnoticed in this process.
  RangeList enrol(const RangeList &Pages) const;

  /// Makes enrolled \p Pages clean. Any failure leaves some suspect.
  void protect(const RangeList &Pages) const;

private:
  int Faults = -1, PageMap = -1;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_WRITEPROTECTION_H
