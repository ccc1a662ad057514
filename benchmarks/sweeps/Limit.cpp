//===- Limit.cpp - The same rows with no dependences ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Each sweep reads one vector and writes another, so no row waits for any
/// other. No legal schedule of the matrix as it lies is likely to be faster.
///
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/Contender.h"

#include <algorithm>
#include <omp.h>

using namespace spwave::bench;

namespace {
class Limit : public Contender {
public:
  Limit(const Problem &P, int Threads)
      : P(P), Threads(Threads), Between(P.rows()) {}

  void step(const double *B, double *X) override {
    const double *Inverse = P.InverseDiagonal.data();
    double *Y = Between.data();
    MatrixView A(P.A), L(P.Lower), U(P.Upper);
    if (P.Kind == Kernel::GaussSeidel) {
      forEachRow(A, [=](int I) { Y[I] = A.relax(I, Inverse, B, X); });
      forEachRow(A, [=](int I) { X[I] = A.relax(I, Inverse, B, Y); });
    } else {
      forEachRow(L, [=](int I) { Y[I] = L.solveLower(I, B, B); });
      forEachRow(U, [=](int I) { X[I] = U.solveUpper(I, Y); });
    }
  }

  void multiply(const double *X, double *Y) override {
    MatrixView A(P.A);
    forEachRow(A, [=](int I) { Y[I] = A.multiply(I, X); });
  }

private:
  /// Gives each thread an equal share of the nonzeros.
  template <typename Callable> void forEachRow(MatrixView M, Callable Row) {
#pragma omp parallel num_threads(Threads) firstprivate(Row)
    {
      auto FirstRow = [&](int64_t Thread) -> int {
        int64_t Entry = M.Start[M.Rows] * Thread / omp_get_num_threads();
        return std::lower_bound(M.Start, M.Start + M.Rows, Entry) - M.Start;
      };
      int Thread = omp_get_thread_num();
      for (int I = FirstRow(Thread), End = FirstRow(Thread + 1); I < End; ++I)
        Row(I);
    }
  }

  const Problem &P;
  int Threads;
  Vector Between;
};
} // namespace

std::unique_ptr<Contender> spwave::bench::makeLimit(const Problem &P) {
  return std::make_unique<Limit>(P, omp_get_max_threads());
}

std::unique_ptr<Contender>
spwave::bench::makeLimitOnOneThread(const Problem &P) {
  return std::make_unique<Limit>(P, 1);
}
