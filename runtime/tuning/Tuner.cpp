//===- Tuner.cpp - Choosing by measurement --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/tuning/Tuner.h"
#include <cassert>

using namespace spwave::rt;

/// After a change of variant, data moves between caches and workers wake or
/// fall asleep. Calls do not count until that has had so long, unless they are
/// far longer.
static constexpr Nanoseconds WarmUp = Millisecond, LongCall = 20 * WarmUp;

Tuner::Tuner(RecentTime SerialTime, Nanoseconds Spent, Nanoseconds Cost)
    : Debt(Cost) {
  Arms[Serial].Time = SerialTime;
  repay(Spent, 0);
}

/// A team that is a little short shares the work of those that are missing.
static bool fits(const Variant &V, unsigned Threads) {
  return V.Threads && V.Threads <= Threads + Threads / 3;
}

Tuner::Choice Tuner::choose(const Machine &M, Nanoseconds Room) {
  IsBestUsable = fits(Arms[Best].How, M.Threads);
  if (OnTrial == Candidate && !fits(Arms[Candidate].How, M.Threads))
    Arms[*std::exchange(OnTrial, std::nullopt)] = {};
  if (OnTrial && OnTrial != Candidate && !IsBestUsable)
    OnTrial.reset();
  if (!OnTrial && IsBestUsable && UntilRematch <= 0 && !Presumed &&
      (Current == Best || RematchCost <= Room))
    startTrial(Current == Best ? Serial : Best);
  TrialRoom = Room;
  Role Due = OnTrial.value_or(incumbent());
  unsigned Wanted = Arms[Due].How.Threads;
  // A call leaves the helper a core, unless it would outlast that by far.
  if (Wanted < M.Threads || !serialTime() || M.HelperTime <= serialTime())
    return {Due, Epoch, std::min(Wanted, M.Threads)};
  if (incumbent() == Best && fits(Arms[Best].How, M.Threads - 1))
    return {Best, std::nullopt,
            std::min(Arms[Best].How.Threads, M.Threads - 1)};
  return {};
}

SerialReason Tuner::reason(const Machine &M) const {
  return M.HelperTime  ? SerialReason::Planning
         : OnTrial     ? SerialReason::Remeasuring
         : M.Contended ? SerialReason::Contended
                       : SerialReason::SerialFaster;
}

double Tuner::savedShare() const {
  Nanoseconds Saved = serialTime() - Arms[incumbent()].Time.typical();
  return static_cast<double>(std::max<Nanoseconds>(Saved, 0)) /
         static_cast<double>(serialTime() + 1);
}

void Tuner::startTrial(Role R) {
  OnTrial = R;
  Arms[R].Time = Arms[R].Rest = {};
  TrialLoss = 0;
  Streak = 0;
}

bool Tuner::wantsCandidate(Kind K, Nanoseconds Cost, Nanoseconds Room) const {
  const auto &[Pace, Passed] = Waits[K];
  // Its trial costs about a warm-up.
  Nanoseconds Trial = std::max(WarmUp, Arms[incumbent()].Time.typical());
  return isOpen() && Cost <= Room &&
         Passed >= static_cast<Nanoseconds>(Pace.length()) * (Cost + Trial);
}

void Tuner::propose(Kind K, Variant New, Nanoseconds Cost) {
  Debt += Cost;
  Waits[K].Pace.noteFailure();
  Waits[K].Passed = 0;
  if (!New.Threads || OnTrial)
    return;
  ++Epoch;
  Proposed = K;
  Arms[Candidate].How = std::move(New);
  startTrial(Candidate);
}

void Tuner::presume(Variant First, unsigned Calls) {
  assert(First.Threads && Calls);
  ++Epoch;
  Arms[Current = Best] = {std::move(First), {}, {}};
  Presumed = Calls;
}

/// How much longer the program takes for each call of \p A than of \p B. The
/// code between the calls counts too, since it may miss in the cache, but only
/// as far as the difference stands out from its noise.
Nanoseconds Tuner::excess(Role A, Role B) const {
  const Arm &First = Arms[A], &Second = Arms[B];
  Nanoseconds Inside = First.Time.typical() - Second.Time.typical();
  if (First.Rest.count() < 1 || Second.Rest.count() < 3)
    return Inside;
  Nanoseconds Outside = First.Rest.typical() - Second.Rest.typical();
  Nanoseconds Noise = std::max(
      {First.Rest.spread(), Second.Rest.spread(), Second.Rest.typical() / 16});
  if (std::abs(Outside) <= Noise)
    return Inside;
  return Inside + std::clamp(Outside, -serialTime(), serialTime());
}

/// Makes \p Winner current. The other's next trial is expected to cost \p Loss.
void Tuner::settle(Role Winner, Nanoseconds Loss) {
  if (std::exchange(Current, Winner) != Winner && Winner == Best) {
    RematchPace.setLength(0);
    Balance = std::max(2 * serialTime(), WarmUp);
  }
  RematchPace.noteFailure();
  RematchCost = std::max(Loss, Arms[Winner].Time.typical() / 2);
  UntilRematch = static_cast<Nanoseconds>(RematchPace.length()) * RematchCost;
}

/// Whether the trial of \p Tried has had enough calls.
bool Tuner::isDecided(Role Tried) const {
  const RecentTime &Own = Arms[Tried].Time;
  const Arm &Rival = Arms[incumbent()];
  Nanoseconds Theirs = Rival.Time.typical();
  Nanoseconds Excess = excess(Tried, incumbent());
  // A clear loss needs no more calls, and a win costs nothing to confirm. But a
  // schedule's first calls also set up its validation, so it gets a second if
  // the budget allows. And the serial loop may yet make up for a small loss in
  // the code after it.
  bool IsEnough = Tried == Serial
                      ? Arms[Serial].Rest.count() ||
                            Excess > std::min(Rival.Rest.typical(), 2 * WarmUp)
                      : Own.count() >= 2 || Theirs >= LongCall ||
                            (Excess > 2 * Theirs && 2 * Excess > TrialRoom);
  bool IsHopeless =
      Own.count() && IsEnough && Excess > Theirs / (Own.count() < 3 ? 3 : 10);
  return IsHopeless || Own.count() == RecentTime::Capacity;
}

/// Makes the candidate the best variant or drops it, and returns which.
bool Tuner::judgeCandidate(bool Wins) {
  HasNewBest =
      Wins || !Arms[Best].How.Threads ||
      (incumbent() == Serial && IsBestUsable && excess(Candidate, Best) < 0);
  if (HasNewBest)
    Arms[Latest = Best] = Arms[Candidate];
  Arms[Candidate] = {};
  ++Epoch;
  Debt += TrialLoss;
  Backoff &Pace = Waits[Proposed].Pace;
  if (Wins)
    Pace.setLength(0);
  if (Wins || (Proposed == InPlace && incumbent() == Serial))
    Pace.noteFailure();
  return HasNewBest;
}

void Tuner::judge() {
  Role Tried = OnTrial.value_or(Serial), Rival = incumbent();
  if (!isDecided(Tried))
    return;
  OnTrial.reset();
  Nanoseconds Theirs = Arms[Rival].Time.typical();
  Nanoseconds Excess = excess(Tried, Rival);
  // Threads must gain enough to be worth their processor time.
  Nanoseconds Margin = Theirs / (Tried == Serial   ? -25
                                 : Rival == Serial ? 25
                                                   : 50);
  bool Wins = Excess + Margin < 0;
  if (Tried == Candidate) {
    if (!judgeCandidate(Wins) || Rival == Best)
      return;
    Tried = Best;
  }
  Nanoseconds Gain = std::abs(Excess);
  settle(Wins ? Tried : Rival,
         std::max(TrialLoss,
                  Gain + std::max(Gain, WarmUp * Gain / (Theirs + Gain + 1))));
}

/// The best variant may lose no more than it has gained since its trial.
void Tuner::watch(Nanoseconds Gain) {
  Balance = std::min(Balance + Gain, std::max(16 * serialTime(), LongCall));
  if (Balance < 0)
    settle(Serial, -Balance / 4);
  else if (Arms[Best].Time.typical() > serialTime() && !OnTrial)
    startTrial(Serial);
}

void Tuner::repay(Nanoseconds Time, Nanoseconds Gain) {
  Debt = std::max<Nanoseconds>(Debt - std::max<Nanoseconds>(Gain, 0), 0);
  Nanoseconds Paid = std::min(Debt, Time / Instalments);
  Debt -= Paid;
  for (Wait &W : Waits)
    W.Passed += Debt ? 0 : Time - Paid * Instalments;
}

Nanoseconds Tuner::observe(Choice Used, Timing T) {
  Nanoseconds Real = T.End - T.Start;
  auto Time = static_cast<Nanoseconds>(static_cast<double>(Real) / T.Scale);
  auto Calls = static_cast<Nanoseconds>(T.Calls);
  Role R = Used.What;
  Nanoseconds Gain = R == Serial ? 0 : Arms[Serial].Time.typical(Time) - Time;
  auto Loss = static_cast<Nanoseconds>(static_cast<double>(-Gain) * T.Scale);
  if (Used.Epoch != Epoch && R != Serial)
    return Loss;

  if (WasWarm && Calls == 1)
    Arms[Latest].Rest.add(T.Start - LatestEnd);
  else if (Calls > 1 && Latest == Serial)
    Arms[Serial].Rest.add((T.End - LatestEnd) / Calls - Real);
  LatestEnd = T.End;
  if (std::exchange(Latest, R) != R)
    Streak = 0;
  // Nor does a cold cache explain a serial call that is far slower.
  WasWarm =
      Streak >= WarmUp || Time >= LongCall ||
      (R == Serial && Time >= 2 * (Arms[Best].Time.typical(Time) + WarmUp));
  Streak += Time * Calls;
  if (WasWarm || (!OnTrial && !Arms[R].Time.count()))
    Arms[R].Time.add(Time);

  if (R == OnTrial) {
    TrialLoss = std::max<Nanoseconds>(
        TrialLoss + Time - Arms[incumbent()].Time.typical(), 0);
    judge();
    return Loss;
  }
  UntilRematch -= Time * Calls;
  repay(Time * Calls, Gain);
  if (R == Best && Presumed) {
    --Presumed;
    Balance = std::max(2 * Time, WarmUp);
  } else if (R == Best && Current == Best && Arms[Serial].Time.count()) {
    watch(Gain);
  }
  return Loss;
}
