//===- IncompleteLU.h -------------------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The incomplete factorization without fill, ILU(0): a unit lower triangular L
// and an upper triangular U whose product equals A wherever A stores an entry.
// Both are kept in one vector, LU, laid out like A.Value, so A supplies their
// pattern. A needs a full diagonal.
//
//===----------------------------------------------------------------------===//

#ifndef PCG_INCOMPLETELU_H
#define PCG_INCOMPLETELU_H

#include "Matrix.h"

namespace pcg {

/// Turns LU from a copy of A.Value into the factors and returns -1, or stops at
/// the first row whose pivot is not positive and finite and returns that row.
int factorILU0(const Matrix &A, Vector &LU);

/// Solves L Y = R.
void solveLower(const Matrix &A, const Vector &LU, const Vector &R, Vector &Y);

/// Solves U Z = Y.
void solveUpper(const Matrix &A, const Vector &LU, const Vector &Y, Vector &Z);

} // namespace pcg

#endif // PCG_INCOMPLETELU_H
