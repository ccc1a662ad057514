//===- Backoff.h - Trying again ever more rarely --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_BACKOFF_H
#define SPWAVE_RUNTIME_SUPPORT_BACKOFF_H

#include <algorithm>
#include <cstdint>

namespace spwave::rt {

/// Paces an attempt that is dear and has failed, but might yet succeed.
class Backoff {
public:
  /// Whether to pass up this chance, which it counts.
  bool skips() {
    if (Left == 0)
      return false;
    --Left;
    return true;
  }

  void noteFailure() { Left = Wait = std::min(4 * Wait, LongestWait); }

private:
  static constexpr uint64_t LongestWait = uint64_t{1} << 20;

  uint64_t Wait = 2, Left = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_BACKOFF_H
