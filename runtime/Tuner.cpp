//===- Tuner.cpp - Choosing by measurement --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/Tuner.h"
#include <algorithm>
#include <bit>
#include <limits>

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

/// About what it costs to start libomp's threads, several times over.
static constexpr Nanoseconds MinSpentBeforeInspection = 3'000'000;
/// An inspection has been repaid after this many calls.
static constexpr uint64_t UsesToRepay = 32;

bool InspectionPolicy::shouldLookUp() const {
  return MissesInARow < 4 || std::has_single_bit(MissesInARow) ||
         shouldInspect();
}

bool InspectionPolicy::shouldInspect() const {
  return Misses >= Patience && Spent >= MinSpentBeforeInspection;
}

void InspectionPolicy::noteMiss(Nanoseconds Time) {
  ++Misses;
  ++MissesInARow;
  Spent += Time;
  Serial.add(Time);
}

void InspectionPolicy::noteHit(uint64_t Uses) {
  MissesInARow = 0;
  if (Uses == UsesToRepay)
    Patience = BasePatience;
}

void InspectionPolicy::noteInspection() {
  Reason = SerialReason::NewPattern;
  Misses = MissesInARow = 0;
  Patience *= 4;
}

static constexpr Nanoseconds Untried = std::numeric_limits<Nanoseconds>::max();
static constexpr uint64_t TrialsPerSchedule = 3;
/// A round is the trials, a spell of the winner, and one serial call.
static constexpr uint64_t RoundLength = 256;
/// The balance at first and at most, in serial calls. The cap lets past gains
/// absorb a hiccup but not a lasting slowdown.
static constexpr Nanoseconds OpeningBalance = 2, MaxBalance = 16;
static constexpr uint64_t ShortestRest = 8, LongestRest = 4096;
/// A rest lasts this many times as long as the loss that caused it.
static constexpr Nanoseconds RestPerLoss = 8;

Tuner::Tuner(unsigned Schedules, RecentTime Serial)
    : Fastest(Schedules, Untried), Serial(Serial),
      Balance(OpeningBalance * Serial.get()),
      NextRest(Schedules ? ShortestRest : RoundLength) {}

Tuner::Choice Tuner::choose() const {
  if (isResting() || Fastest.empty() || CallsInRound + 1 >= RoundLength)
    return std::nullopt;
  if (CallsInRound < TrialsPerSchedule * Fastest.size())
    return CallsInRound % Fastest.size();
  return std::ranges::min_element(Fastest) - Fastest.begin();
}

void Tuner::rest(Nanoseconds Loss) {
  uint64_t Calls = RestPerLoss * Loss / std::max<Nanoseconds>(Serial.get(), 1);
  RestLeft = std::min(std::max(NextRest, Calls), LongestRest);
  NextRest = std::min(4 * NextRest, LongestRest);
  Balance = Serial.get() / 2;
}

void Tuner::observe(Choice Taken, Nanoseconds Time) {
  if (!Taken) {
    Serial.add(Time);
    if (isResting()) {
      --RestLeft;
    } else if (Fastest.empty()) {
      rest(0);
    } else {
      CallsInRound = 0;
      std::ranges::fill(Fastest, Untried);
    }
    return;
  }

  if (CallsInRound++ < TrialsPerSchedule * Fastest.size())
    Fastest[*Taken] = std::min(Fastest[*Taken], Time);
  Balance += Serial.get() - Time;
  if (Balance < 0) {
    rest(-Balance);
  } else if (Balance > MaxBalance * Serial.get()) {
    Balance = MaxBalance * Serial.get();
    NextRest = ShortestRest;
  }
}
