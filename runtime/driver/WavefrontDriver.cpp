//===- WavefrontDriver.cpp - The driver of an inspected loop --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Finds a cached schedule that is valid for a call, or inspects the loop and
/// makes one, and decides whether to use it.
///
//===----------------------------------------------------------------------===//

#include "runtime/driver/LoopDriver.h"
#include "runtime/os/Host.h"
#include <unordered_map>
#include <xxhash.h>

using namespace spwave::rt;

/// How many patterns with a call's scalars `auto` compares it with.
static constexpr size_t MaxFingerprintsPerCall = 4;
/// A loop with ever new scalars forgets them all once it has seen this many.
static constexpr size_t MaxShapes = 4096;
/// Schedules are made anew once libomp has granted another team this often.
static constexpr unsigned MaxCallsWithOtherTeam = 16;

static uint64_t shapeOf(const Call &C) {
  return XXH3_64bits_withSeed(C.Args.scalars, C.scalars().size_bytes(),
                              C.Args.trips);
}

static uint64_t hintOf(const Call &C) {
  uint64_t Hint = shapeOf(C);
  for (const spwave_access &Access : C.accesses())
    if (uintptr_t Base = C.base(Access.array); Access.role == SPWAVE_INDEX)
      Hint = XXH3_64bits_withSeed(&Base, sizeof Base, Hint);
  return Hint;
}

namespace {
using EntryPtr = std::shared_ptr<CacheEntry>;
using PlanPtr = ScheduleAutotuner::Plan;

/// Releases a lock for the length of a scope.
class Unlocked {
public:
  explicit Unlocked(std::unique_lock<std::mutex> &Held) : Held(Held) {
    Held.unlock();
  }
  ~Unlocked() { Held.lock(); }

private:
  std::unique_lock<std::mutex> &Held;
};

class WavefrontDriver final : public LoopDriver {
public:
  using LoopDriver::LoopDriver;

private:
  Decision choose(const Call &C, Guard &Held) override;
  void learn(const Call &C, const Ticket &Receipt, Nanoseconds Time,
             unsigned TeamSize, Guard &Held) override;

  Decision chooseForced(const Call &C, Guard &Held);
  Decision chooseByMeasuring(const Call &C, Guard &Held);
  EntryPtr lookUp(const Call &C, size_t MaxFingerprints, Guard &Held);
  EntryPtr inspectAndCache(const Call &C, RecentTime Serial, Deadline Due,
                           Guard &Held);
  void estimate(const Call &C, uint64_t Shape, Guard &Held);
  void startTrialIfDue(const Call &C, CacheEntry &Entry, Guard &Held);
  Decision schedule(const Call &C, const EntryPtr &Entry, Nanoseconds Start,
                    uint64_t Shape);
  InspectionPolicy &policy(uint64_t Shape);

  LoopCache Own = {Lock};
  uint64_t NextEntryId = 1;
  std::unordered_map<uint64_t, InspectionPolicy> Policies; ///< By shape.
};
} // namespace

InspectionPolicy &WavefrontDriver::policy(uint64_t Shape) {
  if (Policies.size() == MaxShapes && !Policies.contains(Shape))
    Policies.clear();
  return Policies[Shape];
}

EntryPtr WavefrontDriver::lookUp(const Call &C, size_t MaxFingerprints,
                                 Guard &Held) {
  std::vector<EntryPtr> Candidates;
  for (const EntryPtr &Entry : Own.Entries)
    if (Entry->Key.mayMatch(C))
      Candidates.push_back(Entry);
  uint64_t Hint = hintOf(C);
  std::ranges::sort(Candidates, std::greater(), [&](const EntryPtr &Entry) {
    return std::pair(Entry->Hint == Hint, Entry->LastUse);
  });
  Candidates.resize(std::min(Candidates.size(), MaxFingerprints));

  auto Found = [&] {
    Unlocked Meanwhile(Held);
    PromiseSet Promised;
    if (Shared.Promised.anyInForce()) {
      std::lock_guard Reading(Shared.Lock);
      Promised = Shared.Promised.trusted();
    }
    return std::ranges::find_if(Candidates, [&](const EntryPtr &Entry) {
      return Entry->Guard.matches(Entry->Key.IndexData, C, Promised,
                                  Shared.Options.TrackPages);
    });
  }();
  if (Found == Candidates.end())
    return nullptr;
  (*Found)->Hint = Hint;
  Shared.Cache.touch(**Found);
  return *Found;
}

static PlanPtr toPlan(std::optional<Schedule> S) {
  if (!S)
    return nullptr;
  S->dropLastIteration();
  return std::make_shared<Schedule>(std::move(*S));
}

/// \p Start is when the inspection began.
static ScheduleAutotuner makeAutotuner(const Inspection &Found,
                                       ScheduleSetting Setting,
                                       Nanoseconds Start) {
  if (Setting.Kind != Mode::Auto)
    return {toPlan(buildSchedule(Found.Dependences, Setting, Found.TeamSize)),
            nullptr, 0};
  auto Search =
      std::make_unique<ScheduleSearch>(Found.Dependences, Found.TeamSize);
  Nanoseconds Cut = now();
  PlanPtr First = toPlan(Search->propose());
  if (!First)
    return {nullptr, nullptr, 0};
  Search->shrink();
  Nanoseconds Cost = now() - (Search->needsGraph() ? Start : Cut);
  return {std::move(First), std::move(Search), Cost};
}

EntryPtr WavefrontDriver::inspectAndCache(const Call &C, RecentTime Serial,
                                          Deadline Due, Guard &Held) {
  uint64_t Id = NextEntryId++;
  Unlocked Meanwhile(Held);
  Nanoseconds Start = now();
  Inspection Result = inspect(C, Due);
  ScheduleAutotuner Schedules =
      makeAutotuner(Result, Shared.Options.Schedule, Start);
  Tuner Choices(Schedules.choose() != nullptr, Serial);
  auto Entry = std::make_shared<CacheEntry>(
      Own, Id, std::move(Result.Key), Result.TeamSize, std::move(Schedules),
      Choices, hintOf(C));
  Nanoseconds End = now();
  if (Stats)
    Entry->Fronts =
        std::make_shared<Wavefronts>(findWavefronts(Result.Dependences));
  withStats([&](LoopStats &S) {
    ++S.Inspections;
    S.InspectTime += End - Start;
    S.ProfilingTime += now() - End;
    S.Fronts = Entry->Fronts;
    S.Inspector = Result.Form;
    S.Refuted = Result.Refuted ? Result.Refuted : "";
  });
  std::lock_guard Evicting(Shared.Lock);
  Shared.Cache.insert(Entry);
  return Entry;
}

void WavefrontDriver::startTrialIfDue(const Call &C, CacheEntry &Entry,
                                      Guard &Held) {
  std::unique_ptr<ScheduleSearch> Search = Entry.Schedules.borrowSearch();
  if (!Search)
    return;
  Nanoseconds Start = now();
  bool Inspects = Search->needsGraph();
  PlanPtr Candidate;
  {
    Unlocked Meanwhile(Held);
    if (Inspects)
      Search->restore(inspect(C).Dependences);
    Candidate = toPlan(Search->propose());
    Search->shrink();
  }
  Nanoseconds Cost = now() - Start;
  if (Stats) {
    Stats->Inspections += Inspects;
    Stats->InspectTime += Cost;
  }
  if (Candidate)
    Entry.Schedules.startTrial(std::move(Candidate), std::move(Search), Cost);
}

Decision WavefrontDriver::schedule(const Call &C, const EntryPtr &Entry,
                                   Nanoseconds Start, uint64_t Shape) {
  PlanPtr Plan = Entry->Schedules.choose();
  if (Stats) {
    Stats->notePlan(Plan);
    Stats->Fronts = Entry->Fronts;
    Stats->ScheduleBytes = Entry->Key.bytes() + Entry->Schedules.bytes();
  }
  // Threads that a schedule has no use for are left asleep. Otherwise it gets
  // all there are, which shows when there have come to be more.
  bool Spares = Start && Plan->threads() < Entry->TeamSize;
  // Only an inspection writes the table.
  C.Args.recurrences = const_cast<uint64_t *>(Entry->Key.Recurrences.data());
  return {{.Ranges = {Entry, &Entry->Key.Ranges},
           .Plan = Plan,
           .Executor = SPWAVE_IN_PLACE},
          SerialReason::None,
          {Start, Shape, Entry->Id, Plan.get(),
           Spares ? Plan->threads() : UINT32_MAX}};
}

static InspectionForm formOf(const Call &C) {
  return C.has(SPWAVE_INDEPENDENT)  ? InspectionForm::Extents
         : C.has(SPWAVE_SUMMARISED) ? InspectionForm::Summarised
                                    : InspectionForm::Traced;
}

void WavefrontDriver::estimate(const Call &C, uint64_t Shape, Guard &Held) {
  // Whatever goes wrong, this is not tried again.
  policy(Shape).noteSample({}, formOf(C));
  InspectionSample Sample = [&] {
    Unlocked Meanwhile(Held);
    return sampleInspection(C);
  }();
  policy(Shape).noteSample(Sample, formOf(C));
}

Decision WavefrontDriver::chooseForced(const Call &C, Guard &Held) {
  EntryPtr Entry = lookUp(C, SIZE_MAX, Held);
  if (!Entry)
    Entry = inspectAndCache(C, {}, {}, Held);
  return schedule(C, Entry, /*Start=*/0, /*Shape=*/0);
}

Decision WavefrontDriver::chooseByMeasuring(const Call &C, Guard &Held) {
  uint64_t Shape = shapeOf(C);
  auto RunSerially = [&](SerialReason Reason, uint64_t EntryId) {
    return Decision{{}, Reason, {now(), Shape, EntryId}};
  };

  // The serial loop is right for any pattern, so a guess will do to choose it.
  uint64_t Hint = hintOf(C);
  for (const EntryPtr &Entry : Own.Entries)
    if (Entry->Hint == Hint && Entry->Choices.isBackingOff())
      return RunSerially(SerialReason::SerialFaster, Entry->Id);

  if (policy(Shape).needsEstimate())
    estimate(C, Shape, Held);
  Nanoseconds Start = now();
  EntryPtr Entry = policy(Shape).shouldLookUp()
                       ? lookUp(C, MaxFingerprintsPerCall, Held)
                       : nullptr;
  InspectionPolicy &Policy = policy(Shape);
  if (Entry) {
    Policy.noteHit(++Entry->Uses);
  } else if (Policy.shouldInspect()) {
    Deadline Due = {now() + Policy.allowance()};
    Policy.noteInspection();
    Entry = inspectAndCache(C, Policy.serialTime(), Due, Held);
    Start = now();
  } else {
    return RunSerially(policy(Shape).reasonToWait(), 0);
  }

  if (Entry->Choices.prefersSerial())
    return RunSerially(Entry->Choices.choose(), Entry->Id);
  Nanoseconds Validation = now() - Start;
  startTrialIfDue(C, *Entry, Held);
  return schedule(C, Entry, now() - Validation, Shape);
}

Decision WavefrontDriver::choose(const Call &C, Guard &Held) {
  Decision D;
  SerialReason Failure = reasonOfFailure([&] {
    D = isAuto() ? chooseByMeasuring(C, Held) : chooseForced(C, Held);
  });
  if (Failure == SerialReason::None)
    return D;
  if (!isAuto())
    return {.Reason = Failure};
  // Timed as a miss, so that the next call does not try again at once.
  uint64_t Shape = shapeOf(C);
  policy(Shape).noteFailure(Failure);
  return {.Reason = Failure, .Receipt = {now(), Shape}};
}

void WavefrontDriver::learn(const Call &, const Ticket &Receipt,
                            Nanoseconds Time, unsigned TeamSize, Guard &Held) {
  if (Receipt.isPlainSerial())
    policy(Receipt.Shape).noteMiss(Time);
  auto Place = std::ranges::find(Own.Entries, Receipt.EntryId, &CacheEntry::Id);
  if (Place == Own.Entries.end())
    return;
  EntryPtr Entry = *Place; // NOLINT: it must outlast the lock.
  if (Receipt.Start && !Receipt.Used)
    Entry->Choices.observeSerial(Time);
  else if (Receipt.Start && Entry->Schedules.observe(Receipt.Used, Time))
    Entry->Choices.observeScheduled(Time);
  if (TeamSize == Entry->TeamSize || TeamSize == Receipt.Threads) {
    Entry->CallsWithOtherTeam = 0;
  } else if (TeamSize && ++Entry->CallsWithOtherTeam == MaxCallsWithOtherTeam) {
    Held.unlock();
    std::lock_guard Evicting(Shared.Lock);
    Shared.Cache.erase(*Entry);
  }
}

std::unique_ptr<LoopDriver>
spwave::rt::makeWavefrontDriver(Context &Shared, const spwave_loop_info &Info) {
  return std::make_unique<WavefrontDriver>(Shared, Info);
}
