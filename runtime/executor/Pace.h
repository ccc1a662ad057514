//===- Pace.h - How much to run between two looks up ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_EXECUTOR_PACE_H
#define SPWAVE_RUNTIME_EXECUTOR_PACE_H

#include "runtime/support/Clock.h"
#include <algorithm>
#include <utility>

namespace spwave::rt {

/// Nothing says how long an iteration takes, so this finds out how many fit in
/// a fraction of a millisecond.
class Pace {
public:
  explicit Pace(uint32_t Least = 1, uint32_t Most = 1)
      : Least(Least), Most(Most), Size(Least) {}

  /// The most iterations to run in one piece.
  uint32_t size() const { return Size; }

  /// Notes a piece. Returns whether it is time to look up before it.
  bool isDue(uint32_t Iterations) {
    Unwatched += Iterations;
    if (Unwatched < Size)
      return false;
    Unwatched = 0;
    Nanoseconds Time = now(), Elapsed = Time - std::exchange(Latest, Time);
    Size = Elapsed < Short  ? std::min(4 * Size, Most)
           : Elapsed > Long ? Least
                            : Size;
    return true;
  }

private:
  static constexpr Nanoseconds Short = 50 * Microsecond, Long = Millisecond;

  uint32_t Least, Most, Size, Unwatched = 0;
  Nanoseconds Latest = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_EXECUTOR_PACE_H
