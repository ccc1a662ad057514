//===- Race.h - A contender's steps against the serial loops' -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A machine's speed can drift by a third within seconds. So the two take short
/// turns, and the result is the median of the ratios of neighbouring turns.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_SWEEPS_RACE_H
#define SPWAVE_BENCHMARKS_SWEEPS_RACE_H

#include "benchmarks/sweeps/Contender.h"

namespace spwave::bench {

/// All times are in seconds.
struct RaceResult {
  double SetUp, SerialStep;
  double SpeedUp;
  size_t ExtraBytes;
  bool Correct;
};

/// Checks results against those of \p Oracle. \p Effort scales the time spent.
/// A contender that \p Adapts is first given time to tune itself.
RaceResult race(const Problem &P, Factory Make, Factory Oracle, double Effort,
                bool Adapts);

struct WholeResult {
  double SerialSeconds, Seconds;
  bool Identical;
};

/// Takes no turns: times \p Steps serial steps, and then as many with SpWave
/// from the same start. SpWave must not have run in this process before.
WholeResult timeWholeRuns(const Problem &P, int Steps);

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_SWEEPS_RACE_H
