//===- DependencesTest.cpp - Tests of the advisor's replay ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/measuring/Dependences.h"
#include <functional>
#include <gtest/gtest.h>
#include <vector>

using namespace spwave::rt;

namespace {
/// Each event's number is its kind, and so is its place. All are of variable 0.
struct Recorder {
  void operator()(spwave_event_kind Kind, uintptr_t Element,
                  uint32_t Bytes = 8) {
    Trace.push_back({static_cast<uint32_t>(Kind), Bytes, 4096 + 8 * Element});
  }

  std::vector<TraceRecord> Trace;
};
} // namespace

static constexpr unsigned Trips = 100;

static Dependences
replay(const std::function<void(Recorder &, unsigned)> &Body) {
  std::vector<spwave_event> Events;
  for (uint32_t Kind = 0; Kind <= SPWAVE_IS_CALLED; ++Kind)
    Events.push_back({Kind, 0, Kind});
  Recorder Note;
  for (unsigned I = 0; I < Trips; ++I) {
    Note.Trace.push_back({TraceRecord::Iteration, 0, 0});
    Body(Note, I);
  }
  return findDependences(Note.Trace, Events);
}

static Finding::Kind
kindIn(const std::function<void(Recorder &, unsigned)> &Body) {
  return replay(Body).ByName.at(0).What;
}

TEST(Dependences, FindsTheDistanceAndTheChainsOfARecurrence) {
  Dependences Found = replay([](Recorder &Note, unsigned I) {
    Note(SPWAVE_LOADS, I);
    Note(SPWAVE_STORES, I + 4);
  });
  Finding X = Found.ByName.at(0);
  EXPECT_EQ(X.What, Finding::Flow);
  EXPECT_EQ(X.From, SPWAVE_STORES);
  EXPECT_EQ(X.To, SPWAVE_LOADS);
  EXPECT_EQ(X.Distance, 4U);
  EXPECT_FALSE(X.IsScalar);
  EXPECT_EQ(Found.Iterations, Trips);
  EXPECT_EQ(Found.Parallelism, 4);
}

TEST(Dependences, SeesAReadBeforeAnotherIterationsUpdate) {
  EXPECT_EQ(kindIn([](Recorder &Note, unsigned I) {
              Note(SPWAVE_LOADS, I + 1);
              Note(SPWAVE_LOADS, I);
              Note(SPWAVE_STORES, I);
            }),
            Finding::Anti);
}

TEST(Dependences, KeepsNeighbouringBytesApart) {
  Dependences Found = replay([](Recorder &Note, unsigned I) {
    Note.Trace.push_back({SPWAVE_STORES, 1, 4096 + I});
  });
  EXPECT_EQ(Found.ByName.at(0).What, Finding::Independent);
  EXPECT_EQ(Found.Parallelism, Trips);
}

TEST(Dependences, TellsAWorkArrayFromOneThatIsOnlyOverwritten) {
  Dependences Found = replay([](Recorder &Note, unsigned I) {
    Note(SPWAVE_STORES_CONSTANT, 0, 80);
    Note(SPWAVE_ACCUMULATES_FLOATS, I % 10);
    Note(SPWAVE_LOADS, 3);
  });
  EXPECT_EQ(Found.ByName.at(0).What, Finding::Private);
  EXPECT_EQ(Found.Parallelism, Trips);
  EXPECT_EQ(
      kindIn([](Recorder &Note, unsigned I) { Note(SPWAVE_STORES, I % 7); }),
      Finding::Output);
}

TEST(Dependences, TellsAResetMarkerFromOneThatStaysSet) {
  EXPECT_EQ(kindIn([](Recorder &Note, unsigned I) {
              Note(SPWAVE_LOADS, I % 5);
              Note(SPWAVE_STORES, I % 5);
              Note(SPWAVE_STORES_CONSTANT, I % 5);
            }),
            Finding::Reset);
  EXPECT_EQ(kindIn([](Recorder &Note, unsigned I) {
              Note(SPWAVE_LOADS, I % 5);
              Note(SPWAVE_STORES_CONSTANT, I % 5);
            }),
            Finding::Flow);
}

TEST(Dependences, ASumIsNoReductionIfItIsReadOnTheWay) {
  EXPECT_EQ(
      kindIn([](Recorder &Note, unsigned) { Note(SPWAVE_ACCUMULATES, 0); }),
      Finding::Reduction);
  EXPECT_EQ(kindIn([](Recorder &Note, unsigned) {
              Note(SPWAVE_ACCUMULATES, 0);
              Note(SPWAVE_LOADS, 0);
            }),
            Finding::Flow);
}

TEST(Dependences, AFloatingPointScatterKeepsItsOrder) {
  auto Scatter = [](spwave_event_kind Kind) {
    return replay([=](Recorder &Note, unsigned I) {
             Note(Kind, I);
             Note(Kind, I + 1);
           })
        .Parallelism;
  };
  EXPECT_EQ(Scatter(SPWAVE_ACCUMULATES), Trips);
  EXPECT_EQ(Scatter(SPWAVE_ACCUMULATES_FLOATS), 1);
}

TEST(Dependences, ForgetsMemoryThatIsAllocatedAnew) {
  EXPECT_TRUE(replay([](Recorder &Note, unsigned) {
                Note(SPWAVE_ALLOCATES, 0);
                Note(SPWAVE_STORES, 0);
              }).ByName.empty());
}

TEST(Dependences, NamesOnlyTheCallsThatItCannotFollow) {
  EXPECT_TRUE(replay([](Recorder &Note, unsigned) {
                Note(SPWAVE_CALLS, 7, 0);
                Note(SPWAVE_IS_CALLED, 7, 0);
              }).ByName.empty());
  EXPECT_EQ(kindIn([](Recorder &Note, unsigned) {
              Note(SPWAVE_CALLS, 7, 0);
              Note(SPWAVE_IS_CALLED, 8, 0);
            }),
            Finding::Call);
}
