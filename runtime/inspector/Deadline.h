//===- Deadline.h - How long an inspection may take -------------*- C++ -*-===//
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
#include "runtime/support/RecentTime.h"
#include "runtime/support/SerialReason.h"
#include <atomic>

namespace spwave::rt {

/// Thrown early, when an inspection's pace shows that it will be too dear.
struct TooDear : GiveUp {
  explicit TooDear(Nanoseconds Rest)
      : GiveUp(SerialReason::WarmingUp), Rest(Rest) {}
  Nanoseconds Rest; ///< How much longer it would have taken.
};

/// By default it never passes.
struct Deadline {
  Nanoseconds End = INT64_MAX;
  /// The most that is worth spending from any point on.
  Nanoseconds Allowance = INT64_MAX;
  Nanoseconds (*Clock)() = now; ///< The one that End is by.
  /// If there is this, the deadline has also passed while it is nonzero.
  const std::atomic<unsigned> *Cancellations = nullptr;

  /// Returns the time that is left. Throws GiveUp if there is none, or if the
  /// visit is interrupted.
  Nanoseconds check() const {
    checkInterrupt();
    if (Cancellations && *Cancellations)
      throw GiveUp(SerialReason::Interrupted);
    Nanoseconds Left = End - Clock();
    if (Left <= 0)
      throw GiveUp(SerialReason::SlowInspection);
    return Left;
  }
};

/// Foresees the end of one thread's pass over equal parts of a loop.
class Forecast {
public:
  /// With what must follow them, the \p Parts count \p Weight times.
  Forecast(Deadline Due, size_t Parts, double Weight)
      : Allowance(Due.Allowance), Parts(Parts), Weight(Weight) {}

  /// Throws TooDear.
  void notePart() {
    Nanoseconds Time = now();
    // The first part is slow, and a stall may hit any.
    if (Done++)
      Pace.add(Time - Latest);
    Latest = Time;
    if (Pace.count() < 3 || Time - Begun < Allowance / 8)
      return;
    // A factorization has stretches of rows that are far dearer than most.
    Nanoseconds Mean = (Time - Begun) / static_cast<Nanoseconds>(Done);
    auto Rest = static_cast<Nanoseconds>(
        static_cast<double>(std::min(Pace.typical(), Mean)) *
        (Weight * static_cast<double>(Parts) - static_cast<double>(Done)));
    if (Rest > Allowance)
      throw TooDear(Rest);
  }

private:
  Nanoseconds Allowance, Begun = now(), Latest = Begun;
  size_t Parts, Done = 0;
  double Weight;
  RecentTime Pace;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_DEADLINE_H
