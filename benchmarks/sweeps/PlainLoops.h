//===- PlainLoops.h - The loops as a user would write them ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_SWEEPS_PLAINLOOPS_H
#define SPWAVE_BENCHMARKS_SWEEPS_PLAINLOOPS_H

#include "benchmarks/sweeps/Contender.h"

namespace spwave::bench {

/// A file gets its own copy of the code by passing a type of its own.
template <typename Tag> class PlainLoops : public Contender {
public:
  explicit PlainLoops(const Problem &P) : P(P) {}

  void step(const double *B, double *X) override {
    if (P.Kind == Kernel::GaussSeidel) {
      relaxForward(MatrixView(P.A), P.InverseDiagonal.data(), B, X);
      relaxBackward(MatrixView(P.A), P.InverseDiagonal.data(), B, X);
    } else {
      solveLower(MatrixView(P.Lower), B, X);
      solveUpper(MatrixView(P.Upper), X);
    }
  }

  void multiply(const double *X, double *Y) override {
    MatrixView A(P.A);
    for (int I = 0; I < A.Rows; ++I)
      Y[I] = A.multiply(I, X);
  }

private:
  [[gnu::noinline]] static void relaxForward(MatrixView A,
                                             const double *Inverse,
                                             const double *B, double *X) {
    for (int I = 0; I < A.Rows; ++I)
      X[I] = A.relax(I, Inverse, B, X);
  }

  [[gnu::noinline]] static void relaxBackward(MatrixView A,
                                              const double *Inverse,
                                              const double *B, double *X) {
    for (int I = A.Rows - 1; I >= 0; --I)
      X[I] = A.relax(I, Inverse, B, X);
  }

  [[gnu::noinline]] static void solveLower(MatrixView L, const double *B,
                                           double *X) {
    for (int I = 0; I < L.Rows; ++I)
      X[I] = L.solveLower(I, B, X);
  }

  [[gnu::noinline]] static void solveUpper(MatrixView U, double *X) {
    for (int I = U.Rows - 1; I >= 0; --I)
      X[I] = U.solveUpper(I, X);
  }

  const Problem &P;
};

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_SWEEPS_PLAINLOOPS_H
