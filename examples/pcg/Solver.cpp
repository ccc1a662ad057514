//===- Solver.cpp ---------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The conjugate gradient iteration and the checks of what it assumes.
//
//===----------------------------------------------------------------------===//

#include "Solver.h"
#include "IncompleteLU.h"
#include "Kernels.h"

#include <cmath>
#include <sstream>

using namespace pcg;

template <typename... Ts> static std::string concat(const Ts &...Parts) {
  std::ostringstream Out;
  Out.precision(15);
  (Out << ... << Parts);
  return Out.str();
}

void pcg::checkSolvable(const Matrix &A) {
  Vector Scale(A.Rows);
  for (int I = 0; I < A.Rows; ++I) {
    int K = A.Diagonal[I];
    if (K < 0)
      throw SolverError(concat("row ", I + 1, " has no diagonal entry"));
    if (A.Value[K] <= 0)
      throw SolverError(concat("the diagonal entry of row ", I + 1, " is ",
                               A.Value[K], ", but must be positive"),
                        K);
    Scale[I] = std::sqrt(A.Value[K]);
  }

  // Assembly often rounds an entry and its mirror image differently.
  constexpr double Rounding = 1e-12;
  for (int I = 0; I < A.Rows; ++I)
    for (int K = A.RowStart[I]; K < A.RowStart[I + 1]; ++K) {
      int J = A.Column[K], Mirror = A.find(J, I);
      double Other = Mirror < 0 ? 0 : A.Value[Mirror];
      if (std::abs(A.Value[K] - Other) > Rounding * Scale[I] * Scale[J])
        throw SolverError(concat("not symmetric: entry (", I + 1, ", ", J + 1,
                                 ") is ", A.Value[K], ", but (", J + 1, ", ",
                                 I + 1, ") is ",
                                 Mirror < 0 ? "missing" : concat(Other)),
                          K);
    }
}

static double dot(const Vector &X, const Vector &Y) {
  double Sum = 0;
  for (size_t I = 0; I < X.size(); ++I)
    Sum += X[I] * Y[I];
  return Sum;
}

/// Explains why \p Curvature, the product of P and Q = A P, is unusable.
static SolverError breakdown(double Curvature, const Vector &P, const Vector &Q,
                             int Iteration) {
  if (!std::isfinite(Curvature))
    return SolverError(concat("overflow in iteration ", Iteration,
                              ": not positive definite, or badly scaled"));
  size_t Worst = 0;
  for (size_t I = 1; I < P.size(); ++I)
    if (P[I] * Q[I] < P[Worst] * Q[Worst])
      Worst = I;
  return SolverError(concat("not positive definite: iteration ", Iteration,
                            " found a direction p with p'Ap = ", Curvature,
                            ", whose lowest term is in row ", Worst + 1));
}

/// Returns the ILU(0) factors of A, or explains why there are no usable ones.
static Vector factorOrThrow(const Matrix &A) {
  Vector LU = A.Value;
  int Row = factorILU0(A, LU);
  if (Row < 0)
    return LU;
  int K = A.Diagonal[Row];
  if (!std::isfinite(LU[K]))
    throw SolverError(
        concat("overflow in row ", Row + 1,
               " of ILU(0): not positive definite, or badly scaled"),
        K);
  throw SolverError(concat("the ILU(0) pivot of row ", Row + 1, " is ", LU[K],
                           ", but must be positive: if the matrix is positive "
                           "definite, use --preconditioner sgs"),
                    K);
}

Solution pcg::solve(const Matrix &A, const Vector &B, Preconditioner Kind) {
  const int N = A.Rows;
  const double Target = Tolerance * Tolerance * dot(B, B);
  if (!std::isnormal(Target))
    throw SolverError("the right-hand side's norm is zero or out of range: "
                      "the matrix is singular or badly scaled");

  const Vector LU = Kind == Preconditioner::ILU0 ? factorOrThrow(A) : Vector();
  Vector X(N), R = B, Y(N), Z(N), P(N), Q(N);
  double PreviousRho = 0;
  for (int Iteration = 1; Iteration <= MaxIterations; ++Iteration) {
    if (Kind == Preconditioner::ILU0) {
      solveLower(A, LU, R, Y);
      solveUpper(A, LU, Y, Z);
    } else {
      forwardSweep(A, R, Y);
      backwardSweep(A, Y, Z);
    }

    double Rho = dot(R, Z);
    double Beta = Iteration == 1 ? 0 : Rho / PreviousRho;
    PreviousRho = Rho;
    for (int I = 0; I < N; ++I)
      P[I] = Z[I] + Beta * P[I];

    multiply(A, P, Q);
    double Curvature = dot(P, Q);
    if (!std::isfinite(Curvature) || Curvature <= 0)
      throw breakdown(Curvature, P, Q, Iteration);

    double Alpha = Rho / Curvature, SquaredNorm = 0;
    for (int I = 0; I < N; ++I) {
      X[I] += Alpha * P[I];
      R[I] -= Alpha * Q[I];
      SquaredNorm += R[I] * R[I];
    }
    if (SquaredNorm <= Target)
      return {std::move(X), Iteration, true};
  }
  return {std::move(X), MaxIterations, false};
}

double pcg::relativeResidual(const Matrix &A, const Vector &X,
                             const Vector &B) {
  Vector R(A.Rows);
  multiply(A, X, R);
  for (int I = 0; I < A.Rows; ++I)
    R[I] = B[I] - R[I];
  return std::sqrt(dot(R, R) / dot(B, B));
}
