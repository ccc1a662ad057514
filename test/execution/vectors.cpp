// A stencil and vector updates that reach their elements through std::vector.
//
// RUN: %clangxx -O2 -Wall -Wextra -Werror %s -o %t.serial
// RUN: %clangxx -O2 -g1 -fverify-intermediate-code %spwave %s -o %t.spwave
// RUN: %compare-by-line | FileCheck %s

#include "../Inputs/harness.h"
#include <vector>

using Vector = std::vector<double>;

KERNEL void update(double Factor, const Vector &X, Vector &Y) {
  // CHECK: vectors.cpp:[[@LINE+1]]: scheduled
  for (size_t I = 0; I < Y.size(); ++I)
    Y[I] += Factor * X[I];
}

KERNEL void scale(double Factor, Vector &X) {
  // CHECK: vectors.cpp:[[@LINE+1]]: scheduled
  for (double &Element : X)
    Element *= Factor;
}

struct Field {
  double &operator()(int I, int J) { return Data[I * Columns + J]; }

  KERNEL void relax() {
    Field &U = *this;
    // CHECK: vectors.cpp:[[@LINE+1]]: scheduled
    for (int I = 1; I < Rows - 1; ++I)
      for (int J = 1; J < Columns - 1; ++J)
        U(I, J) =
            Weight * (U(I - 1, J) + U(I, J - 1) + U(I, J + 1) + U(I + 1, J));
  }

  int Rows, Columns;
  double Weight;
  Vector Data;
};

KERNEL void relax(size_t Rows, size_t Columns, Vector &U) {
  // CHECK: vectors.cpp:[[@LINE+1]]: scheduled
  for (size_t I = 1; I + 1 < Rows; ++I)
    for (size_t J = 1; J + 1 < Columns; ++J) {
      size_t At = I * Columns + J;
      U[At] = (U[At - Columns] + U[At - 1] + U[At + 1] + U[At + Columns]) / 4.1;
    }
}

KERNEL void relax(std::vector<Vector> &U) {
  // CHECK: vectors.cpp:[[@LINE+1]]: scheduled
  for (size_t I = 1; I + 1 < U.size(); ++I)
    for (size_t J = 1; J + 1 < U[I].size(); ++J)
      U[I][J] = (U[I - 1][J] + U[I][J - 1] + U[I][J + 1] + U[I + 1][J]) / 4.1;
}

__attribute__((optnone)) int main() {
  const int Rows = 45, Columns = 67, Size = Rows * Columns;
  double *Values = numbers(Size + 1);
  Vector X(Values + 1, Values + Size + 1);
  Field U = {Rows, Columns, 0.24, Vector(Values, Values + Size)};
  RUN(update(0.3, U.Data, X), X.data(), Size);
  RUN(update(0.3, X, X), X.data(), Size);
  RUN(scale(0.7, X), X.data(), Size);
  RUN(U.relax(), U.Data.data(), Size);
  RUN(relax(Rows, Columns, X), X.data(), Size);
  std::vector<Vector> Nested(Rows, Vector(Values, Values + Columns));
  relax(Nested);
  for (const Vector &Row : Nested)
    SHOW(Row.data(), Columns);
}
