//===- ScheduleAutotuner.cpp - Finds the fastest schedule by timing -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/ScheduleAutotuner.h"

#include <utility>

using namespace spwave::rt;

/// The champion runs for this many times as long as a challenger takes to
/// build.
static constexpr Nanoseconds RunPerBuild = 24;
static constexpr int DecisiveLead = 4, MaxPairs = 12;

Duel::Outcome Duel::add(bool ByChallenger, Nanoseconds Time) {
  if (!ByChallenger) {
    ChampionsTime = std::max<Nanoseconds>(Time, 1);
    return Open;
  }
  if (!isChallengersTurn())
    return Open;
  // A difference of more than an eighth counts twice.
  Nanoseconds Gain = std::exchange(ChampionsTime, 0) - Time;
  Lead += (Gain > 0 ? 1 : -1) * (std::abs(Gain) > Time / 8 ? 2 : 1);
  if (Lead >= DecisiveLead)
    return Won;
  return Lead <= -DecisiveLead || ++Pairs == MaxPairs ? Lost : Open;
}

bool Contest::observe(const Schedule *Used, Nanoseconds Time) {
  bool ByChampion = Used == Champion.get();
  if (!Challenger) {
    ++Calls;
    Spent += Time;
    return ByChampion;
  }
  Duel::Outcome Result = Current.add(!ByChampion, Time);
  if (Result == Duel::Won) {
    Champion = std::exchange(Challenger, nullptr);
    Search->accept();
  } else if (Result == Duel::Lost) {
    Challenger = nullptr;
    Pause *= 3;
  }
  return ByChampion;
}

std::unique_ptr<ScheduleSearch> Contest::borrowSearch() {
  if (Calls < Pause || Spent < RunPerBuild * Cost)
    return nullptr;
  return std::move(Search);
}

void Contest::challenge(Plan New, std::unique_ptr<ScheduleSearch> Borrowed,
                        Nanoseconds NewCost) {
  Challenger = std::move(New);
  Search = std::move(Borrowed);
  Current = {};
  Cost = NewCost;
  Calls = 0;
  Spent = 0;
}

size_t Contest::bytes() const {
  return (Champion ? Champion->bytes() : 0) +
         (Challenger ? Challenger->bytes() : 0) +
         (Search ? Search->bytes() : 0);
}
