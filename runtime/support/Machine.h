//===- Machine.h - What threads cost ----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_SUPPORT_MACHINE_H
#define SPWAVE_RUNTIME_SUPPORT_MACHINE_H

#include "runtime/support/Clock.h"
#include <algorithm>
#include <cmath>

namespace spwave::rt {

/// The times are measured by each parallel region. The values here stand in
/// only until the first has run.
struct Machine {
  /// The number of threads that finishes \p Work soonest, if each costs a share
  /// of a fork and a few signals.
  unsigned threadsFor(Nanoseconds Work) const {
    Nanoseconds Each = Fork / Threads + 4 * Signal + 1;
    double Best =
        std::sqrt(static_cast<double>(Work) / static_cast<double>(Each));
    return static_cast<unsigned>(std::clamp<double>(Best, 1, Threads));
  }

  unsigned Threads = 1; ///< The most that a team may have now.
  /// Other processes have lately taken cores, so that is fewer than it was.
  bool Contended = false;
  /// How long the helper's job takes, while it has one and so needs a core.
  Nanoseconds HelperTime = 0;
  /// What it takes to start the threads. Zero once they have been.
  Nanoseconds StartUp = 3 * Millisecond;
  Nanoseconds Signal = 150;            ///< From one thread to another.
  Nanoseconds Fork = 2 * Microsecond;  ///< Until spinning workers have begun.
  Nanoseconds Wake = 60 * Microsecond; ///< Until sleeping ones have.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_SUPPORT_MACHINE_H
