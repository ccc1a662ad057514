//===- DeviceTuner.cpp - Whether calls go to a device ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/DeviceTuner.h"

using namespace spwave::rt;

// These are guesses. What they turn out to cost is charged to the budget.

/// To start a GPU's driver, and to have it compile a kernel.
static constexpr Nanoseconds OpenTime = 400 * Millisecond,
                             CompileTime = 100 * Millisecond;
/// An inspection and the first transfer take as long as so many calls.
static constexpr Nanoseconds SetUpCalls = 20;

DeviceTuner::Choice DeviceTuner::choose(bool IsDeviceOpen, Nanoseconds Room) {
  Nanoseconds Cost =
      (IsDeviceOpen ? 0 : OpenTime) + CompileTime + SetUpCalls * cpuTime();
  // A loop is expected to go on for as long as it has run.
  if (!IsSetUp && cpuTime() >= ShortCall && Spent >= 2 * Cost &&
      Choices.wantsCandidate(Tuner::InPlace, Cost, Room))
    return {.SetsUp = true};
  return {Choices.choose(Machine(), Room)};
}

Nanoseconds DeviceTuner::observe(Choice Used, bool Ran, Timing T) {
  Nanoseconds Time = T.End - T.Start;
  Spent += Time * static_cast<Nanoseconds>(T.Calls);
  if (Used.usesDevice())
    HasFailed = !Ran;
  if (!Used.SetsUp)
    return Choices.observe(Used.Arm, T);
  IsSetUp = Ran;
  Choices.propose(Tuner::InPlace, {Ran ? 1U : 0U}, Time);
  return Time - cpuTime();
}

const char *DeviceTuner::reason() const {
  if (HasFailed)
    return nullptr;
  if (!IsSetUp)
    return cpuTime() < ShortCall
               ? "the loop is too short to gain from a device"
               : "the loop has not yet run long enough to repay a trial on a "
                 "device";
  return Choices.prefersSerial() ? "the CPU is faster"
                                 : "the CPU was being timed for comparison";
}
