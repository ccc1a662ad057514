//===- PipelineTest.cpp - An oracle for inner waits -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The loops here are random lists of accesses, so every conflict can be
/// listed.
///
//===----------------------------------------------------------------------===//

#include "runtime/scheduler/Pipeline.h"
#include "runtime/inspector/TracedInspector.h"
#include <gtest/gtest.h>
#include <random>

using namespace spwave::rt;

namespace {
struct Touch {
  uint32_t Iteration, Step, Access;
  int Low, High;

  bool writes() const { return Access % 2; }
  bool isInStep() const { return Access < 2; }
};

/// A read and a write of one array that stay in their steps, and the same of
/// another that do not.
constexpr std::array<spwave_access, 4> Accesses = {
    {{SPWAVE_READ, 0, 8, SPWAVE_IN_STEP, 0, 0, 0, 0, 0},
     {SPWAVE_WRITE, 0, 8, SPWAVE_IN_STEP, 0, 0, 0, 0, 0},
     {SPWAVE_READ, 1, 8, 0, 0, 0, 0, 0, 0},
     {SPWAVE_WRITE, 1, 8, 0, 0, 0, 0, 0, 0}}};
constexpr int Rows = 12, Width = 64;
constexpr uint32_t Trips = 30;

/// Most steps read a row and its pivot, and append to the row. With \p IsWild,
/// some go anywhere.
std::vector<Touch> drawLoop(unsigned Seed, bool IsWild) {
  std::mt19937 Random(Seed);
  auto Below = [&](int Bound) { return static_cast<int>(Random() % Bound); };
  std::array<int, Rows> Lengths = {};
  std::vector<Touch> Touches;
  for (uint32_t I = 0; I < Trips; ++I)
    for (uint32_t Step = 1, Steps = Below(6); Step <= Steps; ++Step) {
      int Row = Below(Rows), Start = Row * Width;
      Touches.push_back({I, Step, 0, Start, Start + Lengths[Row]});
      int Pivots = Rows * Width + Width / 2;
      if (Below(4))
        Touches.push_back({I, Step, 2, Pivots + Row, Pivots + Row + 1});
      if (int Own = Pivots + static_cast<int>(I); I < Rows && Step == Steps)
        Touches.push_back({I, Step, 3, Own, Own + 1});
      if (Below(4) && Lengths[Row] < Width)
        Touches.push_back(
            {I, Step, 1, Start + Lengths[Row], Start + ++Lengths[Row]});
      if (auto Access = static_cast<uint32_t>(Below(24));
          IsWild && Access < 4) {
        int Low = (Access < 2 ? Below(Rows) : Rows) * Width + Below(6);
        Touches.push_back({I, Step, Access, Low, Low + 1 + Below(7)});
      }
    }
  return Touches;
}

void traceLoop(const spwave_call *Args, spwave_tracer *Tracer,
               uint64_t Iteration) {
  static std::array<double, size_t{Rows + 1} * Width> Memory;
  for (const Touch &T : *static_cast<std::vector<Touch> *>(Args->env))
    if (T.Iteration == Iteration) {
      Tracer->steps = T.Step;
      Tracer->report(Tracer, T.Access,
                     reinterpret_cast<uintptr_t>(&Memory[T.Low]),
                     reinterpret_cast<uintptr_t>(&Memory[T.High]), 0);
    }
}

/// What a schedule makes sure of, from the rules in Schedule.h alone.
class Ordering {
public:
  explicit Ordering(const Schedule &Plan)
      : Plan(Plan), Tail(Plan.Tail), PositionOf(Plan.Size),
        Before(Tail.Parts.size()) {
    for (uint32_t Position = 0; Position < Plan.Size; ++Position)
      PositionOf[Plan.Order[Position]] = Position;
    for (uint32_t Index = 0; Index < Tail.size(); ++Index)
      for (uint32_t Part = Tail.FirstPart[Index];
           Part < Tail.FirstPart[Index + 1]; ++Part)
        addPart(Index, Part);
  }

  bool orders(const Touch &First, const Touch &Second) const {
    uint32_t From = PositionOf[First.Iteration],
             To = PositionOf[Second.Iteration];
    if (To < Tail.Begin)
      return From < To && taskAt(From) == taskAt(To);
    if (From < Tail.Begin)
      return true;
    uint32_t Step = First.isInStep() ? First.Step : UINT32_MAX;
    return Before[partOf(To, Second.Step)][partOf(From, Step)];
  }

private:
  void addPart(uint32_t Index, uint32_t Part) {
    std::vector<bool> &Own = Before[Part];
    Own.resize(Tail.Parts.size());
    auto Follow = [&](uint32_t Value) {
      // The end of an iteration is signalled after those of all before it.
      bool IsEnd = std::ranges::binary_search(Tail.FirstPart, Value);
      for (uint32_t Other = 0; Other < Value; ++Other)
        Own[Other] = Own[Other] || IsEnd || Other + 1 == Value ||
                     Before[Value - 1][Other];
    };
    if (Part > Tail.FirstPart[Index]) {
      Own = Before[Part - 1];
      Own[Part - 1] = true;
    } else if (Index >= Plan.threads()) {
      Follow(Tail.FirstPart[Index + 1 - Plan.threads()]);
    }
    for (uint32_t Wait = Tail.Parts[Part].WaitBegin;
         Wait < Tail.Parts[Part].WaitEnd; ++Wait) {
      auto [Counter, Value] = Plan.Waits[Wait];
      auto Signaller = std::ranges::lower_bound(Tail.FirstPart, Value) -
                       Tail.FirstPart.begin() - 1;
      ASSERT_LT(Signaller, Index);
      ASSERT_EQ(Signaller % Plan.threads(), Counter);
      Follow(Value);
    }
  }

  const Schedule::Task *taskAt(uint32_t Position) const {
    for (const std::vector<Schedule::Task> &Tasks : Plan.TasksByThread)
      for (const Schedule::Task &T : Tasks)
        if (T.Begin <= Position && Position < T.End)
          return &T;
    ADD_FAILURE() << "no task has position " << Position;
    return nullptr;
  }

  uint32_t partOf(uint32_t Position, uint64_t Step) const {
    uint32_t Part = Tail.FirstPart[Position - Tail.Begin];
    for (uint64_t Next = 0;
         Tail.Parts[Part].Steps && (Next += Tail.Parts[Part].Steps) <= Step;)
      ++Part;
    return Part;
  }

  const Schedule &Plan;
  const Schedule::Pipeline &Tail;
  std::vector<uint32_t> PositionOf;
  std::vector<std::vector<bool>>
      Before; ///< For each part, which have ended as it begins.
};

size_t countUnordered(const std::vector<Touch> &Touches, const Schedule &Plan) {
  Ordering Known(Plan);
  size_t Count = 0;
  for (const Touch &First : Touches)
    for (const Touch &Second : Touches)
      Count +=
          First.Iteration < Second.Iteration && Second.Iteration + 1 < Trips &&
          (First.writes() || Second.writes()) &&
          std::max(First.Low, Second.Low) < std::min(First.High, Second.High) &&
          !Known.orders(First, Second);
  return Count;
}

PartGraph traceParts(std::vector<Touch> &Touches, uint64_t PartWork,
                     Graph &Whole) {
  spwave_loop_info Info = {};
  Info.flags = SPWAVE_HAS_STEPS;
  Info.accesses = Accesses.data();
  Info.num_accesses = Accesses.size();
  Info.trace = traceLoop;
  spwave_call Args = {};
  Args.env = &Touches;
  Args.trips = Trips;
  Call C = {Info, Args};
  std::vector<spwave_tally> Tallies(Trips, {0, 1000});
  Whole.setBlock(0, nullptr, Tallies.data());
  TraceMethod Method = {std::vector<uint8_t>(Accesses.size(), TraceAddresses),
                        PartWork};
  Trace Passes(C, Method, {});
  Passes.forward();
  Passes.reverse();
  return std::move(Passes).addTo(Whole).value_or(PartGraph());
}

TEST(Pipeline, OrdersEveryConflict) {
  size_t Overlapped = 0;
  for (unsigned Seed = 0; Seed < 600; ++Seed) {
    SCOPED_TRACE(Seed);
    std::vector<Touch> Touches = drawLoop(Seed, /*IsWild=*/Seed % 2);
    Graph Whole(Trips);
    PartGraph Parts = traceParts(Touches, uint64_t{Seed % 3} * 20, Whole);
    unsigned Threads = 2 + Seed % 5;
    ASSERT_EQ(countUnordered(Touches, scheduleFinestPipeline(Parts, Threads)),
              0U);
    Schedule Plan =
        schedulePipeline(Whole, Parts, Threads, /*Latency=*/10).Plan;
    ASSERT_EQ(countUnordered(Touches, Plan), 0U);
    Overlapped += Plan.Tail.Begin && Plan.Tail.size();
  }
  EXPECT_GT(Overlapped, 100U);
}

TEST(Pipeline, TheOracleNoticesMissingWaits) {
  std::vector<Touch> Touches = drawLoop(1, /*IsWild=*/false);
  Graph Whole(Trips);
  Schedule Plan = scheduleFinestPipeline(traceParts(Touches, 0, Whole), 3);
  for (Schedule::Pipeline::Part &Part : Plan.Tail.Parts)
    Part.WaitEnd = Part.WaitBegin;
  EXPECT_GT(countUnordered(Touches, Plan), 0U);
}
} // namespace
