//===- ScratchCopies.cpp - Each thread's copies of the work arrays --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/executor/ScratchCopies.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/memory/PageTracker.h"
#include "runtime/os/Host.h"
#include "runtime/support/Limits.h"
#include "runtime/support/MemoryBudget.h"
#include "runtime/support/SerialReason.h"
#include "runtime/support/Unchecked.h"
#include <cstring>
#include <map>
#include <utility>

using namespace spwave::rt;

/// A smaller array is copied sooner than it is mapped.
static constexpr int64_t LargeArray = int64_t{4} << 20;

static RangeList shifted(RangeList Offsets, int64_t Base) {
  for (Range &R : Offsets)
    R = {Base + R.Low, Base + R.High};
  return Offsets;
}

static void checkClean(const spwave_access &Info, Range Part) {
  const auto *Bytes = reinterpret_cast<const char *>(Part.Low);
  // The first element is clean, and each of the others equals the one before.
  if (Part.size() % Info.granule ||
      !equalUnchecked(Bytes, &Info.clean, Info.granule) ||
      !equalUnchecked(Bytes, Bytes + Info.granule, Part.size() - Info.granule))
    throw GiveUp(SerialReason::ScratchInUse);
}

ScratchCopies::ScratchCopies(const Call &C, const Footprint &Ranges,
                             unsigned Threads, size_t MaxBytes, bool TrackPages)
    : IsFilled(Threads) {
  std::map<size_t, Array> ByAccess;
  for (const Footprint::Array &A : Ranges.arrays()) {
    if (!A.Scratch)
      continue;
    Array &Own = ByAccess[*A.Scratch];
    if (A.Written.empty())
      continue;
    auto Base = static_cast<int64_t>(C.base(A.Id));
    Own.Addresses = {Base + A.Written[0].Low, Base + A.Written[0].High};
    const spwave_access &Info = C.accesses()[*A.Scratch];
    Own.IsMarked = Info.flags & SPWAVE_MARKED;
    Own.Info = &Info;
    if (A.Audited)
      Own.Initialised = shifted(A.Audited->Reset, Base);
    RangeList InUse = {Own.Addresses};
    if (TrackPages && Info.role == SPWAVE_SCRATCH && Info.clean == 0 &&
        Own.Addresses.size() >= LargeArray)
      if (RangeList Touched =
              subtract(InUse, PageWatch::findUntouched(Own.Addresses));
          bytesIn(Touched) < Own.Addresses.size() / 8) {
        InUse = std::move(Touched);
        // Under MAP_PRIVATE, a page that is read before it is written faults
        // twice, and interrupts every other thread the second time. But a
        // signal handler may fork, and the child then finishes this run too.
        Own.Mapping =
            mapPages(Threads * Own.stride(), Threads * bytesIn(InUse),
                     MADV_NOHUGEPAGE, hasHandlers() ? MAP_PRIVATE : MAP_SHARED);
      }
    if (std::cmp_greater(bytesIn(InUse), std::min(MaxBytes, MaxWorkspaceBytes)))
      throw GiveUp(SerialReason::TooWide);
    if (!areReadable(InUse, 0))
      throw GiveUp(SerialReason::Unreadable);
    if (Info.role == SPWAVE_SCRATCH)
      for (Range Part : A.Audited
                            ? intersect(shifted(A.Audited->Other, Base), InUse)
                            : InUse)
        checkClean(Info, Part);
  }
  for (size_t Index = 0; Index < C.accesses().size(); ++Index) {
    const spwave_access &Info = C.accesses()[Index];
    if (Info.role != SPWAVE_TEMPORARY)
      continue;
    if (C.base(Info.array) > MaxWorkspaceBytes)
      throw GiveUp(SerialReason::OverLimit);
    ByAccess[Index] = {
        .Addresses = {0, static_cast<int64_t>(C.base(Info.array))},
        .IsTemporary = true};
  }
  for (auto &[Access, Own] : ByAccess)
    Arrays.push_back(std::move(Own));
  Copies.resize(Threads * Arrays.size());
}

/// A copy is aligned like its original, since the executor may rely on that.
size_t ScratchCopies::Array::stride() const {
  size_t Bytes = Addresses.size() * (IsMarked ? 2 : 1);
  return (Bytes + 2 * FalseSharingBytes) & -FalseSharingBytes;
}

void ScratchCopies::Array::initialise(uintptr_t Distance) const {
  for (Range R : Initialised) {
    auto *Start = reinterpret_cast<char *>(R.Low + Distance);
    // Each copy doubles what is clean.
    std::memcpy(Start, &Info->clean, Info->granule);
    for (int64_t Done = Info->granule; Done < R.size(); Done *= 2)
      std::memcpy(Start + Done, Start, std::min(Done, R.size() - Done));
  }
}

size_t ScratchCopies::bytes() const {
  size_t Total = 0;
  for (const Array &A : Arrays)
    Total += A.Mapping ? 0 : IsFilled.size() * A.stride();
  return Total;
}

void ScratchCopies::place(std::byte *Memory) {
  for (size_t Index = 0; Index < Copies.size(); ++Index) {
    Array &A = Arrays[Index % Arrays.size()];
    std::byte *Start =
        A.Mapping ? A.Mapping.get() + Index / Arrays.size() * A.stride()
                  : std::exchange(Memory, Memory + A.stride());
    auto Original = static_cast<uintptr_t>(A.Addresses.Low);
    Copies[Index] = {Start + Original % FalseSharingBytes, Original,
                     static_cast<uint64_t>(A.Addresses.size())};
    if (A.IsMarked)
      A.Writes.emplace_back(Copies[Index]);
  }
}

void ScratchCopies::fill(unsigned Thread) {
  if (std::exchange(IsFilled[Thread], true))
    return;
  for (size_t Index = 0; Index < Arrays.size(); ++Index) {
    const Array &A = Arrays[Index];
    const spwave_scratch &S = of(Thread)[Index];
    if (!A.Mapping && !A.IsTemporary) {
      copyUnchecked(S.copy, reinterpret_cast<void *>(S.original), S.bytes);
      A.initialise(reinterpret_cast<uintptr_t>(S.copy) - S.original);
    }
    if (A.IsMarked)
      std::fill_n(static_cast<char *>(S.copy) + S.bytes, S.bytes, 0);
  }
}

void ScratchCopies::collect(unsigned Thread, uint32_t Tile) noexcept {
  for (Array &A : Arrays)
    if (A.IsMarked)
      A.Writes[Thread].collect(Tile);
}

void ScratchCopies::copyOut() noexcept {
  for (Array &A : Arrays) {
    A.initialise(0);
    if (!A.IsMarked)
      continue;
    for (const LastWrites &Other : std::span(A.Writes).subspan(1))
      A.Writes.front().merge(Other);
    A.Writes.front().apply();
  }
}
