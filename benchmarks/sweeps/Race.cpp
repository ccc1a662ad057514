//===- Race.cpp - A contender's steps against the serial loops' -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/Race.h"
#include "benchmarks/sweeps/Timing.h"

#include <cmath>
#include <cstring>

using namespace spwave::bench;

// These are in seconds.
static constexpr double TurnTime = 0.002, RaceTime = 0.2;
static constexpr double MinTuningTime = 0.3, MaxTuningTime = 2.5;

static constexpr int MinRounds = 7, MinTuningSteps = 20, TuningSteps = 400;

namespace {
/// Both sides of a race use the same vectors, since where those lie affects
/// speed. What they hold does not.
struct Vectors {
  explicit Vectors(int Rows)
      : B(randomVector(Rows, 1)), X(randomVector(Rows, 2)) {}
  void step(Contender &C) { C.step(B.data(), X.data()); }

  Vector B, X;
};
} // namespace

/// Returns the median time of a step. The first is left out, since it finds the
/// caches as the other side left them.
static double takeTurn(Contender &C, Vectors &V) {
  V.step(C);
  std::vector<double> Times;
  for (Stopwatch Watch; Times.empty() || Watch.seconds() < TurnTime;)
    Times.push_back(secondsOf([&] { V.step(C); }));
  return median(std::move(Times));
}

static void letTune(Contender &C, Vectors &V, double Effort) {
  Stopwatch Watch;
  for (int Steps = 0;
       Steps < MinTuningSteps ||
       Watch.seconds() <
           Effort * (Steps < TuningSteps ? MaxTuningTime : MinTuningTime);
       ++Steps)
    V.step(C);
}

static Vector resultOfTwoSteps(Contender &C, int Rows) {
  Vectors V(Rows);
  V.B = C.toOwnOrder(V.B);
  V.X = C.toOwnOrder(V.X);
  V.step(C);
  V.step(C);
  return C.toOriginalOrder(V.X);
}

static bool agrees(Contender &C, Contender &Oracle, int Rows) {
  double Tolerance = C.isExact() ? 0 : 1e-9;
  return std::ranges::equal(
      resultOfTwoSteps(C, Rows), resultOfTwoSteps(Oracle, Rows),
      [&](double Seen, double Expected) {
        return std::abs(Seen - Expected) <= Tolerance * std::abs(Expected);
      });
}

RaceResult spwave::bench::race(const Problem &P, Factory Make, Factory Oracle,
                               double Effort, bool Adapts) {
  std::unique_ptr<Contender> Plain = makeSerial(P), Rival;
  double SetUp = secondsOf([&] { Rival = Make(P); });
  Vectors V(P.rows());
  if (Adapts)
    letTune(*Rival, V, Effort);

  std::vector<double> SerialTimes, Ratios;
  for (Stopwatch Watch; std::ssize(Ratios) < std::ceil(MinRounds * Effort) ||
                        Watch.seconds() < RaceTime * Effort;) {
    SerialTimes.push_back(takeTurn(*Plain, V));
    Ratios.push_back(SerialTimes.back() / takeTurn(*Rival, V));
  }
  return {SetUp, median(SerialTimes), median(Ratios), Rival->extraBytes(),
          agrees(*Rival, *Oracle(P), P.rows())};
}

WholeResult spwave::bench::timeWholeRuns(const Problem &P, int Steps) {
  Vectors V(P.rows());
  const Vector Start = V.X;
  auto Time = [&](Contender &C) {
    V.X = Start;
    return secondsOf([&] {
      for (int Step = 0; Step < Steps; ++Step)
        V.step(C);
    });
  };
  // The serial loops go first, so that no idle thread spins beside them.
  double SerialSeconds = Time(*makeSerial(P));
  const Vector Expected = V.X;
  double Seconds = Time(*makeSpWave(P));
  return {SerialSeconds, Seconds,
          std::memcmp(V.X.data(), Expected.data(),
                      Expected.size() * sizeof(double)) == 0};
}
