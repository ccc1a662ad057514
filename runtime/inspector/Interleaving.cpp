//===- Interleaving.cpp - Indices among the results -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Interleaving.h"
#include "runtime/graph/Graph.h"
#include "runtime/support/Limits.h"
#include <bit>
#include <cstring>

using namespace spwave::rt;

namespace {
/// Has a byte for each cell of one array, in a table for indices and one for
/// writes.
struct UseTracer : spwave_tracer {
  static void receive(spwave_tracer *Self, uint32_t Access, uintptr_t Low,
                      uintptr_t High, int64_t /*Segment*/) {
    auto &T = static_cast<UseTracer &>(*Self);
    Low = std::max(Low, T.Addresses.low);
    High = std::min(High, T.Addresses.high);
    if (Low >= High)
      return;
    uintptr_t First = (Low - T.Addresses.low) >> T.Shift,
              Last = (High - 1 - T.Addresses.low) >> T.Shift;
    std::memset(&(T.C.accesses()[Access].role == SPWAVE_WRITE
                      ? T.Written
                      : T.Indices)[First],
                1, Last - First + 1);
  }

  const Call &C;
  spwave_range Addresses;
  int Shift;
  std::vector<uint8_t> Indices, Written;
};
} // namespace

/// \p Wanted has the array's interleaved reads and its writes.
static RangeList traceIndices(const Call &C, uint32_t Array, Range Offsets,
                              const std::vector<uint8_t> &Wanted,
                              Deadline Due) {
  uint64_t Granules = Offsets.Low | Offsets.High;
  for (size_t A = 0; A < Wanted.size(); ++A)
    Granules |= Wanted[A] ? C.accesses()[A].granule : 0;
  int Shift = std::countr_zero(Granules);
  int64_t Cells = Offsets.size() >> Shift;
  if (static_cast<size_t>(Cells) > MaxTraceBytes)
    throw GiveUp(SerialReason::OverLimit);
  UseTracer T = {{Wanted.data(), UseTracer::receive, 0},
                 C,
                 {C.base(Array) + Offsets.Low, C.base(Array) + Offsets.High},
                 Shift,
                 std::vector<uint8_t>(Cells),
                 std::vector<uint8_t>(Cells)};
  for (uint64_t Iteration = 0; Iteration < C.Args.trips; ++Iteration) {
    if (Iteration % Graph::BlockSize == 0)
      Due.check();
    C.Info.trace(&C.Args, &T, Iteration);
  }
  uint8_t Both = 0;
  for (int64_t Cell = 0; Cell < Cells; ++Cell)
    Both |= T.Indices[Cell] & T.Written[Cell];
  if (Both)
    throw GiveUp(SerialReason::IndexOverwritten);
  return rangesWhere(Offsets.Low, Cells, int64_t{1} << Shift,
                     [&](int64_t Cell) { return T.Indices[Cell]; });
}

void spwave::rt::separateIndices(const Call &C, std::vector<RangeList> &Touched,
                                 Deadline Due) {
  std::map<uint32_t, RangeSet> Indices, Written;
  for (size_t A = 0; A < Touched.size(); ++A)
    if (const spwave_access &Info = C.accesses()[A];
        Info.flags & SPWAVE_INTERLEAVED)
      Indices[Info.array].insert(Touched[A]);
    else if (Info.role == SPWAVE_WRITE)
      Written[Info.array].insert(Touched[A]);
  for (auto &[Array, Read] : Indices) {
    if (!intersects(Read.list(), Written[Array].list(), 0))
      continue;
    std::vector<uint8_t> Wanted;
    std::vector<size_t> Own;
    for (const spwave_access &Info : C.accesses()) {
      bool Reads = Info.array == Array && (Info.flags & SPWAVE_INTERLEAVED);
      if (Reads)
        Own.push_back(Wanted.size());
      Wanted.push_back(Reads ||
                       (Info.array == Array && Info.role == SPWAVE_WRITE));
    }
    for (size_t A : Own)
      Touched[A].clear();
    // All are speculative, so the earliest may stand for the others.
    Touched[std::ranges::min(Own, {}, [&](size_t A) {
      return C.accesses()[A].stage;
    })] = traceIndices(C, Array, hullOf(Read.list()), Wanted, Due);
  }
}
