//===- Solver.h -------------------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Conjugate gradients, preconditioned by symmetric Gauss-Seidel or ILU(0).
//
//===----------------------------------------------------------------------===//

#ifndef PCG_SOLVER_H
#define PCG_SOLVER_H

#include "Matrix.h"

#include <stdexcept>
#include <string>

namespace pcg {

constexpr double Tolerance = 1e-10;
constexpr int MaxIterations = 5000;

enum class Preconditioner { SGS, ILU0 };

/// Why the solver cannot use a matrix. Messages count rows from one.
struct SolverError : std::runtime_error {
  explicit SolverError(const std::string &Cause, int Position = -1)
      : std::runtime_error(Cause), Position(Position) {}
  /// The position in Matrix::Value of the entry to blame, or -1.
  int Position;
};

struct Solution {
  Vector X;
  int Iterations = 0;
  bool Converged = false;
};

/// Throws SolverError unless A has a positive diagonal and is symmetric up to
/// rounding.
void checkSolvable(const Matrix &A);

/// Solves A X = B from X = 0, for an A that passes checkSolvable. Throws
/// SolverError if A proves not to be positive definite or is too badly scaled,
/// or if ILU(0) meets a pivot that is not positive.
Solution solve(const Matrix &A, const Vector &B, Preconditioner Kind);

/// Returns |B - A X| / |B| in the Euclidean norm.
double relativeResidual(const Matrix &A, const Vector &X, const Vector &B);

} // namespace pcg

#endif // PCG_SOLVER_H
