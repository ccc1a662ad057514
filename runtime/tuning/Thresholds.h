//===- Thresholds.h - The constants of SPWAVE_SCHEDULE=auto ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_TUNING_THRESHOLDS_H
#define SPWAVE_RUNTIME_TUNING_THRESHOLDS_H

#include "runtime/support/Backoff.h"
#include "runtime/support/Clock.h"

namespace spwave::rt {

/// A call shorter than this cannot repay a fork, a join and a fingerprint.
constexpr Nanoseconds ShortCall = 20'000;
/// No call that really is this large can be so short.
constexpr uint64_t MaxShortSize = uint64_t{1} << 20;
/// About what it costs to start libomp's threads, several times over.
constexpr Nanoseconds ThreadStartUp = 3'000'000;
/// A tiled call of this many estimated cycles repays the start of the threads.
constexpr uint64_t MinCyclesAtOnce = 4'000'000;

/// A call with fewer accesses is too short to repay an inspection at once.
constexpr uint64_t MinWorkAtOnce = 5'000'000;
/// An inspection has been repaid after this many calls.
constexpr uint64_t UsesToRepay = 32;
constexpr Backoff::Growth InspectionBackoff = {4, UINT64_MAX / 4};

/// A round is a series of scheduled calls and then a few serial ones, the first
/// of which finds the data in other cores' caches.
constexpr uint64_t RoundLength = 256, SerialCallsPerRound = 3;
/// The balance at first and at most, in serial calls. The cap lets past gains
/// absorb a hiccup but not a lasting slowdown.
constexpr Nanoseconds OpeningBalance = 2, MaxBalance = 16;
/// The serial calls after a loss, and where there is no schedule.
constexpr Backoff::Growth LossBackoff = {8, 4096},
                          NoScheduleBackoff = {RoundLength, 4096};
/// The serial calls last this many times as long as the loss that caused them.
constexpr Nanoseconds BackoffPerLoss = 8;

/// A schedule runs this many times as long as a candidate takes to build.
constexpr Nanoseconds RunPerBuild = 24;
/// A trial ends at this lead, or after this many pairs of calls.
constexpr int DecisiveLead = 4, MaxPairs = 12;
constexpr Backoff::Growth TrialBackoff = {4, UINT64_MAX / 3, 3};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_TUNING_THRESHOLDS_H
