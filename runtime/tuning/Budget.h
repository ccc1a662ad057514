//===- Budget.h - What the process may spend on experiments -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TUNING_BUDGET_H
#define SPWAVE_RUNTIME_TUNING_BUDGET_H

#include "runtime/support/Clock.h"
#include <algorithm>
#include <atomic>

namespace spwave::rt {

/// Reads no clock. Threads may race for it, and then lose an entry at worst.
class Budget {
public:
  /// What experiments have cost and not yet repaid stays under this part of the
  /// program's run time.
  static constexpr Nanoseconds Share = 8;

  explicit Budget(Nanoseconds ProgramStart)
      : ProgramStart(ProgramStart), LatestLoop(ProgramStart) {}

  /// Notes time that the serial program would not have taken. A negative amount
  /// repays some.
  void charge(Nanoseconds Loss) {
    Debt = std::max<Nanoseconds>(Debt + Loss, 0);
  }

  /// What one more experiment may cost.
  Nanoseconds room(Nanoseconds Now) const {
    return (Now - ProgramStart) / Share - Debt;
  }

  /// Notes that loops which might run in parallel have taken \p Time.
  void noteLoops(Nanoseconds Time, Nanoseconds Now) {
    if (HasThreads)
      return;
    Nanoseconds Elapsed =
        std::max<Nanoseconds>(Now - LatestLoop.exchange(Now), 0);
    Nanoseconds Busy = std::min(Time, Elapsed);
    Weight = std::max<Nanoseconds>(Weight - (Elapsed - Busy) / 3, 0) + Busy;
  }

  /// A second thread makes malloc, stdio and reference counts slower for good.
  /// So there is none until such loops have lately taken a quarter of the time,
  /// and enough in all. \p Expected is the time of the next.
  bool allowsThreads(Nanoseconds Expected = 0) {
    if (!HasThreads && Weight + Expected >= 10 * Millisecond)
      HasThreads = true;
    return HasThreads;
  }

private:
  const Nanoseconds ProgramStart;
  std::atomic<Nanoseconds> Debt = 0, LatestLoop, Weight = 0;
  std::atomic<bool> HasThreads = false;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TUNING_BUDGET_H
