//===- Solver.cpp ---------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Solver.h"

#include <cmath>
#include <mpi.h>
#include <numeric>
#include <utility>

using namespace mpicg;

/// Fills the halo of X from the neighbouring ranks.
static void exchangeHalo(const World &W, const Slab &A, Vector &X) {
  if (A.Rows == 0)
    return;
  const int Below = A.HasBelow ? W.Rank - 1 : MPI_PROC_NULL;
  const int Above = A.HasAbove ? W.Rank + 1 : MPI_PROC_NULL;
  auto Shift = [&](int Source, int ToRank, int Target, int FromRank) {
    MPI_Sendrecv(&X[Source], A.Plane, MPI_DOUBLE, ToRank, /*sendtag=*/0,
                 &X[Target], A.Plane, MPI_DOUBLE, FromRank, /*recvtag=*/0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  };
  Shift(A.Rows - A.Plane, Above, A.Rows, Below);
  Shift(0, Below, A.Rows + A.Plane, Above);
}

/// Adds in the order of the ranks. MPI_Allreduce may choose any order, and so
/// round differently on another library or network.
static double sumOverRanks(const World &W, double Own) {
  Vector Terms(W.Ranks);
  MPI_Allgather(&Own, 1, MPI_DOUBLE, Terms.data(), 1, MPI_DOUBLE,
                MPI_COMM_WORLD);
  return std::accumulate(Terms.begin(), Terms.end(), 0.0);
}

static double dot(const World &W, int Rows, const Vector &X, const Vector &Y) {
  double Sum = 0;
  for (int I = 0; I < Rows; ++I)
    Sum += X[I] * Y[I];
  return sumOverRanks(W, Sum);
}

Vector mpicg::product(const World &W, const Slab &A, Vector X) {
  X.resize(A.columns());
  exchangeHalo(W, A, X);
  Vector Y(A.Rows);
  multiply(A, X, Y);
  return Y;
}

Solution mpicg::solve(const World &W, const Slab &A, const Vector &B) {
  const int N = A.Rows;
  const double Target = Tolerance * Tolerance * dot(W, N, B, B);
  Vector X(N), R = B, Y(N), Q(N), Z(A.columns()), P(A.columns());
  double PreviousRho = 0;
  for (int Iteration = 1; Iteration <= MaxIterations; ++Iteration) {
    forwardSweep(A, R, Y);
    backwardSweep(A, Y, Z);

    const double Rho = dot(W, N, R, Z);
    const double Beta = Iteration == 1 ? 0 : Rho / PreviousRho;
    PreviousRho = Rho;
    for (int I = 0; I < N; ++I)
      P[I] = Z[I] + Beta * P[I];

    exchangeHalo(W, A, P);
    multiply(A, P, Q);
    const double Alpha = Rho / dot(W, N, P, Q);
    for (int I = 0; I < N; ++I) {
      X[I] += Alpha * P[I];
      R[I] -= Alpha * Q[I];
    }
    if (dot(W, N, R, R) <= Target)
      return {std::move(X), Iteration, true};
  }
  return {std::move(X), MaxIterations, false};
}

double mpicg::relativeResidual(const World &W, const Slab &A, const Vector &X,
                               const Vector &B) {
  Vector R = product(W, A, X);
  for (int I = 0; I < A.Rows; ++I)
    R[I] = B[I] - R[I];
  const double Squares = dot(W, A.Rows, R, R);
  return std::sqrt(Squares / dot(W, A.Rows, B, B));
}
