//===- Scatter.h - A sweep that scatters ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_RUNTIME_CALLERS_SCATTER_H
#define SPWAVE_TEST_RUNTIME_CALLERS_SCATTER_H

#include "test/runtime/callers/HandLoop.h"
#include "test/runtime/callers/System.h"
#include <cmath>

namespace spwave::test {

/// Subtracts a multiple of each column from X, as a triangular solve by columns
/// does. With SPWAVE_MAY_ROLL_BACK, it stops at the first B that is negative.
class Scatter : public HandLoop {
public:
  explicit Scatter(uint32_t Flags = 0)
      : HandLoop("scatter",
                 {access<int>(SPWAVE_INDEX, ArrayStart, 0, mayRead(Flags)),
                  access<int>(SPWAVE_INDEX, ArrayRow, 1, mayRead(Flags)),
                  access<double>(SPWAVE_READ, ArrayValues),
                  access<double>(SPWAVE_READ, ArrayB),
                  access<double>(SPWAVE_READ, ArrayX),
                  access<double>(SPWAVE_WRITE, ArrayX)},
                 Flags) {}

  Scatter &on(System &S) {
    Trips = S.rows();
    Start = S.Start.data();
    Row = S.Index.data();
    Values = S.Values.data();
    B = S.B.data();
    X = S.X.data();
    return *this;
  }

  const int *Start = nullptr, *Row = nullptr;
  const double *Values = nullptr, *B = nullptr;
  double *X = nullptr;

private:
  enum : uint8_t { ArrayStart, ArrayRow, ArrayValues, ArrayB, ArrayX, WriteX };

  static uint32_t mayRead(uint32_t Flags) {
    return Flags & SPWAVE_MAY_ROLL_BACK ? SPWAVE_SPECULATIVE : 0;
  }

  std::vector<const void *> bases() const override {
    return {Start, Row, Values, B, X};
  }

  bool body(uint64_t J) override {
    if ((Info.flags & SPWAVE_MAY_ROLL_BACK) && B[J] < 0)
      return false;
    double Factor = std::fmod(X[J], 3);
    for (int K = Start[J]; K < Start[J + 1]; ++K)
      X[Row[K]] -= Values[K] * Factor;
    return true;
  }

  void slice(Inspector &In, uint64_t J) const override {
    In.touch(ArrayB, B + J);
    In.touch(ArrayX, X + J);
    int End = In.load(ArrayStart, Start + J + 1);
    for (int K = In.load(ArrayStart, Start + J); K < End; ++K) {
      int I = In.load(ArrayRow, Row + K);
      In.touch(ArrayValues, Values + K);
      In.touch(ArrayX, X + I);
      In.touch(WriteX, X + I);
    }
  }
};

} // namespace spwave::test

#endif // SPWAVE_TEST_RUNTIME_CALLERS_SCATTER_H
