//===- ScheduleAutotuner.cpp - Finds the fastest schedule by timing -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/ScheduleAutotuner.h"
#include <cassert>
#include <utility>

using namespace spwave::rt;

PairedTrial::Outcome PairedTrial::add(bool ByCandidate, Nanoseconds Time) {
  if (!ByCandidate) {
    CurrentTime = std::max<Nanoseconds>(Time, 1);
    return Open;
  }
  if (!isCandidatesTurn())
    return Open;
  // A difference of more than an eighth counts twice.
  Nanoseconds Gain = std::exchange(CurrentTime, 0) - Time;
  Lead += (Gain > 0 ? 1 : -1) * (std::abs(Gain) > Time / 8 ? 2 : 1);
  if (Lead >= DecisiveLead)
    return Won;
  return Lead <= -DecisiveLead || ++Pairs == MaxPairs ? Lost : Open;
}

bool ScheduleAutotuner::observe(const Schedule *Used, Nanoseconds Time) {
  bool ByCurrent = Used == Current.get();
  if (!Candidate) {
    Pause.skips();
    Spent += Time;
    return ByCurrent;
  }
  PairedTrial::Outcome Result = Trial.add(!ByCurrent, Time);
  if (Result == PairedTrial::Won) {
    Current = std::exchange(Candidate, nullptr);
    Search->accept();
  } else if (Result == PairedTrial::Lost) {
    Candidate = nullptr;
    Pause.noteFailure();
  }
  return ByCurrent;
}

std::unique_ptr<ScheduleSearch> ScheduleAutotuner::borrowSearch() {
  if (Pause.isWaiting() || Spent < RunPerBuild * Cost)
    return nullptr;
  return std::move(Search);
}

void ScheduleAutotuner::startTrial(Plan New,
                                   std::unique_ptr<ScheduleSearch> Borrowed,
                                   Nanoseconds NewCost) {
  assert(Current && !Candidate && !Search);
  Candidate = std::move(New);
  Search = std::move(Borrowed);
  Trial = {};
  Cost = NewCost;
  Pause.restart();
  Spent = 0;
}

size_t ScheduleAutotuner::bytes() const {
  return (Current ? Current->bytes() : 0) +
         (Candidate ? Candidate->bytes() : 0) + (Search ? Search->bytes() : 0);
}
