//===- Solver.cpp ---------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The conjugate gradient iteration.
//
//===----------------------------------------------------------------------===//

#include "Solver.h"

#include <cmath>

using namespace multigrid;

static double dot(const Vector &X, const Vector &Y) {
  double Sum = 0;
  for (size_t I = 0; I < X.size(); ++I)
    Sum += X[I] * Y[I];
  return Sum;
}

Solution multigrid::solve(Hierarchy &Levels, const Vector &B) {
  const Matrix &A = Levels.front().A;
  const int N = A.Rows;
  const double Target = Tolerance * Tolerance * dot(B, B);

  Vector X(N), R = B, Z(N), P(N), Q(N);
  double PreviousRho = 0;
  for (int Iteration = 1; Iteration <= MaxIterations; ++Iteration) {
    vCycle(Levels, 0, R, Z);

    double Rho = dot(R, Z);
    double Beta = Iteration == 1 ? 0 : Rho / PreviousRho;
    PreviousRho = Rho;
    for (int I = 0; I < N; ++I)
      P[I] = Z[I] + Beta * P[I];

    multiply(A, P, Q);
    double Alpha = Rho / dot(P, Q);
    for (int I = 0; I < N; ++I) {
      X[I] += Alpha * P[I];
      R[I] -= Alpha * Q[I];
    }
    if (dot(R, R) <= Target)
      return {std::move(X), Iteration, true};
  }
  return {std::move(X), MaxIterations, false};
}

double multigrid::relativeResidual(const Matrix &A, const Vector &X,
                                   const Vector &B) {
  Vector R(A.Rows);
  computeResidual(A, X, B, R);
  return std::sqrt(dot(R, R) / dot(B, B));
}
