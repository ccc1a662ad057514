//===- Relaxation.h - SOR on a square grid --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The five-point form of Poisson's equation: at each of N x N inner points,
// the four neighbours in U, less four times the point itself, equal F.
//
//===----------------------------------------------------------------------===//

#ifndef STENCIL_RELAXATION_H
#define STENCIL_RELAXATION_H

#include <vector>

namespace stencil {

/// N + 2 rows of N + 2 points. The outermost ones are the fixed boundary.
using Grid = std::vector<double>;

/// Makes one sweep of successive over-relaxation (SOR) over U, in place.
void relax(int N, double Omega, const Grid &F, Grid &U);

/// Returns the largest magnitude of the residual.
double residualNorm(int N, const Grid &F, const Grid &U);

} // namespace stencil

#endif
