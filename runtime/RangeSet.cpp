//===- RangeSet.cpp - Sets of byte ranges ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/RangeSet.h"
#include <algorithm>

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
  for (Range Rest : A) {
    for (auto Hole = firstEndingAfter(B, Rest.Low);
         Hole != B.end() && Hole->Low < Rest.High; ++Hole) {
      if (Rest.Low < Hole->Low)
        Result.push_back({Rest.Low, Hole->Low});
      Rest.Low = Hole->High;
    }
    if (Rest.Low < Rest.High)
      Result.push_back(Rest);
  }
  return Result;
}

Range RangeSet::insert(Range New) {
  auto Next = HighByLow.upper_bound(New.Low);
  auto Home = Next == HighByLow.begin() ? HighByLow.end() : std::prev(Next);
  if (Home == HighByLow.end() || Home->second + Gap < New.Low)
    Home = HighByLow.emplace_hint(Next, New.Low, New.High);
  int64_t &High = Home->second;
  High = std::max(High, New.High);
  for (; Next != HighByLow.end() && Next->first <= High + Gap;
       Next = HighByLow.erase(Next))
    High = std::max(High, Next->second);
  return {Home->first, High};
}

void RangeSet::insert(const RangeList &Ranges) {
  for (Range R : Ranges)
    insert(R);
}

bool RangeSet::contains(Range Query) const {
  auto Next = HighByLow.upper_bound(Query.Low);
  return Next != HighByLow.begin() && Query.High <= std::prev(Next)->second;
}

RangeList RangeSet::list() const {
  RangeList Result;
  Result.reserve(size());
  for (auto [Low, High] : HighByLow)
    Result.push_back({Low, High});
  return Result;
}
