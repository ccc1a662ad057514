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

#include "runtime/driver/Candidates.h"
#include "runtime/driver/HiddenInspection.h"
#include "runtime/driver/LoopDriver.h"
#include "runtime/driver/Shape.h"
#include "runtime/driver/Tapes.h"
#include "runtime/os/Host.h"
#include <unordered_map>
#include <xxhash.h>

using namespace spwave::rt;

/// How many patterns with a call's scalars `auto` compares it with.
static constexpr size_t MaxFingerprintsPerCall = 4;
/// A loop with ever new scalars forgets them all once it has seen this many.
static constexpr size_t MaxShapes = 4096;
/// A forced schedule is made anew once libomp has granted another team this
/// often.
static constexpr unsigned MaxCallsWithOtherTeam = 16;

static uint64_t hintOf(const Call &C) {
  uint64_t Hint = shapeOf(C);
  for (const spwave_access &Access : C.accesses())
    if (uintptr_t Base = C.base(Access.array); Access.role == SPWAVE_INDEX)
      Hint = XXH3_64bits_withSeed(&Base, sizeof Base, Hint);
  return Hint;
}

namespace {
using EntryPtr = std::shared_ptr<CacheEntry>;

/// The call that an inspection has begun in, and what it has taken so far.
struct Origin {
  uint64_t Shape, Hint;
  Nanoseconds Time, HelperTime = 0;
};

class WavefrontDriver final : public LoopDriver {
public:
  using LoopDriver::LoopDriver;

private:
  Decision choose(const Call &C, Guard &Held) override;
  void learn(const Call &C, const Ticket &Receipt, Timing T, unsigned TeamSize,
             Guard &Held) override;
  uint64_t kindOf(const Call &C) const override { return hintOf(C); }
  void clearCache() override {
    Shared.Cache.clear(Own);
    Guard Held(Lock);
    Hidden.reset();
  }

  Decision chooseForced(const Call &C, Guard &Held);
  Decision chooseByMeasuring(const Call &C, Guard &Held);
  EntryPtr lookUp(const Call &C, size_t MaxFingerprints, Guard &Held);
  EntryPtr inspectAndCache(const Call &C, Machine M, Deadline Due,
                           RowRanges Rows, Guard &Held);
  EntryPtr cache(const Call &C, Inspection Result, Origin From, Machine M,
                 Guard &Held);
  void collectHidden(const Call &C, Guard &Held);
  EntryPtr inspectIfDue(const Call &C, uint64_t Shape, Guard &Held);
  void estimateIfDue(const Call &C, uint64_t Shape, Guard &Held);
  Decision schedule(const Call &C, const EntryPtr &Entry, Variant How,
                    Ticket Receipt, Guard &Held);
  InspectionPolicy &policy(uint64_t Shape);

  LoopCache Own = {Lock};
  uint64_t NextEntryId = 1;
  std::unordered_map<uint64_t, InspectionPolicy> Policies; ///< By shape.
  /// Paces the estimates of shapes that have not run yet, which seldom pay.
  Backoff EarlyEstimates;
  std::shared_ptr<HiddenInspection> Hidden;
  Origin HiddenFrom = {};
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

/// Returns null if the helper has taken over.
EntryPtr WavefrontDriver::inspectAndCache(const Call &C, Machine M,
                                          Deadline Due, RowRanges Rows,
                                          Guard &Held) {
  // A trace of tiny iterations takes dozens of calls.
  constexpr Nanoseconds MostCalls = 64, TypicalRatio = 4;
  Nanoseconds Serial =
      isAuto() && !Hidden ? policy(shapeOf(C)).serialTime().typical() : 0;
  Origin From = {shapeOf(C), hintOf(C), 0};
  std::shared_ptr<HiddenInspection> Job;
  std::optional<Inspection> Result;
  {
    Unlocked Meanwhile(Held);
    Shared.reviewMemory();
    Nanoseconds Start = now();
    Survey Known = survey(C, Due, Rows, extrasFor(Shared.Options.Schedule));
    if (Nanoseconds Expected = TypicalRatio * (now() - Start);
        Serial && Expected > 10 * M.Wake)
      Job = HiddenInspection::start(C, Known, Expected, MostCalls * Serial);
    if (!Job)
      Result = complete(C, std::move(Known), Due);
    From.Time = now() - Start;
  }
  if (Result)
    return cache(C, std::move(*Result), From, M, Held);
  Hidden = std::move(Job);
  HiddenFrom = From;
  return nullptr;
}

void WavefrontDriver::collectHidden(const Call &C, Guard &Held) {
  if (!Hidden || !Hidden->isDone() || helperTime())
    return;
  std::shared_ptr<HiddenInspection> Job = std::exchange(Hidden, nullptr);
  Origin From = HiddenFrom;
  From.HelperTime = Job->Time;
  SerialReason Failure = Job->Failure;
  if (Job->Result)
    Failure = reasonOfFailure([&] {
      cache(C, std::move(*Job->Result), From, Shared.machineFor(), Held);
    });
  Shared.Experiments.charge(Job->Time / HelperDiscount);
  // One that has failed must not keep a core busy again soon.
  policy(From.Shape)
      .noteInspection(From.Time + Job->Time / (Failure == SerialReason::None
                                                   ? HelperDiscount
                                                   : 1),
                      Failure);
}

EntryPtr WavefrontDriver::cache(const Call &C, Inspection Result, Origin From,
                                Machine M, Guard &Held) {
  uint64_t Id = NextEntryId++;
  InspectionPolicy Known = isAuto() ? policy(From.Shape) : InspectionPolicy();
  Unlocked Meanwhile(Held);
  Nanoseconds Start = now();
  Variant Forced =
      isAuto() ? Variant() : forcedVariant(C, Result, Shared.Options.Schedule);
  Nanoseconds End = now();
  auto Entry = std::make_shared<CacheEntry>(Own, Id, std::move(Result.Key),
                                            Forced, From.Hint);
  if (Stats && !Result.Written)
    Entry->Fronts =
        std::make_shared<Wavefronts>(findWavefronts(Result.Dependences));
  Nanoseconds Profiling = now() - End;
  if (isAuto()) {
    // The inspection has measured the signals, but says little of contention.
    M.Signal = describeCosts().Signal;
    beginSearch(*Entry, C, Shared, Result, M, Known,
                From.Time + From.HelperTime);
  }
  withStats([&](LoopStats &S) {
    ++S.Inspections;
    S.InspectTime += From.Time + End - Start;
    S.HelperTime += From.HelperTime;
    S.ProfilingTime += Profiling;
    S.Fronts = Entry->Fronts;
    S.Inspector = Result.Form;
    S.Refuted = Result.Refuted ? Result.Refuted : "";
  });
  std::lock_guard Evicting(Shared.Lock);
  Shared.Cache.insert(Entry);
  return Entry;
}

Decision WavefrontDriver::schedule(const Call &C, const EntryPtr &Entry,
                                   Variant How, Ticket Receipt, Guard &Held) {
  Nanoseconds Serial = Entry->Choices.serialTime();
  Assignment Job = {.Ranges = {Entry, &Entry->Key.Ranges},
                    .Plan = std::move(How.Plan),
                    .Replayed = &Entry->Key.Replayed,
                    .MaxCopiedBytes =
                        Serial ? bytesCopiedIn(Serial) : SIZE_MAX};
  auto [Data, PackingTime] =
      How.Packed ? findTape({Shared, C, *Entry, Held, Stats.get()}, *How.Packed)
                 : FoundTape();
  if (Data) {
    Receipt.IsPacked = true;
    Job.Plan = {Data, &Data->tape().plan()};
    Job.Segments = {Data, Data->tape().segments()};
  }
  // The PackPolicy answers for that time, and not the variant.
  if (Receipt.Start)
    Receipt.Start += PackingTime;
  if (!Job.Plan) {
    Receipt.Threads = 0;
    return {{}, SerialReason::NewValues, Receipt};
  }
  Entry->Key.lendTables(C);
  if (Stats) {
    Stats->notePlan(Receipt.IsPacked ? How.Packed->plan() : Job.Plan);
    Stats->Fronts = Entry->Fronts;
    Stats->ScheduleBytes = Entry->bytes();
    Stats->TapeBytes = Data ? Data->bytes() : 0;
  }
  return {std::move(Job), SerialReason::None, Receipt};
}

static InspectionForm formOf(const Call &C) {
  if (C.has(SPWAVE_INDEPENDENT))
    return InspectionForm::Extents;
  if (C.has(SPWAVE_SKIPS_ROWS) && C.Info.audit && mayHideInspection(C))
    return InspectionForm::Ranges;
  return C.has(SPWAVE_SUMMARISED) || C.has(SPWAVE_ONLY_UPDATES) ||
                 mayHideInspection(C)
             ? InspectionForm::Summarised
             : InspectionForm::Traced;
}

void WavefrontDriver::estimateIfDue(const Call &C, uint64_t Shape,
                                    Guard &Held) {
  // An estimate takes some tens of microseconds.
  InspectionPolicy &Policy = policy(Shape);
  if (!Policy.needsEstimate() ||
      (Policy.timeSpent() ? Policy.timeSpent() < 2 * Millisecond
                          : EarlyEstimates.skips()))
    return;
  if (!Policy.timeSpent())
    EarlyEstimates.noteFailure();
  // Whatever goes wrong, this is not tried again.
  Policy.noteSample({}, formOf(C));
  InspectionSample Sample = [&] {
    Unlocked Meanwhile(Held);
    return sampleInspection(C);
  }();
  policy(Shape).noteSample(Sample, formOf(C));
}

EntryPtr WavefrontDriver::inspectIfDue(const Call &C, uint64_t Shape,
                                       Guard &Held) {
  InspectionPolicy &Policy = policy(Shape);
  Nanoseconds Start = now(), Room = Shared.Experiments.room(now());
  // To learn the real number of threads would start libomp.
  Machine Hoped = describeCosts();
  Hoped.Threads = mostThreads();
  if (Hidden || Hoped.HelperTime || !Policy.isDue(Hoped, Room) ||
      !Shared.Experiments.allowsThreads(Policy.expectedTime()))
    return nullptr;
  EntryPtr Entry;
  bool Begun = true;
  Nanoseconds Projected = 0;
  RowRanges Rows = RowRanges::Separate;
  SerialReason Failure = reasonOfFailure([&] {
    Machine M = Shared.machineFor();
    // Another attempt would not have to start libomp.
    Nanoseconds Ready = now();
    // What lies between joined rows counts as index data. If the pattern seems
    // to change, that may be the cause.
    if (Policy.isFirst() && canJoinRows(C) && Shared.tracksPages())
      Rows = RowRanges::Joined;
    Deadline Due = Policy.deadline(M.Threads, Start);
    // The pattern may be an old one that has not been looked for lately.
    Begun = Policy.isDue(M, Room) &&
            !(Entry = lookUp(C, MaxFingerprintsPerCall, Held));
    try {
      if (Begun)
        Entry = inspectAndCache(C, M, Due, Rows, Held);
    } catch (const TooDear &Early) {
      Projected = now() - Ready + Early.Rest;
    }
  });
  if (!Begun)
    return Entry;
  Nanoseconds Spent = now() - Start - (Stats ? Stats->ProfilingTime : 0);
  Shared.Experiments.charge(Spent);
  if (Projected)
    policy(Shape).noteProjection(Projected);
  else if (Entry || Failure != SerialReason::None)
    policy(Shape).noteInspection(Spent, Failure, Rows);
  return Entry;
}

Decision WavefrontDriver::chooseForced(const Call &C, Guard &Held) {
  EntryPtr Entry = lookUp(C, SIZE_MAX, Held);
  if (!Entry)
    Entry = inspectAndCache(C, {}, {}, RowRanges::Separate, Held);
  // It gets all the threads there are, which shows when there are more.
  return schedule(C, Entry, Entry->Forced,
                  {.EntryId = Entry->Id, .Threads = UINT32_MAX}, Held);
}

Decision WavefrontDriver::chooseByMeasuring(const Call &C, Guard &Held) {
  uint64_t Shape = shapeOf(C);
  auto RunSerially = [&](SerialReason Reason, const CacheEntry *Entry) {
    return Decision{{},
                    Reason,
                    {.Start = now(),
                     .Shape = Shape,
                     .EntryId = Entry ? Entry->Id : 0,
                     .Rests = Reason != SerialReason::Remeasuring}};
  };

  collectHidden(C, Held);
  // The serial loop is right for any pattern, so a guess will do to choose it.
  uint64_t Hint = hintOf(C);
  if (auto Guess = std::ranges::find(Own.Entries, Hint, &CacheEntry::Hint);
      Guess != Own.Entries.end()) {
    Tuner &Choices = (*Guess)->Choices;
    Machine M = Shared.machineFor();
    Nanoseconds Room = Shared.Experiments.room(now());
    if (Choices.choose(M, Room).What == Tuner::Serial &&
        !wantsCandidate(**Guess, M, Room))
      return RunSerially(Choices.reason(M), Guess->get());
  }

  estimateIfDue(C, Shape, Held);
  Nanoseconds Start = now();
  EntryPtr Entry = policy(Shape).shouldLookUp()
                       ? lookUp(C, MaxFingerprintsPerCall, Held)
                       : nullptr;
  Nanoseconds Validation = now() - Start;
  if (!Entry)
    Entry = inspectIfDue(C, Shape, Held);
  if (!Entry)
    return RunSerially(Hidden ? SerialReason::Planning
                       : Shared.Experiments.allowsThreads()
                           ? policy(Shape).reasonToWait()
                           : SerialReason::Trifle,
                       nullptr);
  policy(Shape).noteHit();

  Machine M = Shared.machineFor();
  proposeIfDue({Shared, C, *Entry, Held, Stats.get()}, M);
  M.HelperTime = helperTime();
  Tuner::Choice Chosen =
      Entry->Choices.choose(M, Shared.Experiments.room(now()));
  if (Chosen.What == Tuner::Serial)
    return RunSerially(Entry->Choices.reason(M), Entry.get());
  const Variant &How = Entry->Choices.variant(Chosen.What);
  return schedule(
      C, Entry, How,
      {now() - Validation, Shape, Entry->Id, Chosen, Chosen.Threads}, Held);
}

Decision WavefrontDriver::choose(const Call &C, Guard &Held) {
  Decision D;
  SerialReason Failure = reasonOfFailure([&] {
    D = isAuto() ? chooseByMeasuring(C, Held) : chooseForced(C, Held);
  });
  if (Failure != SerialReason::None)
    return {.Reason = Failure, .Receipt = {.Shape = shapeOf(C)}};
  if (D.Job.Plan) {
    Held.unlock();
    Shared.reviewMemory();
  }
  return D;
}

void WavefrontDriver::learn(const Call &, const Ticket &Receipt, Timing T,
                            unsigned TeamSize, Guard &Held) {
  if (Stats)
    Stats->PackedCalls += Receipt.IsPacked && TeamSize;
  if (isAuto() && !Receipt.EntryId)
    return policy(Receipt.Shape).noteMiss(T.End - T.Start, T.Calls);
  auto Place = std::ranges::find(Own.Entries, Receipt.EntryId, &CacheEntry::Id);
  if (Place == Own.Entries.end())
    return;
  EntryPtr Entry = *Place; // NOLINT: it must outlast the lock.
  if (isAuto()) {
    if (Receipt.Threads && !TeamSize)
      Entry->Choices.distrust();
    Nanoseconds Loss = Entry->Choices.observe(Receipt.Chosen, T);
    Shared.Experiments.charge(Loss);
    policy(Receipt.Shape).noteGain(-Loss);
    Entry->Packing.noteCalls(T.End - T.Start, T.Calls, Receipt.IsPacked);
    dropUnusedTape(*Entry);
  } else if (TeamSize == Entry->Forced.Threads) {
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
