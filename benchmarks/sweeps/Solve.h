//===- Solve.h - A whole solver against the serial one --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Conjugate gradients, preconditioned by one Gauss-Seidel step. The contender
/// supplies that and the product with the matrix. Operations on vectors are
/// serial for all. The two solvers take turns, a few iterations at a time.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_SWEEPS_SOLVE_H
#define SPWAVE_BENCHMARKS_SWEEPS_SOLVE_H

#include "benchmarks/sweeps/Contender.h"

namespace spwave::bench {

struct SolveResult {
  double SerialSeconds, Seconds; ///< From a cold start, with all set-up.
  int Iterations;
  bool Correct;
};

/// \p P must be a symmetric Gauss-Seidel problem.
SolveResult raceSolvers(const Problem &P, Factory Make, int MaxIterations);

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_SWEEPS_SOLVE_H
