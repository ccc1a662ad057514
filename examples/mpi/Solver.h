//===- Solver.h - Distributed conjugate gradients -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Conjugate gradients over MPI_COMM_WORLD, preconditioned by symmetric
// Gauss-Seidel on each rank's diagonal block. Every rank has to make each call.
//
//===----------------------------------------------------------------------===//

#ifndef MPICG_SOLVER_H
#define MPICG_SOLVER_H

#include "Slab.h"

namespace mpicg {

constexpr double Tolerance = 1e-10;
constexpr int MaxIterations = 5000;

struct World {
  int Rank = 0, Ranks = 1;
};

struct Solution {
  Vector X; ///< The rank's own points.
  int Iterations;
  bool Converged;
};

/// Returns the rank's rows of A X, given its own points of X.
Vector product(const World &W, const Slab &A, Vector X);

/// Solves A X = B, starting from zero.
Solution solve(const World &W, const Slab &A, const Vector &B);

/// Returns |B - A X| / |B| in the Euclidean norm.
double relativeResidual(const World &W, const Slab &A, const Vector &X,
                        const Vector &B);

} // namespace mpicg

#endif
