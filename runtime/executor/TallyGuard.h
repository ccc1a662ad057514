//===- TallyGuard.h - Where a fold may write --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A tally such as `q[(int)r] += w` is updated in the serial part, in the
/// program's own memory. Its extent is known only once the executor has run a
/// tile. If that lies where the executor reads, the tile is not folded, and the
/// original loop takes over at its first row.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_EXECUTOR_TALLYGUARD_H
#define SPWAVE_RUNTIME_EXECUTOR_TALLYGUARD_H

#include "runtime/support/Call.h"
#include "runtime/support/RangeSet.h"

namespace spwave::rt {

/// Not thread-safe, but folds take turns.
class TallyGuard {
public:
  explicit TallyGuard(const RangeList &InUse) { forbid(InUse); }

  void forbid(const RangeList &Addresses) { Forbidden.insert(Addresses); }
  /// Whether tiles [\p Begin, \p End) of \p C may be folded. Keeps errno.
  bool admits(const Call &C, size_t Begin, size_t End) noexcept;

private:
  RangeSet Forbidden;
  RangeSet Admitted;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_EXECUTOR_TALLYGUARD_H
