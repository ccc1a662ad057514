//===- InspectionPolicy.cpp - When a loop is worth inspecting -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/InspectionPolicy.h"
#include <bit>

using namespace spwave::rt;

bool InspectionPolicy::shouldLookUp() const {
  return MissesInARow < 4 || std::has_single_bit(MissesInARow);
}

Nanoseconds InspectionPolicy::cost() const {
  if (MeasuredCost)
    return MeasuredCost;
  double Time = CostInCalls.value_or(0) * static_cast<double>(expectedTime());
  return static_cast<Nanoseconds>(Time);
}

/// The call at hand is certain to come, and threads may save most of what an
/// even split would. That counts, unless an earlier inspection has yet to be
/// repaid.
Nanoseconds InspectionPolicy::certainSaving(unsigned Threads) const {
  return Unpaid ? 0 : (expectedTime() - expectedTime() / Threads) / 5 * 4;
}

/// The most times as long as an inspection that a loop runs before its first.
static constexpr double LongestWait = 24;
/// The same where threads are unlikely to help.
static constexpr double DoubtfulWait = 32;

bool InspectionPolicy::isDue(const Machine &M, Nanoseconds Room) const {
  if (!CostInCalls || !expectedTime())
    return false;
  // The more calls an inspection costs, the more must follow to repay it. Their
  // iterations are also lighter or more scattered, and so gain less.
  // A schedule that takes longer than that is hidden, or has a wait of its own.
  // To start the threads says nothing of the iterations, and serves every loop.
  Nanoseconds Own = cost() + std::min(cost(), Scheduling),
              StartUp = M.Threads > 1 ? M.StartUp : 0;
  double Calls = static_cast<double>(std::max(Own, StartUp)) /
                 static_cast<double>(expectedTime());
  double Wait = std::clamp(Calls * Calls, 2.0, LongestWait);
  if (M.Threads == 1 || SeemsChained)
    Wait = DoubtfulWait;
  Nanoseconds Risk = Own + StartUp - certainSaving(M.Threads);
  return Risk <= Room && static_cast<double>(Risk) * Wait *
                                 static_cast<double>(Patience.length()) <=
                             static_cast<double>(Spent);
}

Deadline InspectionPolicy::deadline(unsigned Threads, Nanoseconds Now) const {
  constexpr Nanoseconds ForStalls = 20 * Millisecond;
  // A cheap inspection is not worth breaking off, unless it is far dearer.
  Nanoseconds Slack = std::clamp(2 * expectedTime(), cost() / 4, cost());
  Nanoseconds Allowance = std::max(
      {cost() + Slack, certainSaving(Threads),
       static_cast<Nanoseconds>(static_cast<double>(Spent) / LongestWait)});
  return {Now + ForStalls + 3 * Allowance, Allowance};
}

static double estimateInCalls(InspectionSample Sample, InspectionForm Form) {
  // A sample would miss the few rows that have most of the work.
  if (Form == InspectionForm::Ranges)
    return 0.6;
  double Most = Form == InspectionForm::Traced       ? 6
                : Form == InspectionForm::Summarised ? 2.25
                                                     : 1;
  if (Sample.Work == 0)
    return Most;
  // A step of an inspection takes about as long as so many of the loop's
  // accesses. A trace goes over the steps twice more.
  double WorkPerStep = Form == InspectionForm::Traced ? 3 * 28 : 28;
  return std::min(Most, WorkPerStep * static_cast<double>(Sample.Steps) /
                            static_cast<double>(Sample.Work));
}

void InspectionPolicy::noteSample(InspectionSample Sample,
                                  InspectionForm Form) {
  // To schedule an iteration on its own takes a few misses in the cache.
  constexpr uint64_t AccessesPerNanosecond = 2, PerLoner = 300;
  CostInCalls = estimateInCalls(Sample, Form);
  Guess = static_cast<Nanoseconds>(Sample.Work / AccessesPerNanosecond);
  SeemsChained = Sample.IsChain;
  // A few are only the starts of a grid's lines.
  constexpr uint64_t Few = 32;
  if (Sample.Loners * Few > Sample.Iterations)
    Scheduling = static_cast<Nanoseconds>(Sample.Loners * PerLoner);
}

void InspectionPolicy::noteMiss(Nanoseconds Time, uint64_t Calls) {
  ++MissesInARow;
  Spent += Time * static_cast<Nanoseconds>(Calls);
  Serial.add(Time);
}

void InspectionPolicy::noteInspection(Nanoseconds Time, SerialReason Failure,
                                      RowRanges Rows) {
  Reason = Failure == SerialReason::None ? SerialReason::NewPattern : Failure;
  // One that fails may have been far from its end.
  Unpaid = MeasuredCost =
      Failure == SerialReason::None ? Time : std::max(Time, cost());
  ++Unpaid;
  IsFirst = false;
  MissesInARow = Spent = 0;
  // A second inspection is then the first to show whether the pattern lasts.
  if (Rows == RowRanges::Separate)
    Patience.noteFailure();
}

void InspectionPolicy::noteProjection(Nanoseconds Time) {
  constexpr Nanoseconds FarLonger = 100;
  MeasuredCost = Time;
  if (Time / FarLonger > expectedTime())
    Reason = SerialReason::SlowInspection;
}

void InspectionPolicy::noteGain(Nanoseconds Gain) {
  if (!Unpaid)
    return;
  Unpaid = std::max<Nanoseconds>(Unpaid - Gain, 0);
  if (!Unpaid)
    Patience.setLength(1);
}
