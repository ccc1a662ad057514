//===- UndoLog.cpp - Takes back what an executor wrote --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/executor/UndoLog.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/os/Host.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include "runtime/support/Unchecked.h"
#include <algorithm>
#include <cstring>

using namespace spwave::rt;

/// As much as one thread probes and copies at a time.
static constexpr int64_t UndoPieceBytes = int64_t{256} * 1024;

UndoLog::UndoLog(const Call &C, const Footprint &Ranges)
    : spwave_tracer{nullptr, restoreRange, 0}, C(C) {
  for (const spwave_access &Access : C.accesses())
    Writes.push_back(Access.role == SPWAVE_WRITE);

  // A gap of less than a page is as accessible as what surrounds it.
  RangeSet Written(MinPageBytes - 1), Copied;
  for (const Footprint::Array &A : Ranges.arrays()) {
    auto Base = static_cast<int64_t>(C.base(A.Id));
    if (A.Scratch || !A.Exclusive)
      for (Range R : A.Written)
        (A.Scratch ? Copied : Written)
            .insert(Range{Base + R.Low, Base + R.High});
  }
  addPieces(Written.list(), /*Written=*/true);
  WrittenPieces = Pieces.size();
  RangeList All = Ranges.addresses(C, MinPageBytes - 1);
  addPieces(subtract(subtract(All, Written.list()), Copied.list()),
            /*Written=*/false);
}

void UndoLog::addPieces(const RangeList &Addresses, bool Written) {
  for (Range R : Addresses) {
    if (static_cast<size_t>(R.size()) > MaxWorkspaceBytes)
      throw GiveUp(SerialReason::OverLimit);
    // Wild ranges could have more pieces than there is memory to list.
    if (R.size() > UndoPieceBytes && !isReadable(R.High - 1, R.High))
      throw GiveUp(SerialReason::Unreadable);
    for (; R.Low < R.High; R.Low += UndoPieceBytes) {
      uintptr_t Low = R.Low, Size = std::min(R.size(), UndoPieceBytes);
      Pieces.push_back(
          {Low, Low + Size, Written ? std::optional(Bytes) : std::nullopt});
      Bytes += Written ? Size : 0;
    }
  }
}

void UndoLog::save(std::byte *Memory) {
  Saved = Memory;
  parallelFor(Pieces.size(), [&](size_t Index) {
    checkInterrupt();
    const Piece &P = Pieces[Index];
    if (!(P.SavedAt ? isWritable : isReadable)(P.Low, P.High))
      throw GiveUp(SerialReason::Unreadable);
    if (P.SavedAt)
      copyUnchecked(Saved + *P.SavedAt, reinterpret_cast<void *>(P.Low),
                    P.High - P.Low);
  });
}

void UndoLog::restoreRange(spwave_tracer *Self, uint32_t /*Access*/,
                           uintptr_t Low, uintptr_t High, int64_t /*Segment*/) {
  if (Low >= High)
    return;
  auto &Log = static_cast<UndoLog &>(*Self);
  // The pieces of one range are saved next to each other.
  std::span Written(Log.Pieces.data(), Log.WrittenPieces);
  const Piece &First =
      *std::ranges::upper_bound(Written, Low, {}, &Piece::High);
  std::memcpy(reinterpret_cast<void *>(Low),
              Log.Saved + First.SavedAt.value_or(0) + (Low - First.Low),
              High - Low);
}

void UndoLog::restore() noexcept {
  if (WrittenPieces == 0)
    return;
  wanted = Writes.data();
  for (uint64_t Iteration = 0; Iteration + 1 < C.Args.trips; ++Iteration)
    C.Info.trace(&C.Args, this, Iteration);
}
