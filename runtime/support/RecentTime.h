//===- RecentTime.h - The latest few measurements ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_RECENTTIME_H
#define SPWAVE_RUNTIME_SUPPORT_RECENTTIME_H

#include "runtime/support/Clock.h"
#include <algorithm>
#include <array>
#include <span>

namespace spwave::rt {

class RecentTime {
public:
  static constexpr unsigned Capacity = 5;

  void add(Nanoseconds Time) {
    std::shift_right(Times.begin(), Times.end(), 1);
    Times[0] = Time;
    Count = std::min(Count + 1, Capacity);
  }
  unsigned count() const { return Count; }

  /// The median, or the lower of two. \p Prior stands in until there is one.
  Nanoseconds typical(Nanoseconds Prior = 0) const {
    return Count ? sorted()[(Count - 1) / 2] : Prior;
  }
  Nanoseconds spread() const {
    return Count ? sorted()[Count - 1] - sorted()[0] : 0;
  }

private:
  std::array<Nanoseconds, Capacity> sorted() const {
    std::array Copy = Times;
    std::ranges::sort(std::span(Copy).first(Count));
    return Copy;
  }

  std::array<Nanoseconds, Capacity> Times = {};
  unsigned Count = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_RECENTTIME_H
