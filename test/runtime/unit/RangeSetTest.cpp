//===- RangeSetTest.cpp - Ranges against sets of bytes --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/support/RangeSet.h"
#include <algorithm>
#include <gtest/gtest.h>
#include <random>
#include <set>

using namespace spwave::rt;

using Bytes = std::set<int64_t>;

static Range randomRange(std::mt19937 &Random) {
  int64_t Low = static_cast<int64_t>(Random() % 120) - 60;
  return {Low, Low + 1 + static_cast<int64_t>(Random() % 9)};
}

static Bytes bytesOf(const RangeList &List, int64_t Shift = 0) {
  Bytes Result;
  for (Range R : List)
    for (int64_t Byte = R.Low; Byte < R.High; ++Byte)
      Result.insert(Byte + Shift);
  return Result;
}

/// The ranges that cover \p Set and every hole in it of at most \p Gap bytes.
static RangeList rangesOf(const Bytes &Set, int64_t Gap = 0) {
  RangeList Result;
  for (int64_t Byte : Set) {
    if (Result.empty() || Byte - Result.back().High > Gap)
      Result.push_back({Byte, Byte});
    Result.back().High = Byte + 1;
  }
  return Result;
}

static RangeList randomList(std::mt19937 &Random) {
  RangeList List(Random() % 8);
  std::ranges::generate(List, [&] { return randomRange(Random); });
  return rangesOf(bytesOf(List));
}

TEST(RangeSet, JoinsRangesAtMostTheGapApart) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 300; ++Round) {
    int64_t Gap = Round % 5;
    RangeSet Set(Gap);
    RangeList Inserted;
    for (int Step = 0; Step < 16; ++Step) {
      Range New = Inserted.emplace_back(randomRange(Random));
      Range Home = Set.insert(New);
      RangeList Expected = rangesOf(bytesOf(Inserted), Gap);
      // A copy is listed, so that the set itself keeps unsorted ranges.
      ASSERT_EQ(RangeSet(Set).list(), Expected) << "round " << Round;
      ASSERT_EQ(subtract({Home}, Expected), RangeList());
      ASSERT_TRUE(Home.Low <= New.Low && New.High <= Home.High);
    }
  }
}

TEST(RangeSet, ContainsWhatItCovers) {
  std::mt19937 Random(2);
  for (int Round = 0; Round < 3000; ++Round) {
    RangeList List = randomList(Random);
    RangeSet Set;
    Set.insert(List);
    Range Query = randomRange(Random);
    ASSERT_EQ(Set.find(Query).has_value(),
              std::ranges::includes(bytesOf(List), bytesOf({Query})))
        << "round " << Round;
  }
}

TEST(RangeList, IntersectsIfAByteIsShared) {
  std::mt19937 Random(3);
  for (int Round = 0; Round < 3000; ++Round) {
    RangeList A = randomList(Random), B = randomList(Random);
    int64_t Shift = Round % 41 - 20;
    Bytes InA = bytesOf(A);
    bool Shared = std::ranges::any_of(
        bytesOf(B, Shift), [&](int64_t Byte) { return InA.contains(Byte); });
    ASSERT_EQ(intersects(A, B, Shift), Shared) << "round " << Round;
  }
}

TEST(RangeList, SubtractsBytes) {
  std::mt19937 Random(4);
  for (int Round = 0; Round < 3000; ++Round) {
    RangeList A = randomList(Random), B = randomList(Random);
    Bytes Rest = bytesOf(A);
    for (int64_t Byte : bytesOf(B))
      Rest.erase(Byte);
    ASSERT_EQ(subtract(A, B), rangesOf(Rest)) << "round " << Round;
  }
}
