//===- LoopDriver.cpp - Deciding how each call runs -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/LoopDriver.h"
#include "runtime/driver/TiledDriver.h"
#include "runtime/inspector/DirectInspector.h"
#include "runtime/memory/MemoryProbe.h"
#include "runtime/os/Host.h"
#include "runtime/scheduler/Scheduler.h"
#include "runtime/support/Unchecked.h"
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
} // namespace

static bool bearsStamp(const spwave_helper &Helper) {
  // Sanitizers and patchable entries put bytes of their own in between.
  constexpr uintptr_t Reach = 64;
  auto Code = reinterpret_cast<uintptr_t>(Helper.address);
  if (!isReadable(Code - Reach, Code))
    return false;
  for (uintptr_t Back = sizeof Helper.stamp; Back <= Reach; ++Back)
    if (equalUnchecked(reinterpret_cast<const char *>(Code - Back),
                       &Helper.stamp, sizeof Helper.stamp))
      return true;
  return false;
}

LoopDriver::LoopDriver(Context &Shared, const spwave_loop_info &Info)
    : Shared(Shared), Report{Info.function, Info.file, Info.line, Info.copy},
      HasOwnHelpers(std::ranges::all_of(
          std::span(Info.helpers, Info.num_helpers), bearsStamp)) {}

InspectionPolicy &LoopDriver::policy(uint64_t Shape) {
  if (Policies.size() == MaxShapes && !Policies.contains(Shape))
    Policies.clear();
  return Policies[Shape];
}

LoopDriver::EntryPtr LoopDriver::lookUp(const Call &C, size_t MaxFingerprints,
                                        Guard &Held) {
  ScheduleCache::Entries Candidates;
  for (const EntryPtr &Entry : Shared.Cache.of(this))
    if (Entry->Key.mayMatch(C))
      Candidates.push_back(Entry);
  uint64_t Hint = hintOf(C);
  std::ranges::sort(Candidates, std::greater(), [&](const EntryPtr &Entry) {
    return std::pair(Entry->Hint == Hint, Entry->LastUse);
  });
  Candidates.resize(std::min(Candidates.size(), MaxFingerprints));

  PromiseSet Promised = Shared.Promised.trusted();
  auto Found = [&] {
    Unlocked Meanwhile(Held);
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

static ScheduleAutotuner::Plan toPlan(std::optional<Schedule> S) {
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
  ScheduleAutotuner::Plan First = toPlan(Search->propose());
  if (!First)
    return {nullptr, nullptr, 0};
  Search->shrink();
  Nanoseconds Cost = now() - (Search->needsGraph() ? Start : Cut);
  return {std::move(First), std::move(Search), Cost};
}

LoopDriver::EntryPtr LoopDriver::inspectAndCache(const Call &C,
                                                 RecentTime Serial,
                                                 Deadline Due, Guard &Held) {
  uint64_t Id = Shared.NextEntryId++;
  Nanoseconds Start = now(), End = 0;
  EntryPtr Entry;
  const char *Form = nullptr, *Refuted = nullptr;
  {
    Unlocked Meanwhile(Held);
    Inspection Result = inspect(C, Due);
    ScheduleAutotuner Schedules =
        makeAutotuner(Result, Shared.Options.Schedule, Start);
    Tuner Choices(Schedules.choose() != nullptr, Serial);
    Entry = std::make_shared<CacheEntry>(this, Id, std::move(Result.Key),
                                         Result.TeamSize, std::move(Schedules),
                                         Choices, hintOf(C));
    Form = Result.Form;
    Refuted = Result.Refuted;
    End = now();
    if (Shared.Options.reports())
      Entry->Fronts =
          std::make_shared<Wavefronts>(findWavefronts(Result.Dependences));
  }
  ++Report.Inspections;
  Report.InspectTime += End - Start;
  ProfilingTime += now() - End;
  Report.Fronts = Entry->Fronts;
  Report.Inspector = Form;
  Report.Refuted = Refuted ? Refuted : "";
  Shared.Cache.insert(Entry);
  return Entry;
}

void LoopDriver::startTrialIfDue(const Call &C, CacheEntry &Entry,
                                 Guard &Held) {
  std::unique_ptr<ScheduleSearch> Search = Entry.Schedules.borrowSearch();
  if (!Search)
    return;
  Nanoseconds Start = now();
  bool Inspects = Search->needsGraph();
  ScheduleAutotuner::Plan Candidate;
  {
    Unlocked Meanwhile(Held);
    if (Inspects)
      Search->restore(inspect(C).Dependences);
    Candidate = toPlan(Search->propose());
    Search->shrink();
  }
  Nanoseconds Cost = now() - Start;
  Report.Inspections += Inspects;
  Report.InspectTime += Cost;
  if (Candidate)
    Entry.Schedules.startTrial(std::move(Candidate), std::move(Search), Cost);
}

void LoopDriver::notePlan(const ScheduleAutotuner::Plan &Plan) {
  Report.Levels = Plan->Levels;
  Report.Threads = Plan->threads();
  if (Shared.Options.reports())
    Report.Plan = Plan;
}

Decision LoopDriver::schedule(const Call &C, const EntryPtr &Entry,
                              Nanoseconds Start, uint64_t Shape) {
  ScheduleAutotuner::Plan Plan = Entry->Schedules.choose();
  notePlan(Plan);
  Report.Fronts = Entry->Fronts;
  Report.ScheduleBytes = Entry->Key.bytes() + Entry->Schedules.bytes();
  // Threads that a schedule has no use for are left asleep. Otherwise it gets
  // all there are, which shows when there have come to be more.
  bool Spares = Start && Plan->threads() < Entry->TeamSize;
  // Only an inspection writes the table.
  C.Args.recurrences = const_cast<uint64_t *>(Entry->Key.Recurrences.data());
  return {{{Entry, &Entry->Key.Ranges}, Plan},
          SerialReason::None,
          {Start, Shape, Entry->Id, Plan.get(),
           Spares ? Plan->threads() : UINT32_MAX}};
}

static InspectionForm formOf(const Call &C) {
  return C.has(SPWAVE_UNLINKED)     ? InspectionForm::Extents
         : C.has(SPWAVE_SUMMARISED) ? InspectionForm::Summarised
                                    : InspectionForm::Traced;
}

void LoopDriver::estimate(const Call &C, uint64_t Shape, Guard &Held) {
  // Whatever goes wrong, this is not tried again.
  policy(Shape).noteSample({}, formOf(C));
  InspectionSample Sample = [&] {
    Unlocked Meanwhile(Held);
    return sampleInspection(C);
  }();
  policy(Shape).noteSample(Sample, formOf(C));
}

Decision LoopDriver::decideForced(const Call &C, Guard &Held) {
  EntryPtr Entry = lookUp(C, SIZE_MAX, Held);
  if (!Entry)
    Entry = inspectAndCache(C, {}, {}, Held);
  return schedule(C, Entry, /*Start=*/0, /*Shape=*/0);
}

Decision LoopDriver::decideByMeasuring(const Call &C, Guard &Held) {
  if (C.Args.trips < MinTrips)
    return {.Reason = SerialReason::TooShort};
  uint64_t Shape = shapeOf(C);
  auto RunSerially = [&](SerialReason Reason, uint64_t EntryId) {
    return Decision{{}, Reason, {now(), Shape, EntryId}};
  };

  // The serial loop is right for any pattern, so a guess will do to choose it.
  uint64_t Hint = hintOf(C);
  for (const EntryPtr &Entry : Shared.Cache.of(this))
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

  if (!Entry->Choices.prefersSerial()) {
    Nanoseconds Validation = now() - Start;
    startTrialIfDue(C, *Entry, Held);
    return schedule(C, Entry, now() - Validation, Shape);
  }
  bool Loses = !Entry->Schedules.choose() || Entry->Choices.isBackingOff();
  return RunSerially(Loses ? SerialReason::SerialFaster
                           : SerialReason::Remeasuring,
                     Entry->Id);
}

Decision LoopDriver::decideTiled(const Call &C, Guard &Held) {
  ScheduleSetting Setting = Shared.Options.Schedule;
  Decision D;
  if (Setting.Kind == Mode::Auto) {
    if (C.Args.size < MinTrips)
      return {.Reason = SerialReason::TooShort};
    D.Reason = Tiling.choose(C.Args.size, C.tiling().cost);
    D.Receipt = {.Start = now(), .Attempted = D.Reason == SerialReason::None};
    if (!D.Receipt.Attempted)
      return D;
  }
  try {
    unsigned MaxThreads = Tiling.maxThreads();
    Unlocked Meanwhile(Held);
    D.Receipt.Threads = std::min(expectedTeamSize(), MaxThreads);
    D.Job = assignTiles(C, Setting, D.Receipt.Threads);
  } catch (const GiveUp &Failure) {
    D.Reason = Failure.Reason;
    return D;
  } catch (const std::bad_alloc &) {
    D.Reason = SerialReason::OutOfMemory;
    return D;
  }
  notePlan(D.Job.Plan);
  D.Receipt.Threads = D.Job.Plan->threads();
  return D;
}

Decision LoopDriver::decide(const Call &C) {
  Mode Kind = Shared.Options.Schedule.Kind;
  if (Kind == Mode::Serial)
    return {.Reason = SerialReason::Requested};
  if (!HasOwnHelpers)
    return {.Reason = SerialReason::OtherHelper};
  Guard Held(Shared.Lock);
  if (C.has(SPWAVE_TILED))
    return decideTiled(C, Held);
  Shared.Promised.check();
  SerialReason Reason = SerialReason::None;
  try {
    return Kind == Mode::Auto ? decideByMeasuring(C, Held)
                              : decideForced(C, Held);
  } catch (const GiveUp &Failure) {
    Reason = Failure.Reason;
  } catch (const std::bad_alloc &) {
    Reason = SerialReason::OutOfMemory;
  }
  if (Kind != Mode::Auto)
    return {.Reason = Reason};
  // Timed as a miss, so that the next call does not try again at once.
  uint64_t Shape = shapeOf(C);
  policy(Shape).noteFailure(Reason);
  return {.Reason = Reason, .Receipt = {now(), Shape}};
}

void LoopDriver::count(SerialReason Reason) {
  if (Reason == SerialReason::Unreadable && Shared.Options.reports() &&
      !canProbe())
    Reason = SerialReason::ProbeRefused;
  Guard Held(Shared.Lock);
  ++Report.Calls;
  if (Reason == SerialReason::None) {
    ++Report.ScheduledCalls;
    Obstructed = false;
    return;
  }
  // The serial loop beats an attempt that fails, and that explains nothing.
  if (Obstructed && (Reason == SerialReason::SerialFaster ||
                     Reason == SerialReason::Remeasuring))
    return;
  Obstructed = isObstacle(Reason);
  Report.Reason = Reason;
}

void LoopDriver::bill(const Call &C, Nanoseconds Deciding, Nanoseconds Time,
                      bool Scheduled) {
  Guard Held(Shared.Lock);
  Report.Times.addOverhead(Deciding -
                           std::min(Deciding, std::exchange(ProfilingTime, 0)));
  Report.Times.addCall(C.has(SPWAVE_TILED) ? C.Args.size : C.Args.trips, Time,
                       Scheduled);
}

uint64_t LoopDriver::finish(const Call &C, const Ticket &Receipt,
                            unsigned TeamSize) {
  if (Shared.Options.Schedule.Kind == Mode::Serial || !HasOwnHelpers)
    return UINT64_MAX;
  Nanoseconds Time = now() - Receipt.Start;
  Guard Held(Shared.Lock);
  bool Tiled = C.has(SPWAVE_TILED);
  if (Receipt.Attempted) {
    if (!TeamSize && C.tiling().num_bins)
      Tiling.useFewerThreads(Receipt.Threads);
    Tiling.observeAttempt(C.Args.size, Time, /*Succeeded=*/TeamSize != 0);
  } else if (Receipt.Start && !Receipt.EntryId) {
    uint64_t Size = Tiled ? C.Args.size : C.Args.trips;
    Tiled ? Tiling.observeSerial(Size, Time)
          : policy(Receipt.Shape).noteMiss(Time);
    // The size of a nest can be far too high, as for a narrow triangle.
    if (Time < ShortCall && Size <= MaxShortSize)
      MinTrips = std::max(MinTrips, (Time < ShortCall / 2 ? 2 : 1) * Size + 1);
  }
  if (Tiled)
    return MinTrips;

  const ScheduleCache::Entries &Entries = Shared.Cache.of(this);
  auto Place = std::ranges::find(Entries, Receipt.EntryId, &CacheEntry::Id);
  if (Place == Entries.end())
    return MinTrips;
  CacheEntry &Entry = **Place;
  if (Receipt.Start && !Receipt.Used)
    Entry.Choices.observeSerial(Time);
  else if (Receipt.Start && Entry.Schedules.observe(Receipt.Used, Time))
    Entry.Choices.observeScheduled(Time);
  if (TeamSize == Entry.TeamSize || TeamSize == Receipt.Threads)
    Entry.CallsWithOtherTeam = 0;
  else if (TeamSize && ++Entry.CallsWithOtherTeam == MaxCallsWithOtherTeam)
    Shared.Cache.erase(Entry);
  return MinTrips;
}
