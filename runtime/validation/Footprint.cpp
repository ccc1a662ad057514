//===- Footprint.cpp - The overlap checks made on every call --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/validation/Footprint.h"
#include <algorithm>
#include <map>

using namespace spwave::rt;

Footprint::Footprint(const Call &C, const std::vector<RangeList> &Touched) {
  struct Sets {
    RangeSet Written, Data, Fixed, Apart;
    std::optional<size_t> Scratch;
    bool IsReplayed = false;
  };
  std::map<uint32_t, Sets> ByArray;
  for (size_t A = 0; A < Touched.size(); ++A) {
    const spwave_access &Access = C.accesses()[A];
    const RangeList &Ranges = Touched[A];
    if (Access.role == SPWAVE_PROMOTED) {
      Arrays.push_back({Access.array, Ranges, {}, Ranges, false, {}, true});
      continue;
    }
    Sets &S = ByArray[Access.array];
    if (Access.role == SPWAVE_SCRATCH || Access.role == SPWAVE_PRIVATE) {
      S.Scratch = A;
      if (!Ranges.empty())
        S.Written.insert(hullOf(Ranges));
      continue;
    }
    // It may be stored to in any pattern, which the hull keeps short.
    if (Access.role == SPWAVE_REPLAYED) {
      S.IsReplayed = true;
      if (!Ranges.empty())
        S.Written.insert(hullOf(Ranges));
      continue;
    }
    bool IsData = Access.role == SPWAVE_READ || Access.role == SPWAVE_WRITE;
    (IsData                        ? S.Data
     : Access.flags & SPWAVE_APART ? S.Apart
                                   : S.Fixed)
        .insert(Ranges);
    if (Access.role == SPWAVE_WRITE)
      S.Written.insert(Ranges);
  }
  for (auto &[Id, S] : ByArray) {
    bool WritesFixed = intersects(S.Written.list(), S.Fixed.list(), 0);
    bool Exclusive = S.Scratch || S.IsReplayed;
    if (Exclusive)
      S.Fixed.insert(S.Written.list());
    S.Fixed.insert(S.Apart.list());
    Arrays.push_back({Id, S.Written.take(), S.Data.take(), S.Fixed.take(),
                      WritesFixed, S.Scratch, Exclusive});
  }
}

void Footprint::noteAudit(std::map<uint32_t, FirstUses> ByArray) {
  for (Array &A : Arrays)
    if (A.Scratch && ByArray.contains(A.Id))
      A.Audited = std::move(ByArray[A.Id]);
}

static bool mayCoincide(const Call &C, uint32_t Written, uint32_t Read) {
  return std::ranges::any_of(std::span(C.Info.in_place, C.Info.num_in_place),
                             [&](spwave_array_pair Pair) {
                               return Pair.written == Written &&
                                      Pair.read == Read;
                             });
}

std::optional<Layout> Footprint::layout(const Call &C) const {
  Layout Result;
  for (const Array &Target : Arrays) {
    if (Target.WritesFixed)
      return std::nullopt;
    if (Target.Written.empty())
      continue;
    for (const Array &Other : Arrays) {
      if (&Other == &Target)
        continue;
      auto Distance =
          static_cast<int64_t>(C.base(Other.Id) - C.base(Target.Id));
      if (intersects(Target.Written, Other.Fixed, Distance))
        return std::nullopt;
      if (!intersects(Target.Written, Other.Data, Distance))
        continue;
      if (Target.Exclusive)
        return std::nullopt;
      if (Distance != 0 || !mayCoincide(C, Target.Id, Other.Id))
        Result.push_back({Target.Id, Other.Id, Distance});
    }
  }
  return Result;
}

RangeList Footprint::addresses(const Call &C, int64_t Gap) const {
  RangeSet All(Gap);
  for (const Array &A : Arrays)
    for (auto Base = static_cast<int64_t>(C.base(A.Id));
         const RangeList *List : {&A.Data, &A.Fixed})
      for (Range R : *List)
        All.insert(Range{Base + R.Low, Base + R.High});
  return All.list();
}

bool Footprint::touches(const Call &C, const void *Address,
                        size_t Bytes) const {
  RangeList Query = {{0, static_cast<int64_t>(Bytes)}};
  return std::ranges::any_of(Arrays, [&](const Array &A) {
    auto Offset = static_cast<int64_t>(reinterpret_cast<uintptr_t>(Address) -
                                       C.base(A.Id));
    return intersects(A.Data, Query, Offset) ||
           intersects(A.Fixed, Query, Offset);
  });
}

bool Footprint::writesAny(const Call &C, const ArrayRanges &Data) const {
  for (const Array &Target : Arrays)
    for (const auto &[Id, Ranges] : Data)
      if (intersects(Target.Written, Ranges,
                     static_cast<int64_t>(C.base(Id) - C.base(Target.Id))))
        return true;
  return false;
}

size_t Footprint::bytes() const {
  size_t Ranges = 0;
  for (const Array &A : Arrays)
    Ranges +=
        A.Written.size() + A.Data.size() + A.Fixed.size() +
        (A.Audited ? A.Audited->Reset.size() + A.Audited->Other.size() : 0);
  return Ranges * sizeof(Range);
}
