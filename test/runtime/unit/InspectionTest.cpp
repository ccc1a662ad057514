//===- InspectionTest.cpp - Graphs against brute force --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Inspectors may leave out edges that others imply, so graphs are compared by
/// the pairs of iterations that they order.
///
//===----------------------------------------------------------------------===//

#include "runtime/inspector/Pattern.h"
#include "runtime/support/Limits.h"
#include "runtime/support/SerialReason.h"
#include "test/runtime/callers/GaussSeidel.h"
#include "test/runtime/callers/GuardedArray.h"
#include "test/runtime/callers/Scatter.h"
#include "test/runtime/callers/SegmentUpdate.h"
#include <bitset>
#include <gtest/gtest.h>
#include <set>

using namespace spwave::rt;
using namespace spwave::test;

/// More than one block of a Graph.
static constexpr size_t MaxRows = 1200;

/// For each iteration, those that must come before it.
using Ordering = std::vector<std::bitset<MaxRows>>;

static Ordering transitiveClosure(Ordering Before) {
  for (size_t I = 0; I < Before.size(); ++I)
    for (size_t J = 0; J < I; ++J)
      if (Before[I][J])
        Before[I] |= Before[J];
  return Before;
}

static Ordering orderingOf(const Graph &G) {
  Ordering Before(G.size());
  G.forEachStretch([&](const Stretch &S) {
    S.forEachEdge([&](int32_t Low, int32_t High) {
      for (uint32_t I = S.Begin; I < S.End; ++I)
        for (uint32_t Other = I + Low; Other <= I + High; ++Other) {
          Before.at(std::max(I, Other)).set(std::min(I, Other));
        }
    });
  });
  return transitiveClosure(Before);
}

namespace {
/// Orders every two iterations that touch one element, if either writes it.
class Oracle {
public:
  void read(int Iteration, int Element) { Users[Element].insert(Iteration); }
  void write(int Iteration, int Element) {
    read(Iteration, Element);
    Writers[Element].insert(Iteration);
  }

  Ordering ordering(int Trips) {
    Ordering Before(Trips);
    for (const auto &[Element, Iterations] : Writers)
      for (int Writer : Iterations)
        for (int User : Users[Element])
          if (User != Writer)
            Before[std::max(User, Writer)].set(std::min(User, Writer));
    return transitiveClosure(Before);
  }

private:
  std::map<int, std::set<int>> Users, Writers;
};

/// A sweep whose inspector finds that a property is false, after a wrong edge.
class RefutedSweep : public HandLoop {
public:
  RefutedSweep()
      : HandLoop("refuted",
                 {access<double>(SPWAVE_WRITE, 0, 0, SPWAVE_DIRECT)}) {
    static constexpr const char *Properties[] = {"first", "second"};
    Info.properties = Properties;
    Trips = 4;
  }

private:
  std::vector<const void *> bases() const override { return {X}; }
  bool body(uint64_t) override { return true; }
  void slice(Inspector &In, uint64_t I) const override {
    In.touch(0, X + I % 2);
    if (I == 0)
      In.edge(1);
    if (I == 3)
      In.refute(1);
  }

  double X[2] = {};
};
} // namespace

static Inspection inspectLoop(HandLoop &Loop) {
  spwave_call Args = Loop.arguments();
  return inspect({Loop.Info, Args});
}

static SerialReason refusal(HandLoop &Loop) {
  try {
    inspectLoop(Loop);
  } catch (const GiveUp &Failure) {
    return Failure.Reason;
  }
  return SerialReason::None;
}

static System randomSystem(uint64_t Seed) {
  return System::random(Seed % 4 ? 1 + Seed * 7 : MaxRows - Seed, Seed);
}

/// The oracle for a sweep in which B starts at element \p OffsetOfB of X.
static Ordering sweepOrdering(const System &S, std::optional<int> OffsetOfB) {
  Oracle Truth;
  for (int I = 0; I < S.rows(); ++I) {
    Truth.write(I, I);
    if (OffsetOfB)
      Truth.read(I, I + *OffsetOfB);
    for (int K = S.Start[I]; K < S.Start[I + 1]; ++K)
      Truth.read(I, S.Index[K]);
  }
  return Truth.ordering(S.rows());
}

TEST(Inspection, DirectAndTracedFormsOrderTheSamePairs) {
  for (uint64_t Seed = 0; Seed < 24; ++Seed) {
    System S = randomSystem(Seed);
    Inspection Direct = inspectLoop(GaussSeidel(GaussSeidel::Direct).on(S));
    Inspection Traced = inspectLoop(GaussSeidel(GaussSeidel::Traced).on(S));
    EXPECT_STREQ(Direct.Form, "direct");
    EXPECT_STREQ(Traced.Form, "traced");
    Ordering Expected = sweepOrdering(S, std::nullopt);
    EXPECT_TRUE(orderingOf(Direct.Dependences) == Expected) << "seed " << Seed;
    EXPECT_TRUE(orderingOf(Traced.Dependences) == Expected) << "seed " << Seed;
  }
}

TEST(Inspection, TracesAScatter) {
  for (uint64_t Seed = 0; Seed < 24; ++Seed) {
    System S = randomSystem(Seed);
    Oracle Truth;
    for (int J = 0; J < S.rows(); ++J) {
      Truth.read(J, J);
      for (int K = S.Start[J]; K < S.Start[J + 1]; ++K)
        Truth.write(J, S.Index[K]);
    }
    EXPECT_TRUE(orderingOf(inspectLoop(Scatter().on(S)).Dependences) ==
                Truth.ordering(S.rows()))
        << "seed " << Seed;
  }
}

TEST(Inspection, TracesArraysThatOverlapUnlessTheyCoincide) {
  System S = System::random(200, 1);
  std::vector<double> Shared(220);
  for (int Offset : {-9, -1, 0, 1, 9}) {
    GaussSeidel Loop(GaussSeidel::Direct);
    Loop.on(S).X = &Shared[10];
    Loop.B = Loop.X + Offset;
    Inspection Found = inspectLoop(Loop);
    EXPECT_STREQ(Found.Form, Offset ? "traced" : "direct");
    EXPECT_TRUE(orderingOf(Found.Dependences) == sweepOrdering(S, Offset))
        << "offset " << Offset;
  }
}

template <typename Index>
static void checkSegments(std::vector<Index> Start, bool Ascends) {
  std::vector<int> Source = {4, 0, 2, 1, 3};
  std::vector<double> X(16);
  SegmentUpdate<Index> Loop;
  Loop.Trips = Source.size();
  Loop.Start = Start.data();
  Loop.Source = Source.data();
  Loop.X = X.data();

  Oracle Truth;
  for (int I = 0; I < 5; ++I) {
    for (Index K = Start[Source[I]]; K < Start[Source[I] + 1]; ++K)
      Truth.read(I, K);
    for (Index K = Start[I]; K < Start[I + 1]; ++K)
      Truth.write(I, K);
  }
  Inspection Found = inspectLoop(Loop);
  EXPECT_STREQ(Found.Form, Ascends ? "segments" : "traced");
  EXPECT_STREQ(Found.Refuted, Ascends ? nullptr : "Start ascends");
  EXPECT_TRUE(orderingOf(Found.Dependences) == Truth.ordering(5));
}

template <typename Index> static void checkSegments() {
  checkSegments<Index>({0, 2, 5, 6, 8, 9}, true);
  checkSegments<Index>({0, 2, 2, 6, 6, 9}, true);
  checkSegments<Index>({0, 4, 1, 6, 8, 9}, false);
  checkSegments<Index>({5, 2, 6, 7, 8, 9}, false);
}

TEST(Inspection, TrustsSegmentsOnlyIfTheirBoundsAscend) {
  checkSegments<int8_t>();
  checkSegments<int16_t>();
  checkSegments<int32_t>();
  checkSegments<int64_t>();
}

TEST(Inspection, ReplacesLinksOnceAPropertyIsRefuted) {
  RefutedSweep Loop;
  Inspection Found = inspectLoop(Loop);
  EXPECT_STREQ(Found.Refuted, "second");
  EXPECT_TRUE(orderingOf(Found.Dependences) == (Ordering{0, 0, 0b01, 0b10}));
}

TEST(Inspection, RefusesALoopThatWritesItsIndices) {
  System S = System::grid(10);
  GaussSeidel Loop(GaussSeidel::Direct);
  Loop.on(S).X = reinterpret_cast<double *>(S.Index.data());
  EXPECT_EQ(refusal(Loop), SerialReason::IndexOverwritten);
}

TEST(Inspection, RefusesIndicesThatAreNotReadable) {
  System S = System::grid(40);
  GuardedArray<int> Short(std::span(S.Index).first(S.Index.size() - 1));
  GaussSeidel Loop(GaussSeidel::Direct);
  Loop.on(S).Column = Short.data();
  EXPECT_EQ(refusal(Loop), SerialReason::Unreadable);
  // Nothing is mapped this low. Adding to a null pointer would be undefined.
  Loop.Column = reinterpret_cast<int *>(alignof(int));
  EXPECT_EQ(refusal(Loop), SerialReason::Unreadable);
}

TEST(Inspection, AcceptsIndicesThatEndAtTheLastReadableByte) {
  System S = System::grid(40);
  GuardedArray<int> Start(S.Start), Column(S.Index);
  GaussSeidel Loop(GaussSeidel::Direct);
  Loop.on(S).Column = Column.data();
  Loop.Start = Start.data();
  EXPECT_EQ(refusal(Loop), SerialReason::None);
}

TEST(Inspection, RefusesTooManyIterations) {
  System S = System::grid(2);
  GaussSeidel Loop(GaussSeidel::Direct);
  Loop.on(S).Trips = MaxTrips + 1;
  EXPECT_EQ(refusal(Loop), SerialReason::OverLimit);
}
