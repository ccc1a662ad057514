//===- Slab.cpp -----------------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Slab.h"

#include <algorithm>

using namespace mpicg;

Slab mpicg::makeSlab(int Side, int Rank, int Ranks) {
  Slab A;
  A.RowStart.push_back(0);
  const int Owners = std::min(Ranks, Side);
  if (Rank >= Owners)
    return A;

  const int First = Side * Rank / Owners;
  const int Planes = Side * (Rank + 1) / Owners - First;
  A.Plane = Side * Side;
  A.Rows = Planes * A.Plane;
  A.FirstRow = First * A.Plane;
  A.HasBelow = Rank > 0;
  A.HasAbove = Rank + 1 < Owners;

  auto AddIf = [&](bool Exists, int Column, double Value) {
    if (Exists) {
      A.Column.push_back(Column);
      A.Value.push_back(Value);
    }
  };
  for (int I = 0; I < A.Rows; ++I) {
    const int X = I % Side, Y = I / Side % Side, Z = I / A.Plane;
    const int Halo = A.Rows + I % A.Plane;
    AddIf(Z > 0, I - A.Plane, -1);
    AddIf(Y > 0, I - Side, -1);
    AddIf(X > 0, I - 1, -1);
    A.Diagonal.push_back(A.Column.size());
    AddIf(true, I, 6);
    AddIf(X + 1 < Side, I + 1, -1);
    AddIf(Y + 1 < Side, I + Side, -1);
    AddIf(Z + 1 < Planes, I + A.Plane, -1);
    AddIf(Z == 0 && A.HasBelow, Halo, -1);
    AddIf(Z + 1 == Planes && A.HasAbove, Halo + A.Plane, -1);
    A.RowStart.push_back(A.Column.size());
  }
  return A;
}

void mpicg::multiply(const Slab &A, const Vector &X, Vector &Y) {
  for (int I = 0; I < A.Rows; ++I) {
    double Sum = 0;
    for (int K = A.RowStart[I]; K < A.RowStart[I + 1]; ++K)
      Sum += A.Value[K] * X[A.Column[K]];
    Y[I] = Sum;
  }
}

void mpicg::forwardSweep(const Slab &A, const Vector &R, Vector &Y) {
  for (int I = 0; I < A.Rows; ++I) {
    double Sum = R[I];
    for (int K = A.RowStart[I]; K < A.Diagonal[I]; ++K)
      Sum -= A.Value[K] * Y[A.Column[K]];
    Y[I] = Sum / A.Value[A.Diagonal[I]];
  }
}

void mpicg::backwardSweep(const Slab &A, const Vector &Y, Vector &Z) {
  for (int I = A.Rows - 1; I >= 0; --I) {
    double Sum = 0;
    for (int K = A.Diagonal[I] + 1; K < A.RowStart[I + 1]; ++K)
      Sum += A.Value[K] * Z[A.Column[K]];
    Z[I] = Y[I] - Sum / A.Value[A.Diagonal[I]];
  }
}
