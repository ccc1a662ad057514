//===- RowCache.cpp - What the row inspector has found --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/RowCache.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/support/Limits.h"
#include "runtime/support/Unchecked.h"
#include <algorithm>

using namespace spwave::rt;

static constexpr unsigned MaxTimeouts = 4;

static bool isRowIndex(const spwave_access &Access) {
  return Access.role == SPWAVE_INDEX && Access.flags & SPWAVE_BY_ROW;
}

/// Those of one row are few enough to keep whole.
static std::optional<std::vector<std::byte>>
readIndexData(const Call &C, const std::vector<RangeList> &Touched) {
  std::vector<std::byte> Data;
  for (size_t A = 0; A < Touched.size(); ++A) {
    if (!isRowIndex(C.accesses()[A]))
      continue;
    uintptr_t Base = C.base(C.accesses()[A].array);
    if (!areReadable(Touched[A], Base))
      return std::nullopt;
    for (Range R : Touched[A]) {
      Data.resize(Data.size() + R.size());
      copyUnchecked(&Data.end()[-R.size()],
                    reinterpret_cast<void *>(Base + R.Low), R.size());
    }
  }
  return Data;
}

void RowCache::find(const Call &C, std::span<const int64_t> Pitches,
                    std::optional<Nanoseconds> Patience,
                    std::vector<RangeList> &Touched, std::mutex &Lock) {
  if (!C.Info.inspect_row)
    return;
  std::vector<uint64_t> Key(C.scalars().begin(), C.scalars().end());
  Key.insert(Key.end(), Pitches.begin(), Pitches.end());
  Key.push_back(C.Args.trips);

  std::unique_lock Held(Lock);
  auto Place = Entries.find(Key);
  std::shared_ptr Known = Place == Entries.end() ? nullptr : Place->second;
  Deadline Due = {Patience ? now() + (*Patience << 2 * Timeouts) : INT64_MAX};
  Held.unlock();

  if (!Known || readIndexData(C, Known->Touched) != Known->IndexData) {
    Entry New = {std::vector<RangeList>(Touched.size())};
    New.Verdict = reasonOfFailure([&] {
      inspectRow(C, Pitches, Due, New.Touched);
      New.IndexData =
          readIndexData(C, New.Touched).value_or(std::vector<std::byte>());
    });
    // A refusal is kept only if it would come again.
    bool Lasts = New.Verdict == SerialReason::None ||
                 ((New.Verdict == SerialReason::NotPrivate ||
                   New.Verdict == SerialReason::RowsConflict) &&
                  std::ranges::none_of(C.accesses(), isRowIndex));
    Known = std::make_shared<Entry>(std::move(New));
    Held.lock();
    if (Known->Verdict == SerialReason::SlowInspection)
      Timeouts = std::min(Timeouts + 1, MaxTimeouts);
    if (Entries.size() == MaxPatternsPerLoop)
      Entries.clear();
    if (Lasts)
      Entries[Key] = Known;
  }

  if (Known->Verdict != SerialReason::None)
    throw GiveUp(Known->Verdict);
  for (size_t A = 0; A < Touched.size(); ++A)
    if (C.accesses()[A].flags & SPWAVE_BY_ROW)
      Touched[A] = Known->Touched[A];
}
