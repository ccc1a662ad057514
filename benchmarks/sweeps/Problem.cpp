//===- Problem.cpp - What every contender computes ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/Problem.h"

#include <random>

using namespace spwave::bench;

size_t Problem::matrixBytes() const {
  size_t Total = 0;
  for (const Matrix *M : {&A, &Lower, &Upper})
    Total += (M->RowStart.size() + M->Column.size()) * sizeof(int) +
             M->Value.size() * sizeof(double);
  return Total;
}

size_t Problem::trafficBytes() const {
  // Each Gauss-Seidel sweep reads B, X and the diagonal, and writes X. Each
  // solve reads one vector and writes one.
  if (Kind == Kernel::GaussSeidel)
    return 2 * (matrixBytes() + 4 * sizeof(double) * A.Rows);
  return matrixBytes() + 4 * sizeof(double) * Lower.Rows;
}

static void fillValues(Matrix &A) {
  // So little dominance leaves a solver about as much to do as a Laplacian.
  constexpr double Excess = 1e-4;
  A.Value.resize(A.Column.size());
  for (int I = 0; I < A.Rows; ++I) {
    double Sum = Excess;
    for (int K = A.RowStart[I]; K < A.RowStart[I + 1]; ++K)
      if (int J = A.Column[K]; J != I)
        Sum -= A.Value[K] = -1 - (I + J) % 7 / 16.0;
    A.Value[A.Diagonal[I]] = Sum;
  }
}

static Matrix triangle(const Matrix &A, bool Lower) {
  Matrix T;
  T.Rows = A.Rows;
  T.RowStart = {0};
  T.Column.reserve((A.Column.size() + A.Rows) / 2);
  T.Value.reserve(T.Column.capacity());
  for (int I = 0; I < A.Rows; ++I) {
    int End = Lower ? A.Diagonal[I] + 1 : A.RowStart[I + 1];
    for (int K = Lower ? A.RowStart[I] : A.Diagonal[I]; K < End; ++K) {
      T.Column.push_back(A.Column[K]);
      T.Value.push_back(A.Value[K]);
    }
    T.RowStart.push_back(static_cast<int>(T.Column.size()));
  }
  return T;
}

Problem spwave::bench::makeProblem(Kernel Kind, Matrix Pattern) {
  fillValues(Pattern);
  if (Kind == Kernel::Triangular)
    return {.Kind = Kind,
            .Lower = triangle(Pattern, true),
            .Upper = triangle(Pattern, false)};
  Vector Inverse(Pattern.Rows);
  for (int I = 0; I < Pattern.Rows; ++I)
    Inverse[I] = 1 / Pattern.Value[Pattern.Diagonal[I]];
  return {Kind, std::move(Pattern), std::move(Inverse)};
}

bool spwave::bench::isSymmetric(const Matrix &Pattern) {
  // Going down the rows meets the mirror images of each row's entries in order.
  std::vector<int> Next = Pattern.RowStart;
  for (int I = 0; I < Pattern.Rows; ++I)
    for (int K = Pattern.RowStart[I]; K < Pattern.RowStart[I + 1]; ++K) {
      int J = Pattern.Column[K], Mirror = Next[J]++;
      if (Mirror == Pattern.RowStart[J + 1] || Pattern.Column[Mirror] != I)
        return false;
    }
  return true;
}

Vector spwave::bench::randomVector(int Size, unsigned Seed) {
  std::minstd_rand Random(Seed);
  Vector Values(Size);
  for (double &Value : Values)
    Value = 1 + static_cast<double>(Random()) / std::minstd_rand::max();
  return Values;
}
