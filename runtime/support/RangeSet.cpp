//===- RangeSet.cpp - Sets of byte ranges ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/support/RangeSet.h"
#include <algorithm>
#include <span>

using namespace spwave::rt;

/// The first range of \p List that ends after \p Offset.
static RangeList::const_iterator firstEndingAfter(const RangeList &List,
                                                  int64_t Offset) {
  return std::ranges::upper_bound(List, Offset, {}, &Range::High);
}

bool spwave::rt::intersects(const RangeList &A, const RangeList &B,
                            int64_t Shift) {
  if (A.size() < B.size())
    return intersects(B, A, -Shift);
  return std::ranges::any_of(B, [&](Range R) {
    auto Next = firstEndingAfter(A, R.Low + Shift);
    return Next != A.end() && Next->Low < R.High + Shift;
  });
}

RangeList spwave::rt::subtract(const RangeList &A, const RangeList &B) {
  RangeList Result;
  Result.reserve(A.size());
  auto First = B.begin();
  for (Range Rest : A) {
    // Two lists that have a range for each row advance together.
    auto IsPassed = [&] { return First != B.end() && First->High <= Rest.Low; };
    First += IsPassed();
    if (IsPassed())
      First =
          std::ranges::upper_bound(First, B.end(), Rest.Low, {}, &Range::High);
    for (auto Hole = First; Hole != B.end() && Hole->Low < Rest.High; ++Hole) {
      if (Rest.Low < Hole->Low)
        Result.push_back({Rest.Low, Hole->Low});
      Rest.Low = Hole->High;
    }
    if (Rest.Low < Rest.High)
      Result.push_back(Rest);
  }
  return Result;
}

/// Extends \p Into over \p Other, if they are near enough.
bool RangeSet::absorb(Range &Into, Range Other) const {
  if (Other.Low > Into.High + Gap || Into.Low > Other.High + Gap)
    return false;
  Into = {std::min(Into.Low, Other.Low), std::max(Into.High, Other.High)};
  return true;
}

void RangeSet::settle() {
  if (Pending.empty())
    return;
  if (Pending.back().Low < Pending.front().Low)
    std::ranges::reverse(Pending);
  if (!std::ranges::is_sorted(Pending, {}, &Range::Low))
    std::ranges::sort(Pending, {}, &Range::Low);
  ptrdiff_t Old = std::ssize(Sorted);
  if (!Old)
    Sorted.swap(Pending);
  Sorted.insert(Sorted.end(), Pending.begin(), Pending.end());
  // Rows mostly come in order, and then those before stay as they are.
  auto Last = Sorted.begin() + std::max<ptrdiff_t>(Old - 1, 0);
  if (Old && Last[1].Low < Last->Low) {
    RangeList All(Sorted.size());
    std::ranges::merge(std::span(Sorted).first(Old), Pending, All.begin(), {},
                       &Range::Low, &Range::Low);
    Sorted = std::move(All);
    Last = Sorted.begin();
  }
  for (auto Next = Last + 1; Next != Sorted.end(); ++Next)
    if (!absorb(*Last, *Next))
      *++Last = *Next;
  Sorted.erase(Last + 1, Sorted.end());
  Pending.clear();
}

Range RangeSet::insert(Range New) {
  if (Pending.size() > Sorted.size())
    settle();
  if (Pending.empty() || !absorb(Pending.back(), New))
    Pending.push_back(New);
  Range Known = Pending.back();
  if (!Sorted.empty() && Known.Low <= Sorted.back().High + Gap &&
      Sorted.front().Low <= Known.High + Gap)
    absorb(Known, *firstEndingAfter(Sorted, Known.Low - Gap - 1));
  return Known;
}

void RangeSet::insert(const RangeList &Ranges) {
  settle();
  Pending = Ranges;
  settle();
}

std::optional<Range> RangeSet::find(Range Query) {
  auto Home = firstEndingAfter(list(), Query.Low);
  if (Home == Sorted.end() || Query.Low < Home->Low || Home->High < Query.High)
    return std::nullopt;
  return *Home;
}
