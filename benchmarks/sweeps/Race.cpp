//===- Race.cpp - A contender's steps against the serial loops' -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "benchmarks/sweeps/Race.h"
#include "benchmarks/sweeps/Timing.h"

#include <cmath>

using namespace spwave::bench;

// These are in seconds.
static constexpr double TurnTime = 0.002, RaceTime = 0.2;
static constexpr double MinTuningTime = 0.3, MaxTuningTime = 2.5;

static constexpr int MinRounds = 7, MinTuningSteps = 20, TuningSteps = 400;

namespace {
struct Runner {
  Runner(Contender &C, int Rows) : C(C), Rows(Rows) { reset(); }

  void reset() {
    std::ranges::copy(C.toOwnOrder(randomVector(Rows, 1)), B.begin());
    std::ranges::copy(C.toOwnOrder(randomVector(Rows, 2)), X.begin());
  }
  void step() { C.step(B.data(), X.data()); }

  Contender &C;
  int Rows;
  Vector B = Vector(Rows), X = Vector(Rows);
};
} // namespace

/// Returns the mean time of a step. The first is left out, since it finds the
/// caches as the other runner left them.
static double takeTurn(Runner &R) {
  R.step();
  Stopwatch Watch;
  for (int Steps = 1;; ++Steps) {
    R.step();
    if (double Time = Watch.seconds(); Time >= TurnTime)
      return Time / Steps;
  }
}

static void letTune(Runner &R, double Effort) {
  Stopwatch Watch;
  for (int Steps = 0;
       Steps < MinTuningSteps ||
       Watch.seconds() <
           Effort * (Steps < TuningSteps ? MaxTuningTime : MinTuningTime);
       ++Steps)
    R.step();
}

static Vector resultOfTwoSteps(Runner &R) {
  R.reset();
  R.step();
  R.step();
  return R.C.toOriginalOrder(R.X);
}

static bool agrees(Runner &R, Runner Oracle) {
  double Tolerance = R.C.isExact() ? 0 : 1e-9;
  return std::ranges::equal(resultOfTwoSteps(R), resultOfTwoSteps(Oracle),
                            [&](double Seen, double Expected) {
                              return std::abs(Seen - Expected) <=
                                     Tolerance * std::abs(Expected);
                            });
}

RaceResult spwave::bench::race(const Problem &P, Factory Make, Factory Oracle,
                               double Effort, bool Adapts) {
  std::unique_ptr<Contender> Plain = makeSerial(P), Rival;
  double SetUp = secondsOf([&] { Rival = Make(P); });
  Runner Serial(*Plain, P.rows()), Other(*Rival, P.rows());
  if (Adapts)
    letTune(Other, Effort);

  std::vector<double> SerialTimes, Ratios;
  for (Stopwatch Watch; std::ssize(Ratios) < std::ceil(MinRounds * Effort) ||
                        Watch.seconds() < RaceTime * Effort;) {
    SerialTimes.push_back(takeTurn(Serial));
    Ratios.push_back(SerialTimes.back() / takeTurn(Other));
  }
  return {SetUp, median(SerialTimes), median(Ratios), Rival->extraBytes(),
          agrees(Other, {*Oracle(P), P.rows()})};
}
