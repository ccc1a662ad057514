//===- FingerprintTest.cpp - Which edits a fingerprint sees ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Pattern.h"
#include "test/runtime/callers/GaussSeidel.h"
#include "test/runtime/callers/GuardedArray.h"
#include "test/runtime/callers/Scatter.h"
#include "test/runtime/callers/SegmentUpdate.h"
#include <gtest/gtest.h>
#include <numeric>

using namespace spwave::rt;
using namespace spwave::test;

namespace {
struct Entry {
  int Column;
  float Value, Weight;
};

/// Reads the columns of rows of entries. The rows either lie in one array or
/// are known only by their addresses.
class EntryReader : public HandLoop {
public:
  EntryReader(uint32_t Array, std::vector<std::span<Entry>> TheRows)
      : HandLoop("entryReader", {access<int>(SPWAVE_INDEX, Array)}),
        Rows(std::move(TheRows)) {
    Accesses[0].stride = sizeof(Entry);
    Trips = Rows.size();
  }

private:
  std::vector<const void *> bases() const override { return {Rows[0].data()}; }
  bool body(uint64_t) override { return true; }
  void slice(Inspector &In, uint64_t I) const override {
    for (const Entry &E : Rows[I])
      In.load(0, &E.Column);
  }

  std::vector<std::span<Entry>> Rows;
};
} // namespace

static Pattern patternOf(HandLoop &Loop) {
  spwave_call Args = Loop.arguments();
  return inspect({Loop.Info, Args}).Key;
}

static bool matches(const Pattern &Key, HandLoop &Loop) {
  spwave_call Args = Loop.arguments();
  Call C = {Loop.Info, Args};
  return Key.mayMatch(C) && Key.IndexData.matches(C);
}

static bool seesEdit(const Pattern &Key, HandLoop &Loop, int &Index) {
  Index ^= 1;
  bool Seen = !matches(Key, Loop);
  Index ^= 1;
  return Seen && matches(Key, Loop);
}

TEST(Fingerprint, SeesAnEditOfAnyIndex) {
  System S = System::random(700, 1);
  GaussSeidel Loop(GaussSeidel::Direct);
  Pattern Key = patternOf(Loop.on(S));
  for (std::vector<int> *Array : {&S.Start, &S.Index})
    for (int &Index : *Array)
      ASSERT_TRUE(seesEdit(Key, Loop, Index)) << &Index - Array->data();
}

TEST(Fingerprint, SeesEditsAtTheEdgesOfPieces) {
  System S = System::grid(200);
  GaussSeidel Loop(GaussSeidel::Direct);
  Pattern Key = patternOf(Loop.on(S));
  for (size_t K = 4096; K < S.Index.size(); K += 4096) {
    ASSERT_TRUE(seesEdit(Key, Loop, S.Index[K - 1])) << K;
    ASSERT_TRUE(seesEdit(Key, Loop, S.Index[K])) << K;
  }
  EXPECT_TRUE(seesEdit(Key, Loop, S.Index.back()));
}

TEST(Fingerprint, SeesOneFieldOfAnArrayOfStructures) {
  std::vector<Entry> Entries(30'000);
  EntryReader Loop(0, {Entries});
  Pattern Key = patternOf(Loop);
  for (Entry &E : Entries)
    E.Value = E.Weight = 1;
  EXPECT_TRUE(matches(Key, Loop));
  // Some elements from all over, and all around the end of the first piece.
  for (size_t K = 0; K < Entries.size(); K += K / 100 == 109 ? 1 : 100)
    ASSERT_TRUE(seesEdit(Key, Loop, Entries[K].Column)) << K;
  EXPECT_TRUE(seesEdit(Key, Loop, Entries.back().Column));
}

TEST(Fingerprint, SeesFieldsOfNeighbouringRowsThatAreOutOfStep) {
  struct {
    Entry First[3];
    int Between;
    Entry Second[3];
  } Heap = {};
  EntryReader Loop(SPWAVE_NO_ARRAY, {Heap.First, Heap.Second});
  Pattern Key = patternOf(Loop);
  for (std::span<Entry> Row : {std::span(Heap.First), std::span(Heap.Second)})
    for (Entry &E : Row)
      EXPECT_TRUE(seesEdit(Key, Loop, E.Column));
}

TEST(Fingerprint, SeesShortRowsAndNotWhatLiesBetween) {
  std::vector<int> Buffer(60'000);
  RangeList Rows;
  std::vector<bool> IsIndex(Buffer.size());
  for (int64_t First = 1; First + 8 < std::ssize(Buffer); First += 9) {
    int64_t Count = 1 + First % 5;
    Rows.push_back({First * 4, (First + Count) * 4});
    std::fill_n(IsIndex.begin() + First, Count, true);
  }
  spwave_access Access = access<int>(SPWAVE_INDEX, 0);
  spwave_loop_info Info = {};
  Info.accesses = &Access;
  Info.num_accesses = 1;
  auto Base = reinterpret_cast<uintptr_t>(Buffer.data());
  spwave_call Args = {};
  Args.bases = &Base;
  Call C = {Info, Args};
  Fingerprint Print(C, std::vector<RangeList>(1, Rows));
  EXPECT_LT(Print.bytes(), Rows.size() * sizeof(Range));
  for (size_t K = 0; K < Buffer.size(); K += 41) {
    Buffer[K] ^= 1 << K % 31;
    ASSERT_EQ(Print.matches(C), !IsIndex[K]) << K;
    Buffer[K] = 0;
  }
}

TEST(Fingerprint, ReadsNoColumnsOnceTheRowStartsDiffer) {
  System S = System::grid(40);
  GaussSeidel Loop(GaussSeidel::Direct);
  Pattern Key = patternOf(Loop.on(S));
  std::ranges::fill(S.Start, 0);
  Loop.Column = nullptr;
  EXPECT_FALSE(matches(Key, Loop));
}

TEST(Fingerprint, ProbesIndicesThatTheLoopMightNotReach) {
  System S = System::grid(40);
  Scatter Loop(SPWAVE_MAY_ROLL_BACK);
  Pattern Key = patternOf(Loop.on(S));
  GuardedArray<int> Short(std::span(S.Index).first(100));
  Loop.Row = Short.data();
  EXPECT_FALSE(matches(Key, Loop));
}

TEST(Fingerprint, ReadsAnAscendingArrayNoFurtherThanTheLoopDoes) {
  std::vector<int> Start(5000), Source = {0, 4998};
  std::iota(Start.begin(), Start.end(), 0);
  std::vector<double> X(5000);
  SegmentUpdate<int> Loop;
  Loop.Trips = 2;
  Loop.Start = Start.data();
  Loop.Source = Source.data();
  Loop.X = X.data();
  Pattern Key = patternOf(Loop);
  EXPECT_TRUE(seesEdit(Key, Loop, Start.back()));

  GuardedArray<int> Short(std::span(Start).first(3));
  Loop.Start = Short.data();
  Source[1] = 0;
  EXPECT_FALSE(matches(Key, Loop));
}
