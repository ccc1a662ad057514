//===- Deadline.h - How long an inspection may take -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An inspector takes every branch on a computed value, and runs a loop that
/// ends on one to its bound. So it can be quadratic where the loop is linear.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_DEADLINE_H
#define SPWAVE_RUNTIME_INSPECTOR_DEADLINE_H

#include "runtime/os/Host.h"
#include "runtime/support/Clock.h"
#include "runtime/support/SerialReason.h"

namespace spwave::rt {

/// By default it never passes.
struct Deadline {
  Nanoseconds End = INT64_MAX;

  /// Returns the time that is left. Throws GiveUp if there is none, or if the
  /// visit is interrupted.
  Nanoseconds check() const {
    checkInterrupt();
    Nanoseconds Left = End - now();
    if (Left <= 0)
      throw GiveUp(SerialReason::SlowInspection);
    return Left;
  }
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_DEADLINE_H
