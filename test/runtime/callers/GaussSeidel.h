//===- GaussSeidel.h - A sweep that gathers -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_RUNTIME_CALLERS_GAUSSSEIDEL_H
#define SPWAVE_TEST_RUNTIME_CALLERS_GAUSSSEIDEL_H

#include "test/runtime/callers/HandLoop.h"
#include "test/runtime/callers/System.h"

namespace spwave::test {

class GaussSeidel : public HandLoop {
public:
  enum Form : uint8_t { Direct, Traced };

  explicit GaussSeidel(Form Kind)
      : HandLoop("gaussSeidel", describe(Kind == Direct ? SPWAVE_DIRECT : 0)),
        Kind(Kind) {
    static constexpr spwave_array_pair InPlace = {ArrayX, ArrayB};
    Info.in_place = &InPlace;
    Info.num_in_place = 1;
  }

  GaussSeidel &on(System &S) {
    Trips = S.rows();
    Start = S.Start.data();
    Column = S.Index.data();
    Values = S.Values.data();
    B = S.B.data();
    X = S.X.data();
    return *this;
  }

  const int *Start = nullptr, *Column = nullptr;
  const double *Values = nullptr, *B = nullptr;
  double *X = nullptr;

private:
  // Each array has one access with the same number, and X has a second.
  enum : uint8_t {
    ArrayStart,
    ArrayColumn,
    ArrayValues,
    ArrayB,
    ArrayX,
    WriteX
  };

  static std::vector<spwave_access> describe(uint32_t Direct) {
    return {access<int>(SPWAVE_INDEX, ArrayStart),
            access<int>(SPWAVE_INDEX, ArrayColumn, /*Stage=*/1),
            access<double>(SPWAVE_READ, ArrayValues),
            access<double>(SPWAVE_READ, ArrayB),
            access<double>(SPWAVE_READ, ArrayX, 0, Direct),
            access<double>(SPWAVE_WRITE, ArrayX, 0, Direct)};
  }

  std::vector<const void *> bases() const override {
    return {Start, Column, Values, B, X};
  }

  bool body(uint64_t I) override {
    double Sum = B[I];
    for (int K = Start[I]; K < Start[I + 1]; ++K)
      Sum -= Values[K] * X[Column[K]];
    X[I] = Sum;
    return true;
  }

  void slice(Inspector &In, uint64_t I) const override {
    In.touch(ArrayB, B + I);
    int End = In.load(ArrayStart, Start + I + 1);
    for (int K = In.load(ArrayStart, Start + I); K < End; ++K) {
      int64_t J = In.load(ArrayColumn, Column + K);
      In.touch(ArrayValues, Values + K);
      In.touch(ArrayX, X + J);
      if (uint64_t Other = J; Kind == Direct && Other < Trips && Other != I)
        In.edge(Other);
    }
    In.touch(WriteX, X + I);
  }

  Form Kind;
};

} // namespace spwave::test

#endif // SPWAVE_TEST_RUNTIME_CALLERS_GAUSSSEIDEL_H
