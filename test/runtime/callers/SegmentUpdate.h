//===- SegmentUpdate.h - Rows updated from other rows ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TEST_RUNTIME_CALLERS_SEGMENTUPDATE_H
#define SPWAVE_TEST_RUNTIME_CALLERS_SEGMENTUPDATE_H

#include "test/runtime/callers/HandLoop.h"

namespace spwave::test {

/// Adds the sum of row Source[i] to each element of row i. Like a
/// factorization, it has dependences between whole rows, provided that Start
/// ascends so that no two rows overlap.
template <typename Index> class SegmentUpdate : public HandLoop {
public:
  SegmentUpdate()
      : HandLoop("segmentUpdate",
                 {access<Index>(SPWAVE_INDEX, ArrayStart, 0, SPWAVE_ASCENDING),
                  access<int>(SPWAVE_INDEX, ArraySource),
                  access<Index>(SPWAVE_INDEX, ArrayStart, 1, SPWAVE_ASCENDING),
                  access<double>(SPWAVE_READ, ArrayX, 0, SPWAVE_SEGMENTED),
                  access<double>(SPWAVE_WRITE, ArrayX, 0, SPWAVE_SEGMENTED)}) {
    static constexpr const char *Property = "Start ascends";
    Info.properties = &Property;
  }

  const Index *Start = nullptr;
  const int *Source = nullptr;
  double *X = nullptr;

private:
  enum : uint8_t { ArrayStart, ArraySource, ArrayX };
  enum : uint8_t { OwnStart, ReadSource, OtherStart, ReadX, WriteX };

  std::vector<const void *> bases() const override {
    return {Start, Source, X};
  }

  bool body(uint64_t I) override {
    double Sum = 0;
    for (Index K = Start[Source[I]]; K < Start[Source[I] + 1]; ++K)
      Sum += X[K];
    for (Index K = Start[I]; K < Start[I + 1]; ++K)
      X[K] = (X[K] + Sum) / 7;
    return true;
  }

  void slice(Inspector &In, uint64_t I) const override {
    auto TouchRow = [&](uint32_t Bounds, uint32_t Access, int64_t Row) {
      Index Begin = In.load(Bounds, Start + Row);
      Index End = In.load(Bounds, Start + Row + 1);
      In.touch(Access, X + Begin, End - Begin, Row);
    };
    TouchRow(OtherStart, ReadX, In.load(ReadSource, Source + I));
    TouchRow(OwnStart, ReadX, I);
    TouchRow(OwnStart, WriteX, I);
  }
};

} // namespace spwave::test

#endif // SPWAVE_TEST_RUNTIME_CALLERS_SEGMENTUPDATE_H
