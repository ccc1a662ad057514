//===- RowInspector.cpp - Inspecting one iteration for all ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/RowInspector.h"
#include "runtime/inspector/Callback.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/support/Limits.h"
#include <algorithm>

using namespace spwave::rt;

/// The reports between two looks at the clock.
static constexpr uint64_t ReportsPerCheck = 1024;

struct spwave_row : CallbackTarget {
  struct Findings {
    RangeSet Written;
    /// For a work array, only what is read before it is written.
    RangeSet Read;
    /// What the row has surely written to a work array.
    RangeSet Certain;
    /// The pages of index data that are known to be readable.
    RangeSet Probed;
  };

  /// The whole row, or one way of a branch.
  struct Scope {
    uint32_t Branch;
    std::map<uint32_t, RangeSet> Written = {}; ///< By access.
  };

  /// Inspects row \p Number, and moves what it finds back to the first.
  spwave_row(const Call &C, std::span<const int64_t> Pitches, Deadline Due,
             uint64_t Number)
      : C(C), Pitches(Pitches), Due(Due), Number(Number),
        Found(C.accesses().size()) {
    C.Info.inspect_row(&C.Args, this, Number);
    rethrowFailure();
  }

  int64_t pitchOf(size_t Access) const {
    return Pitches.empty() ? 0 : Pitches[Access];
  }
  void touch(uint32_t Access, bool Writes, uintptr_t Low, uintptr_t High);
  void readWorkArray(uint32_t Access, Range R);
  void probe(Findings &Own, uintptr_t Low, uintptr_t High);
  void branch(uint32_t Branch, bool Begins);

  const Call &C;
  std::span<const int64_t> Pitches;
  Deadline Due;
  uint64_t Number, Reports = 0;
  std::vector<Findings> Found;
  std::vector<Scope> Scopes = {{UINT32_MAX}};
};

void spwave_row::readWorkArray(uint32_t Access, Range R) {
  if (std::ranges::any_of(Scopes, [&](Scope &S) {
        return S.Written[Access].find(R).has_value();
      }))
    return;
  RangeList Exposed = {R};
  for (Scope &S : Scopes)
    Exposed = subtract(Exposed, S.Written[Access].list());
  for (Range Part : Exposed)
    Found[Access].Read.insert(Part);
}

void spwave_row::probe(Findings &Own, uintptr_t Low, uintptr_t High) {
  Range Pages = {
      static_cast<int64_t>(Low & -MinPageBytes),
      static_cast<int64_t>((High + MinPageBytes - 1) & -MinPageBytes)};
  if (Own.Probed.find(Pages))
    return;
  if (!isReadable(Low, High))
    throw GiveUp(SerialReason::Unreadable);
  Own.Probed.insert(Pages);
}

void spwave_row::touch(uint32_t Access, bool Writes, uintptr_t Low,
                       uintptr_t High) {
  Findings &Own = Found[Access];
  if (++Reports % ReportsPerCheck == 0)
    Due.check();
  if (Low == High)
    return;
  const spwave_access &Info = C.accesses()[Access];
  uintptr_t Origin = C.base(Info.array) + Number * pitchOf(Access);
  if (High - Low > MaxOffset || Low - Origin + MaxOffset > 2 * MaxOffset)
    throw GiveUp(SerialReason::Subscripts);
  if (Own.Written.size() + Own.Read.size() > MaxRanges)
    throw GiveUp(SerialReason::OverLimit);
  Range R = {static_cast<int64_t>(Low - Origin),
             static_cast<int64_t>(High - Origin)};

  if (Info.role == SPWAVE_INDEX)
    probe(Own, Low, High);
  if (Info.role == SPWAVE_PRIVATE && !Writes)
    return readWorkArray(Access, R);
  (Writes ? Own.Written : Own.Read).insert(R);
  if (Info.role != SPWAVE_PRIVATE)
    return;
  Scopes.back().Written[Access].insert(R);
  if (Scopes.size() == 1)
    Own.Certain.insert(R);
}

void spwave_row::branch(uint32_t Branch, bool Begins) {
  Scopes.erase(std::ranges::find(Scopes, Branch, &Scope::Branch), Scopes.end());
  if (Begins)
    Scopes.push_back({Branch});
}

/// The original loop runs the last row, and leaves what that writes.
static void checkPrivate(spwave_row &Row, uint32_t Access) {
  const RangeList &Written = Row.Found[Access].Written.list();
  if (intersects(Written, Row.Found[Access].Read.list(), 0) ||
      !(Row.C.accesses()[Access].flags & SPWAVE_MARKED ||
        Written == Row.Found[Access].Certain.list()))
    throw GiveUp(SerialReason::NotPrivate);
}

/// \p Used includes \p Written.
static void checkIndependent(const RangeList &Written, const RangeList &Used,
                             int64_t Pitch, uint64_t Rows, Deadline Due) {
  int64_t Width = Used.back().High - Used.front().Low, Shift = Pitch;
  for (uint64_t Distance = 1; Distance < Rows && std::abs(Shift) < Width;
       ++Distance, Shift += Pitch) {
    Due.check();
    if (intersects(Written, Used, Shift) || intersects(Written, Used, -Shift))
      throw GiveUp(SerialReason::RowsConflict);
  }
}

/// A subscript may wrap around on the way there.
static void checkLastRow(spwave_row &First) {
  spwave_row Last(First.C, First.Pitches, First.Due, First.C.Args.trips - 1);
  for (size_t A = 0; A < Last.Found.size(); ++A)
    if (First.Found[A].Written.list() != Last.Found[A].Written.list() ||
        First.Found[A].Read.list() != Last.Found[A].Read.list())
      throw GiveUp(SerialReason::Subscripts);
}

void spwave::rt::inspectRow(const Call &C, std::span<const int64_t> Pitches,
                            Deadline Due, std::vector<RangeList> &Touched) {
  if (!C.Info.inspect_row)
    return;
  spwave_row Row(C, Pitches, Due, 0);
  if (std::ranges::any_of(Pitches, std::identity()))
    checkLastRow(Row);

  for (uint32_t A = 0; A < Touched.size(); ++A) {
    const spwave_access &Info = C.accesses()[A];
    const RangeList &Written = Row.Found[A].Written.list();
    RangeSet All = Row.Found[A].Read;
    All.insert(Written);
    const RangeList &Used = All.list();
    if (Used.empty())
      continue;
    int64_t Pitch = Row.pitchOf(A);
    if (Info.role == SPWAVE_PRIVATE)
      checkPrivate(Row, A);
    else if (!Written.empty())
      checkIndependent(Written, Used, Pitch, C.Args.trips, Due);

    int64_t Travel = Pitch * static_cast<int64_t>(C.Args.trips - 1);
    Touched[A] =
        Info.role == SPWAVE_INDEX
            ? Used
            : RangeList{{Used.front().Low + std::min<int64_t>(Travel, 0),
                         Used.back().High + std::max<int64_t>(Travel, 0)}};
  }
}

int spwave_touch(spwave_row *Row, uint32_t Access, uint32_t Writes,
                 uintptr_t Low, uintptr_t High) {
  return Row->attempt([&] { Row->touch(Access, Writes, Low, High); });
}

void spwave_branch(spwave_row *Row, uint32_t Branch, uint32_t Begins) {
  Row->attempt([&] { Row->branch(Branch, Begins); });
}

void spwave_suspend(spwave_row *Row) {
  for (spwave_row::Scope &S : Row->Scopes)
    S.Written.clear();
}
