//===- Timing.h - Clocks and medians --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_SWEEPS_TIMING_H
#define SPWAVE_BENCHMARKS_SWEEPS_TIMING_H

#include <algorithm>
#include <chrono>
#include <vector>

namespace spwave::bench {

class Stopwatch {
public:
  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - Start).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point Start = Clock::now();
};

template <typename Callable> double secondsOf(Callable Action) {
  Stopwatch Watch;
  Action();
  return Watch.seconds();
}

inline double median(std::vector<double> Values) {
  std::ranges::sort(Values);
  return (Values[(Values.size() - 1) / 2] + Values[Values.size() / 2]) / 2;
}

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_SWEEPS_TIMING_H
