//===- DeviceTuner.h - Whether calls go to a device -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A second Tuner stands above those of the CPU. Its "serial loop" is whatever
/// they choose, and its one variant is the device, with all its transfers. So
/// the device has to beat the best executor of the CPU, and is dropped when it
/// stops doing so.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TUNING_DEVICETUNER_H
#define SPWAVE_RUNTIME_TUNING_DEVICETUNER_H

#include "runtime/tuning/Tuner.h"

namespace spwave::rt {

/// Follows the calls of one size. Reads no clock. Not thread-safe.
class DeviceTuner {
public:
  struct Choice {
    bool usesDevice() const { return SetsUp || Arm.What != Tuner::Serial; }

    Tuner::Choice Arm = {};
    /// The call inspects, compiles and fills the device, and is no trial.
    bool SetsUp = false;
  };

  /// A shorter call on the CPU is over before a launch and two transfers are.
  static constexpr Nanoseconds ShortCall = 100 * Microsecond;

  /// \p Room is what the budget has.
  Choice choose(bool IsDeviceOpen, Nanoseconds Room);
  /// \p Ran says whether the device has run the call. Returns what that has
  /// lost against the CPU.
  Nanoseconds observe(Choice Used, bool Ran, Timing T);

  Nanoseconds cpuTime() const { return Choices.serialTime(); }
  /// Why the latest choice is the CPU, or null if a failure is the cause.
  const char *reason() const;

private:
  Tuner Choices;
  Nanoseconds Spent = 0; ///< By all its calls.
  bool IsSetUp = false, HasFailed = false;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TUNING_DEVICETUNER_H
