//===- Tuner.cpp - Choosing by measurement --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/Tuner.h"
#include <algorithm>
#include <bit>
#include <cmath>

using namespace spwave::rt;

void RecentTime::add(Nanoseconds Time) {
  if (Count == 0)
    Times.fill(Time);
  Times[Count++ % Times.size()] = Time;
}

Nanoseconds RecentTime::get() const {
  auto [Low, High] = std::minmax(Times[0], Times[1]);
  return std::clamp(Times[2], Low, High);
}

bool InspectionPolicy::shouldLookUp() const {
  return MissesInARow < 4 || std::has_single_bit(MissesInARow) ||
         shouldInspect();
}

bool InspectionPolicy::shouldInspect() const {
  return !Wait.isWaiting() && Spent >= ThreadStartUp;
}

Nanoseconds InspectionPolicy::allowance() const {
  constexpr Nanoseconds ForStalls = 50'000'000;
  // An inspection with no wait was expected to take a fraction of one call.
  Nanoseconds Calls = Wait.length() == 0 ? 1 : 64;
  return ForStalls + std::max(Calls * Serial.get(), Spent / 4);
}

/// The serial calls to wait for, so that an inspection which turns out to be of
/// no use costs a small share of the time so far.
static double thresholdFor(InspectionSample Sample, InspectionForm Form) {
  constexpr double ForProduct = 3, ForSweep = 12, ForTrace = 32;
  double Most = Form == InspectionForm::Traced       ? ForTrace
                : Form == InspectionForm::Summarised ? ForSweep
                                                     : ForProduct;
  if (Sample.Work == 0)
    return Most;
  // As many of the loop's accesses take as long as one step of an inspection,
  // and as scheduling an iteration on its own.
  constexpr double WorkPerStep = 28, WorkPerLoner = 450;
  auto InCalls = [&](double Each, uint64_t Count) {
    return Each * static_cast<double>(Count) / static_cast<double>(Sample.Work);
  };
  // A trace goes over the inspection's steps twice more.
  double Direct = InCalls(WorkPerStep, Sample.Steps) *
                  (Form == InspectionForm::Traced ? 3 : 1);
  double Scheduling = InCalls(WorkPerLoner, Sample.Loners);
  if (Sample.Work < MinWorkAtOnce)
    return std::max(Most, 6 * Scheduling);
  // Two threads gain half of a call, so the very first repays this much.
  if (Direct + Scheduling < 0.4)
    return 0;
  // A loop with no dependences is all but sure to gain.
  if (Form == InspectionForm::Extents)
    return std::min(Direct / 2, Most);
  return std::max(std::min(2.5 * Direct * Direct, Most), 6 * Scheduling);
}

void InspectionPolicy::noteSample(InspectionSample Sample,
                                  InspectionForm Form) {
  Threshold = static_cast<uint64_t>(std::ceil(thresholdFor(Sample, Form)));
  Wait.setLength(*Threshold);
  // A nanosecond for each access errs on the long side, so the schedule is kept
  // until the serial loop has been timed.
  if (*Threshold == 0)
    Serial.guess(Spent = static_cast<Nanoseconds>(Sample.Work));
}

void InspectionPolicy::noteMiss(Nanoseconds Time) {
  Wait.skips();
  ++MissesInARow;
  Spent += Time;
  Serial.add(Time);
}

void InspectionPolicy::noteHit(uint64_t Uses) {
  MissesInARow = 0;
  if (Uses == UsesToRepay)
    Wait.setLength(Threshold.value_or(UINT64_MAX));
}

void InspectionPolicy::noteInspection() {
  Reason = SerialReason::NewPattern;
  MissesInARow = 0;
  Wait.noteFailure();
}

Tuner::Tuner(bool HasSchedule, RecentTime Serial)
    : HasSchedule(HasSchedule), Serial(Serial),
      Balance(OpeningBalance * Serial.get()),
      Pause(HasSchedule ? LossBackoff : NoScheduleBackoff) {}

bool Tuner::prefersSerial() const {
  return isBackingOff() || !HasSchedule || CallsInRound >= RoundLength;
}

void Tuner::backOff(Nanoseconds Loss) {
  Pause.noteFailure(BackoffPerLoss * Loss /
                    std::max<Nanoseconds>(Serial.get(), 1));
  Balance = Serial.get() / 2;
}

void Tuner::observeSerial(Nanoseconds Time) {
  Serial.add(Time);
  if (isBackingOff() || ++CallsInRound >= RoundLength + SerialCallsPerRound)
    CallsInRound = 0;
  if (!Pause.skips() && !HasSchedule)
    backOff(0);
}

void Tuner::observeScheduled(Nanoseconds Time) {
  if (++CallsInRound == RoundLength)
    Excuses = 1;
  if (Time > 2 * Serial.get() && Excuses != 0) {
    --Excuses;
    return;
  }
  Balance += Serial.get() - Time;
  if (Balance < 0) {
    backOff(-Balance);
  } else if (Balance > MaxBalance * Serial.get()) {
    Balance = MaxBalance * Serial.get();
    Pause.setLength(0);
  }
}
