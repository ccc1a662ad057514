//===- Kernels.h ------------------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The sparse loops of the solver. With A = L + D + U, a forward sweep and then
// a backward sweep apply the inverse of the symmetric Gauss-Seidel
// preconditioner (D + L) inv(D) (D + U). The sweeps need a full diagonal, and
// every vector has A.Rows elements.
//
//===----------------------------------------------------------------------===//

#ifndef PCG_KERNELS_H
#define PCG_KERNELS_H

#include "Matrix.h"

namespace pcg {

/// Computes Y = A X.
void multiply(const Matrix &A, const Vector &X, Vector &Y);

/// Solves (D + L) Y = R.
void forwardSweep(const Matrix &A, const Vector &R, Vector &Y);

/// Solves (D + U) Z = D Y.
void backwardSweep(const Matrix &A, const Vector &Y, Vector &Z);

} // namespace pcg

#endif // PCG_KERNELS_H
