//===- Hierarchy.cpp ------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The operators, the transfers between grids and the V-cycle.
//
//===----------------------------------------------------------------------===//

#include "Hierarchy.h"

#include <algorithm>

using namespace multigrid;

static constexpr double CentreWeight = 26;

static Matrix makeOperator(int N) {
  Matrix A;
  std::vector<int> Columns;
  Vector Values;
  for (int Row = 0; Row < N * N * N; ++Row) {
    int X = Row % N, Y = Row / N % N, Z = Row / (N * N);
    Columns.clear();
    Values.clear();
    for (int K = std::max(Z - 1, 0); K <= std::min(Z + 1, N - 1); ++K)
      for (int J = std::max(Y - 1, 0); J <= std::min(Y + 1, N - 1); ++J)
        for (int I = std::max(X - 1, 0); I <= std::min(X + 1, N - 1); ++I) {
          int Column = (K * N + J) * N + I;
          Columns.push_back(Column);
          Values.push_back(Column == Row ? CentreWeight : -1);
        }
    A.appendRow(Columns, Values);
  }
  return A;
}

namespace {
struct Parent {
  int Point;
  double Weight;
};
} // namespace

/// Returns the coarse points on either side of a fine point along one axis,
/// without those on the boundary. Both grids are evenly spaced over the same
/// interval, so they are nested only if Fine is 2 Coarse + 1.
static std::vector<Parent> findParents(int Point, int Fine, int Coarse) {
  int Position = (Point + 1) * (Coarse + 1);
  int Left = Position / (Fine + 1) - 1;
  double Offset = static_cast<double>(Position % (Fine + 1)) / (Fine + 1);
  std::vector<Parent> Parents;
  if (Left >= 0)
    Parents.push_back({Left, 1 - Offset});
  if (Offset > 0 && Left + 1 < Coarse)
    Parents.push_back({Left + 1, Offset});
  return Parents;
}

static Matrix makeInterpolation(int Fine, int Coarse) {
  std::vector<std::vector<Parent>> Parents(Fine);
  for (int Point = 0; Point < Fine; ++Point)
    Parents[Point] = findParents(Point, Fine, Coarse);

  Matrix P;
  std::vector<int> Columns;
  Vector Values;
  for (int Row = 0; Row < Fine * Fine * Fine; ++Row) {
    Columns.clear();
    Values.clear();
    for (Parent Z : Parents[Row / (Fine * Fine)])
      for (Parent Y : Parents[Row / Fine % Fine])
        for (Parent X : Parents[Row % Fine]) {
          Columns.push_back((Z.Point * Coarse + Y.Point) * Coarse + X.Point);
          Values.push_back(Z.Weight * Y.Weight * X.Weight);
        }
    P.appendRow(Columns, Values);
  }
  return P;
}

Hierarchy multigrid::makeHierarchy(int N) {
  Hierarchy Levels;
  for (;; N /= 2) {
    Level &L = Levels.emplace_back();
    L.A = makeOperator(N);
    L.Diagonal.assign(L.A.Rows, CentreWeight);
    if (N <= 2)
      return Levels;
    const int Coarse = N / 2;
    L.Interpolation = makeInterpolation(N, Coarse);
    L.Work.resize(L.A.Rows);
    L.CoarseB.resize(Coarse * Coarse * Coarse);
    L.CoarseX.resize(Coarse * Coarse * Coarse);
  }
}

void multigrid::vCycle(Hierarchy &Levels, size_t Depth, const Vector &B,
                       Vector &X) {
  Level &L = Levels[Depth];
  std::fill(X.begin(), X.end(), 0.0);
  symmetricGaussSeidel(L.A, L.Diagonal, B, X);
  if (Depth + 1 == Levels.size())
    return;

  // The transpose sums about 8 residuals where their mean is wanted, and
  // doubling the spacing multiplies the operator by 4.
  constexpr double RestrictionScale = 4.0 / 8;
  computeResidual(L.A, X, B, L.Work);
  multiplyTransposed(RestrictionScale, L.Interpolation, L.Work, L.CoarseB);
  vCycle(Levels, Depth + 1, L.CoarseB, L.CoarseX);
  multiply(L.Interpolation, L.CoarseX, L.Work);
  for (int I = 0; I < L.A.Rows; ++I)
    X[I] += L.Work[I];

  symmetricGaussSeidel(L.A, L.Diagonal, B, X);
}
