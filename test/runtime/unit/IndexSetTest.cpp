//===- IndexSetTest.cpp - IndexSet against std::set -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/IndexSet.h"
#include <gtest/gtest.h>
#include <random>
#include <set>

using namespace spwave::rt;

/// On both sides of each size at which the tree gains a word or a level.
static constexpr uint32_t Bounds[] = {0,    1,    63,   64,     65,    4031,
                                      4032, 4095, 4096, 262143, 262144};

TEST(IndexSet, HoldsItsBound) {
  for (uint32_t Bound : Bounds) {
    IndexSet Set(Bound);
    EXPECT_EQ(Set.lowestFrom(0), IndexSet::None);
    Set.insert(Bound);
    EXPECT_EQ(Set.lowestFrom(0), Bound);
    Set.erase(Bound);
    EXPECT_EQ(Set.lowestFrom(Bound), IndexSet::None);
  }
}

TEST(IndexSet, AgreesWithAnOrderedSet) {
  std::mt19937 Random(1);
  for (uint32_t Bound : Bounds) {
    IndexSet Set(Bound);
    std::set<uint32_t> Oracle;
    for (int Step = 0; Step < 4000; ++Step) {
      uint32_t Index = Random() % (Bound + 1);
      auto Next = Oracle.lower_bound(Index);
      ASSERT_EQ(Set.contains(Index), Oracle.contains(Index));
      ASSERT_EQ(Set.lowestFrom(Index),
                Next == Oracle.end() ? IndexSet::None : *Next);
      // The set fills and drains by turns.
      if (Random() % 4 < (Step / 500 % 2 ? 1U : 3U)) {
        Set.insert(Index);
        Oracle.insert(Index);
        continue;
      }
      if (Next != Oracle.end() && Random() % 8 != 0)
        Index = *Next;
      Set.erase(Index);
      Oracle.erase(Index);
    }
  }
}
