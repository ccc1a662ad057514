//===- Contender.h - One way to run the sweeps ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_BENCHMARKS_SWEEPS_CONTENDER_H
#define SPWAVE_BENCHMARKS_SWEEPS_CONTENDER_H

#include "benchmarks/sweeps/Problem.h"

#include <memory>
#include <span>

namespace spwave::bench {

class Contender {
public:
  virtual ~Contender() = default;

  /// See Problem.h.
  virtual void step(const double *B, double *X) = 0;
  /// Computes Y = A X. Only for Gauss-Seidel problems.
  virtual void multiply(const double *X, double *Y) = 0;

  /// The original row at each position of the vectors that it takes. Empty if
  /// it keeps their order.
  virtual std::span<const int> order() const { return {}; }
  /// Whether a step rounds just as the serial loops do.
  virtual bool isExact() const { return true; }
  virtual size_t extraBytes() const { return 0; }

  Vector toOwnOrder(const Vector &Original) const {
    Vector Own = Original;
    for (size_t Position = 0; int Row : order())
      Own[Position++] = Original[Row];
    return Own;
  }

  Vector toOriginalOrder(const Vector &Own) const {
    Vector Original = Own;
    for (size_t Position = 0; int Row : order())
      Original[Row] = Own[Position++];
    return Original;
  }
};

/// Does a contender's set-up. The problem must outlive the result.
using Factory = std::unique_ptr<Contender>(const Problem &);

/// PlainLoops.h, compiled without SpWave and with it.
Factory makeSerial, makeSpWave;
/// Level sets written by hand in OpenMP.
Factory makeLevelSets;
/// The same, with packed rows that run in lanes.
Factory makeLanes;
/// Throws if the program was built without MKL.
Factory makeMkl;
bool hasMkl();
/// The same rows with their dependences removed, which gives other results.
Factory makeLimit, makeLimitOnOneThread;

} // namespace spwave::bench

#endif // SPWAVE_BENCHMARKS_SWEEPS_CONTENDER_H
