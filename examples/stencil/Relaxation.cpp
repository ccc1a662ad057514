//===- Relaxation.cpp -----------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Relaxation.h"

#include <algorithm>
#include <cmath>

namespace stencil {

static double residualAt(int P, int Width, const Grid &F, const Grid &U) {
  return U[P - Width] + U[P + Width] + U[P - 1] + U[P + 1] - 4 * U[P] - F[P];
}

void relax(int N, double Omega, const Grid &F, Grid &U) {
  const int Width = N + 2;
  for (int I = 1; I <= N; ++I)
    for (int J = 1; J <= N; ++J)
      U[I * Width + J] += Omega / 4 * residualAt(I * Width + J, Width, F, U);
}

double residualNorm(int N, const Grid &F, const Grid &U) {
  const int Width = N + 2;
  double Norm = 0;
  for (int I = 1; I <= N; ++I)
    for (int J = 1; J <= N; ++J)
      Norm = std::max(Norm, std::abs(residualAt(I * Width + J, Width, F, U)));
  return Norm;
}

} // namespace stencil
