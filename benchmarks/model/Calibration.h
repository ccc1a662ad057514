//===- Calibration.h - The scheduler's costs, assumed and measured --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_MODEL_CALIBRATION_H
#define SPWAVE_BENCHMARKS_MODEL_CALIBRATION_H

#include "benchmarks/sweeps/Pattern.h"

#include <cstdint>

namespace spwave::bench {

/// In units of work.
struct ModelCosts {
  uint64_t Task, Signal;
};

/// The constants of the scheduler's simulation, read off a tiny schedule.
ModelCosts modelCosts();

/// Times on two threads of the runtime's own executor, in seconds.
struct MeasuredCosts {
  double Unit;   ///< Of a sweep's work, with the sweep's waits left out.
  double Task;   ///< An empty one, whose wait is over already.
  double Signal; ///< From the end of a task to when another thread knows.
  /// The time of the sweep with no waits, over its time with them.
  double Efficiency;
  double SimulatedEfficiency; ///< The same, as the model has it.
};

/// Measures a Gauss-Seidel sweep of \p Pattern. Throws unless there are two
/// threads.
MeasuredCosts measureCosts(Matrix Pattern);

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_MODEL_CALIBRATION_H
