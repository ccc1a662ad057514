//===- Solver.h -------------------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Conjugate gradients, preconditioned by a multigrid V-cycle.
//
//===----------------------------------------------------------------------===//

#ifndef MULTIGRID_SOLVER_H
#define MULTIGRID_SOLVER_H

#include "Hierarchy.h"

namespace multigrid {

constexpr double Tolerance = 1e-10;
constexpr int MaxIterations = 100;

struct Solution {
  Vector X;
  int Iterations = 0;
  bool Converged = false;
};

/// Solves A X = B on the finest level, from X = 0. B must not be zero.
Solution solve(Hierarchy &Levels, const Vector &B);

/// Returns |B - A X| / |B| in the Euclidean norm.
double relativeResidual(const Matrix &A, const Vector &X, const Vector &B);

} // namespace multigrid

#endif // MULTIGRID_SOLVER_H
