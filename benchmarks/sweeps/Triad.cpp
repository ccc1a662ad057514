//===- Triad.cpp - The machine's memory bandwidth -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/Triad.h"
#include "benchmarks/sweeps/Timing.h"

#include <cmath>
#include <memory>
#include <stdexcept>

double spwave::bench::triadBandwidth(size_t Elements) {
  auto Memory = std::make_unique_for_overwrite<double[]>(3 * Elements);
  double *A = Memory.get(), *B = A + Elements, *C = B + Elements;
  // Each thread is the first to touch the pages that it will use.
#pragma omp parallel for schedule(static)
  for (size_t I = 0; I < Elements; ++I)
    A[I] = B[I] = C[I] = 1;

  double Best = HUGE_VAL;
  for (int Run = 0; Run < 10; ++Run) {
    Stopwatch Watch;
#pragma omp parallel for schedule(static)
    for (size_t I = 0; I < Elements; ++I)
      A[I] = B[I] + 3 * C[I];
    Best = std::min(Best, Watch.seconds());
  }
  if (std::any_of(A, B, [](double Value) { return Value != 4; }))
    throw std::runtime_error("the triad gave a wrong result");
  return static_cast<double>(3 * sizeof(double) * Elements) / Best;
}
