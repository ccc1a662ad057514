//===- HistogramsTest.cpp - Windows on histograms -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/privatization/Histograms.h"
#include <gtest/gtest.h>

using namespace spwave::rt;

/// The stand-in for \p Bin, as an executor finds it. Null if there is none.
static int32_t *reach(Histograms::Window &Window, const int32_t &Bin) {
  auto Address = reinterpret_cast<uintptr_t>(&Bin);
  if (Address - Window.original >= Window.bytes && !Window.widen(Address))
    return nullptr;
  return reinterpret_cast<int32_t *>(static_cast<std::byte *>(Window.copy) +
                                     (Address - Window.original));
}

TEST(Histograms, KeepTheirCountsAsTheyGrowBothWays) {
  BinType Type = {sizeof(int32_t), SPWAVE_ADD};
  std::vector<int32_t> Counts(100'000, 7), Expected = Counts;
  Histograms Copies(Type, 1, 3, 1 << 24, {});
  for (int Step = 0; Step < 50'000; Step += 3)
    for (int Bin : {50'000 + Step, 50'000 - Step, 50'000}) {
      ++*reach(Copies.window(Step % 2, 0), Counts[Bin]);
      ++Expected[Bin];
    }
  EXPECT_EQ(Counts[50'000], 7);
  Copies.merge();
  EXPECT_EQ(Counts, Expected);
}

TEST(Histograms, StartFromTheIdentity) {
  BinType Type = {sizeof(int32_t), SPWAVE_SIGNED_MAX};
  std::vector<int32_t> Highest = {-9, -9, -9};
  Histograms Copies(Type, 1, 2, 1 << 20, {});
  for (auto [Copy, Value] : {std::pair(0, -4), std::pair(1, -20)}) {
    int32_t &Own = *reach(Copies.window(Copy, 0), Highest[Copy]);
    Own = std::max(Own, Value);
  }
  Copies.merge();
  EXPECT_EQ(Highest, (std::vector{-4, -9, -9}));
}

TEST(Histograms, NeverCoverAnotherArray) {
  BinType Type = {sizeof(int32_t), SPWAVE_ADD};
  std::vector<int32_t> Memory(30);
  Histograms Copies(Type, 1, 1, 1 << 20,
                    {{reinterpret_cast<int64_t>(&Memory[10]),
                      reinterpret_cast<int64_t>(&Memory[20])}});
  Histograms::Window &Window = Copies.window(0, 0);
  EXPECT_NE(reach(Window, Memory[0]), nullptr);
  EXPECT_NE(reach(Window, Memory[9]), nullptr);
  EXPECT_EQ(reach(Window, Memory[10]), nullptr);
  EXPECT_EQ(reach(Window, Memory[25]), nullptr);
}

TEST(Histograms, ShareOneBudgetHoweverManyCopiesThereAre) {
  BinType Type = {sizeof(int32_t), SPWAVE_ADD};
  constexpr size_t Budget = 1 << 20;
  std::vector<int32_t> Counts(100'000);
  for (unsigned Count : {2U, 64U}) {
    Histograms Copies(Type, 1, Count, Budget, {});
    size_t Bytes = 0, Refusals = 0;
    for (unsigned Copy = 0; Copy < Count; ++Copy) {
      for (size_t Bin = 0; Bin < Counts.size(); Bin += 100)
        Refusals += !reach(Copies.window(Copy, 0), Counts[Bin]);
      Bytes += Copies.window(Copy, 0).bytes;
    }
    EXPECT_LE(Bytes, Budget);
    EXPECT_EQ(Refusals != 0, Count == 64);
  }
}
