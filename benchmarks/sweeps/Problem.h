//===- Problem.h - What every contender computes --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A *step* is a forward sweep and then a backward one. With A = L + D + U, it
/// either improves X by symmetric Gauss-Seidel, or solves (D + L) X = B and
/// then (D + U) X = X. The functions for one row are shared, so that contenders
/// differ only in the order of the rows and in where the data lies.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_SWEEPS_PROBLEM_H
#define SPWAVE_BENCHMARKS_SWEEPS_PROBLEM_H

#include "benchmarks/sweeps/Pattern.h"

namespace spwave::bench {

enum class Kernel : bool { GaussSeidel, Triangular };

struct Problem {
  Kernel Kind;
  Matrix A = {};
  Vector InverseDiagonal = {};   ///< For Gauss-Seidel.
  Matrix Lower = {}, Upper = {}; ///< For triangular solves.

  /// The size of the matrices that a step reads.
  size_t matrixBytes() const;
  /// The least that a step moves if nothing stays in a cache.
  size_t trafficBytes() const;
  int rows() const { return Kind == Kernel::GaussSeidel ? A.Rows : Lower.Rows; }
};

/// Gives \p Pattern diagonally dominant values, so that any matrix is usable.
/// If the pattern is symmetric, they are symmetric and positive definite.
Problem makeProblem(Kernel Kind, Matrix Pattern);

bool isSymmetric(const Matrix &Pattern);

/// Values between one and two.
Vector randomVector(int Size, unsigned Seed);

// These are always inlined, since some files are compiled with SpWave and some
// without, and the linker could otherwise mix their copies.

struct MatrixView {
  [[gnu::always_inline]] explicit MatrixView(const Matrix &M)
      : Rows(M.Rows), Start(M.RowStart.data()), Column(M.Column.data()),
        Value(M.Value.data()) {}

  /// Subtracts the products at positions [Begin, End) from \p Sum.
  [[gnu::always_inline]] double subtract(double Sum, int Begin, int End,
                                         const double *X) const {
    for (int K = Begin; K < End; ++K)
      Sum -= Value[K] * X[Column[K]];
    return Sum;
  }

  [[gnu::always_inline]] double multiply(int I, const double *X) const {
    return -subtract(0, Start[I], Start[I + 1], X);
  }

  [[gnu::always_inline]] double relax(int I, const double *Inverse,
                                      const double *B, const double *X) const {
    double Residual = subtract(B[I], Start[I], Start[I + 1], X);
    return X[I] + Residual * Inverse[I];
  }

  [[gnu::always_inline]] double solveLower(int I, const double *B,
                                           const double *X) const {
    int Last = Start[I + 1] - 1;
    return subtract(B[I], Start[I], Last, X) / Value[Last];
  }

  [[gnu::always_inline]] double solveUpper(int I, const double *X) const {
    return subtract(X[I], Start[I] + 1, Start[I + 1], X) / Value[Start[I]];
  }

  int Rows;
  const int *Start, *Column;
  const double *Value;
};

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_SWEEPS_PROBLEM_H
