//===- NestBounds.cpp - The extents of an affine nest ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/NestBounds.h"
#include "runtime/inspector/Monotonicity.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/os/Host.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include "runtime/support/Unchecked.h"

using namespace spwave::rt;

/// How finely an inspection weighs the rows, for each thread.
static constexpr unsigned SharesPerThread = 16;

/// Has a range for each pointer in the \p Tables, with \p Row counted from it.
/// Equal pointers give equal ranges.
static RangeList followPointers(const RangeList &Tables, uintptr_t Base,
                                uint32_t Stride, Range Row) {
  if (static_cast<size_t>(bytesIn(Tables)) / Stride > MaxRanges)
    throw GiveUp(SerialReason::OverLimit);
  if (!areReadable(Tables, Base))
    throw GiveUp(SerialReason::Unreadable);

  RangeList Rows;
  for (Range Table : Tables) {
    checkInterrupt();
    int64_t Start = 0;
    for (int64_t Entry = Table.Low; Entry + int64_t{sizeof Start} <= Table.High;
         Entry += Stride) {
      copyUnchecked(&Start, reinterpret_cast<void *>(Base + Entry),
                    sizeof Start);
      if (Start < 0 || Start > MaxOffset)
        throw GiveUp(SerialReason::Subscripts);
      // The loop cannot be using a row that is not there.
      if (Start)
        Rows.push_back({Start + Row.Low, Start + Row.High});
    }
  }
  return Rows;
}

NestBounds spwave::rt::boundNest(const Call &C) {
  std::vector<spwave_range> Found(C.Info.num_accesses);
  NestBounds Result = {std::vector<RangeList>(Found.size()),
                       std::vector<int64_t>(Found.size())};
  spwave_nest_shape Shape = {0, 0, Result.Pitches.data()};
  if (!C.tiling().bound(&C.Args, Found.data(), &Shape))
    throw GiveUp(SerialReason::Subscripts);
  Result.Steps = Shape.steps;
  Result.LogBytes = Shape.log_bytes;

  std::span Accesses = C.accesses();
  for (size_t A = 0; A < Found.size(); ++A) {
    auto [Low, High] = Found[A];
    uintptr_t Base = C.base(Accesses[A].array);
    Range Own = {static_cast<int64_t>(Low - Base),
                 static_cast<int64_t>(High - Base)};
    if (Low == High)
      continue;
    if (uint32_t Table = Accesses[A].table; Table-- && Own.Low < Own.High)
      Result.Touched[A] =
          followPointers(Result.Touched[Table], C.base(Accesses[Table].array),
                         Accesses[Table].stride, Own);
    else if (Low < High && High <= MaxOffset &&
             Base + MaxOffset <= 2 * MaxOffset)
      Result.Touched[A] = {Own};
    else
      throw GiveUp(SerialReason::Subscripts);
  }

  for (size_t A = 0; A < Found.size(); ++A) {
    if (!Accesses[A].table)
      continue;
    RangeList &Rows = Result.Touched[A];
    int64_t Bytes = bytesIn(Rows);
    RangeSet Joined;
    Joined.insert(Rows);
    Rows = Joined.take();
    if (Accesses[A].role == SPWAVE_WRITE && bytesIn(Rows) != Bytes)
      throw GiveUp(SerialReason::RowsConflict);
  }
  return Result;
}

Extents spwave::rt::findExtents(const Call &C, unsigned Threads) {
  // A loop that writes nothing needs only its first values checked.
  if (C.has(SPWAVE_WRITES_NOTHING))
    return {inspectExtents(C, 1, 1).Touched};
  Extents Found = inspectExtents(C, C.Args.trips, SharesPerThread * Threads);
  if (verifyAscending(C, Found.Touched))
    throw GiveUp(SerialReason::Subscripts);
  return Found;
}
