//===- Replay.h - Runs the part of a loop that finds indices ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// See analysis/dataflow/Replay.h for what is replayed, and why.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_REPLAY_H
#define SPWAVE_RUNTIME_INSPECTOR_REPLAY_H

#include "runtime/inspector/Deadline.h"
#include "runtime/support/Call.h"
#include "runtime/support/FreshPages.h"
#include "runtime/support/RangeSet.h"
#include <memory>

namespace spwave::rt {

/// What a replay leaves. It is relative to the arrays' bases, and so serves
/// wherever they lie.
struct ReplayResult {
  /// What the iterations before the last leave in one array.
  struct Stores {
    uint32_t Array;
    RangeList Offsets;
    std::vector<char> Values; ///< Of one range after another.
  };

  /// Makes those stores for \p C.
  void writeBack(const Call &C) const noexcept;
  size_t bytes() const;

  std::vector<const char *> Supplied; ///< See spwave_call.
  std::vector<Stores> Outcome;
  // The memory that Supplied points to.
  std::vector<int64_t> Starts;
  std::vector<std::unique_ptr<char[]>> Log;
  size_t LogBytes = 0;
  std::vector<FreshPages> Images;
};

/// Runs spwave_loop_info::replay over all iterations, and sets \p Touched for
/// its accesses. Throws GiveUp.
ReplayResult replay(const Call &C, Deadline Due,
                    std::vector<RangeList> &Touched);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_REPLAY_H
