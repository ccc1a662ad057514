//===- Candidates.cpp - Making a pattern's variants -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Candidates.h"
#include "runtime/driver/Tapes.h"
#include "runtime/os/Host.h"
#include "runtime/scheduler/Owners.h"
#include "runtime/scheduler/Pipeline.h"

using namespace spwave::rt;

/// A loop that is inspected at once is compared with the serial one after this.
static constexpr unsigned PresumedCalls = 12;

Extras spwave::rt::extrasFor(ScheduleSetting Setting) {
  if (Setting.Kind == Mode::Auto)
    return Extras::IfPromising;
  bool IsForced = Setting.Kind == Mode::Pipeline ||
                  (Setting.Kind == Mode::Scramble && Setting.Seed % 2);
  return IsForced ? Extras::Always : Extras::Never;
}

static Schedule forcedSchedule(const Inspection &Found,
                               ScheduleSetting Setting) {
  constexpr unsigned ScrambledOwners = 3;
  if (Found.Written)
    return scheduleEqualOwners(*Found.Written, Setting.Kind == Mode::Scramble
                                                   ? ScrambledOwners
                                                   : Found.TeamSize);
  if (!Found.Parts)
    return buildSchedule(Found.Dependences, Setting, Found.TeamSize);
  if (Setting.Kind == Mode::Pipeline)
    return schedulePipeline(Found.Dependences, *Found.Parts, Found.TeamSize,
                            /*Latency=*/0)
        .Plan;
  Schedule Plan =
      scheduleFinestPipeline(*Found.Parts, std::min(Found.TeamSize, 2U));
  Plan.Tail.IsReluctant = true;
  return Plan;
}

Variant spwave::rt::forcedVariant(const Call &C, const Inspection &Found,
                                  ScheduleSetting Setting) {
  Variant Forced = toVariant(forcedSchedule(Found, Setting));
  Forced.Threads = Found.TeamSize;
  if (Setting.Kind == Mode::Packed && canPack(C, Found.Key))
    Forced.Packed = std::make_shared<PackedSchedule>(
        orderForLanes(Forced.Plan->copy(), Found.Dependences));
  return Forced;
}

void spwave::rt::beginSearch(CacheEntry &Entry, const Call &C,
                             const Context &Shared, Inspection &Found,
                             const Machine &M, const InspectionPolicy &Known,
                             Nanoseconds Time) {
  size_t Bytes = BlankTape::mostBytes(Entry.Key.PackedBytes) +
                 2 * Found.Dependences.bytes();
  // To hash the values before each call costs more than a tape gains.
  bool MayPack = !Found.Written && canPack(C, Entry.Key) &&
                 Bytes < Context::cacheCapacity() && Shared.tracksPages();
  // A pipeline is made in one pass over links that took many reports each, and
  // iterations without edges are only dealt out.
  bool HasEdges = Found.Dependences.hasEdges();
  Nanoseconds FirstDraft = Found.Parts || !HasEdges ? Time / 8 : Time,
              Scheduling = HasEdges ? Known.scheduling() : 0;
  Entry.Search = std::make_unique<ScheduleSearch>(
      std::move(Found.Dependences), M, Known.expectedTime(), MayPack,
      std::move(Found.Parts), std::move(Found.Written));
  Entry.Choices = Tuner(Known.serialTime(), Known.timeSpent(), Time);
  // Until it has been measured, each pass over the graph, the matrix or the
  // tape's pages is taken to cost what the inspection has.
  Entry.Drafts.InspectionTime = Time;
  Entry.Packing = PackPolicy(Time);
  Entry.Drafts.Times = {FirstDraft + Scheduling, 2 * Time};
  if (M.Threads > 1)
    Entry.Drafts.Times[Tuner::Packed] += Scheduling;
  Entry.Drafts.IsPaid = Scheduling <= std::max(Time, Known.expectedTime() / 3);
}

/// What \p Time of the helper's costs the program. Its core is not quite free,
/// and a loop that gains from threads has to do without it.
static Nanoseconds hiddenCost(Nanoseconds Time, const Tuner &Choices,
                              const Machine &M) {
  double Lost = Choices.variant(Tuner::Best).Threads < M.Threads
                    ? 0
                    : std::min(Choices.savedShare(), 1.0 / M.Threads);
  return Time / HelperDiscount +
         static_cast<Nanoseconds>(Lost * static_cast<double>(Time));
}

/// A short draft is not worth a thread, nor a call that goes without it.
static bool isWorthHiding(const CacheEntry &Entry, Tuner::Kind Kind,
                          const Machine &M) {
  Nanoseconds Serial = Entry.Choices.serialTime();
  return M.Threads > 1 && Serial && !Entry.Drafts.LacksHelper &&
         Entry.Drafts.Times[Kind] > std::max(Serial, 10 * M.Wake);
}

static std::optional<Tuner::Kind> dueKind(const CacheEntry &Entry,
                                          const Machine &M, Nanoseconds Room) {
  if (!Entry.Search || M.HelperTime || !Entry.Choices.isOpen())
    return std::nullopt;
  auto IsDue = [&](Tuner::Kind Kind, Nanoseconds More) {
    Nanoseconds Time = Entry.Drafts.Times[Kind];
    More += isWorthHiding(Entry, Kind, M) ? hiddenCost(Time, Entry.Choices, M)
                                          : Time;
    if (Entry.Search->needsGraph(Kind == Tuner::Packed))
      More += Entry.Drafts.InspectionTime;
    return Entry.Choices.wantsCandidate(Kind, More, Room);
  };
  bool HasLanes = Entry.Search->hasMoreLanes();
  // Where threads have not helped, lanes are the better hope.
  bool PrefersLanes = HasLanes && Entry.Choices.prefersSerial() &&
                      (M.Threads == 1 || Entry.Search->hasProposed());
  if (!PrefersLanes && (Entry.Drafts.IsPaid || IsDue(Tuner::InPlace, 0)))
    return Tuner::InPlace;
  if (HasLanes && Entry.Packing.mayRepack() &&
      IsDue(Tuner::Packed, Entry.Packing.cost()))
    return Tuner::Packed;
  return std::nullopt;
}

static bool isReady(const CacheEntry &Entry, const Machine &M) {
  return Entry.Drafts.Pending && Entry.Drafts.Pending->IsDone &&
         !M.HelperTime && Entry.Choices.isOpen();
}

bool spwave::rt::wantsCandidate(const CacheEntry &Entry, const Machine &M,
                                Nanoseconds Room) {
  return isReady(Entry, M) || dueKind(Entry, M, Room);
}

/// Tells the search how its latest proposal has fared, and of a new machine.
static void update(CacheEntry &Entry, const Machine &M) {
  Tuner &Choices = Entry.Choices;
  if (Choices.takeNewBest())
    Entry.Search->accept();
  // While a schedule wins, only more cores are a reason to start afresh.
  if (!Entry.Search->suits(M) &&
      (Choices.prefersSerial() || M.Threads > Entry.Search->cores()))
    Entry.Search->restart(M, Choices.serialTime());
}

static void propose(CacheEntry &Entry, Tuner::Kind Kind, Variant New,
                    Nanoseconds Cost) {
  Entry.Drafts.IsPaid = false;
  Entry.Choices.propose(Kind, std::move(New), Cost);
}

/// Packs what \p Made has ordered, if anything, and starts its trial.
static void adopt(const CachedCall &On, Draft &Made, const Machine &M) {
  CacheEntry &Entry = On.Entry;
  Nanoseconds Hidden = Made.IsHidden ? Made.Time : 0;
  Nanoseconds Cost = Made.InspectionTime + Made.Time - Hidden;
  On.charge(Cost);
  Cost += hiddenCost(Hidden, Entry.Choices, M);
  if (On.Stats)
    On.Stats->HelperTime += Hidden;
  // There will be no more candidates.
  if (Made.Failure != SerialReason::None)
    throw GiveUp(Made.Failure);
  Entry.Drafts.Times[Made.Kind] = Made.Time;
  Variant Next = std::move(Made.Unpacked);
  if (Made.Lanes && canPack(On.C, Entry.Key)) {
    auto Packed = std::make_shared<PackedSchedule>(std::move(*Made.Lanes));
    Cost += pack(On, *Packed, std::move(Made.Room));
    // It falls back on what is current.
    if (Packed->Data)
      Next = {Packed->plan()->threads(),
              Made.IsLosing ? nullptr : Entry.Choices.variant(Tuner::Best).Plan,
              Packed};
  }
  Entry.Search = std::move(Made.Search);
  if (Next.Threads && !Entry.Choices.serialTime())
    Entry.Choices.presume(std::exchange(Next, {}), PresumedCalls);
  propose(Entry, Made.Kind, std::move(Next), Cost);
}

/// Borrows the search, and gives it back its graph if that has been freed.
static std::shared_ptr<Draft> beginDraft(const CachedCall &On, Tuner::Kind Kind,
                                         const Machine &M) {
  CacheEntry &Entry = On.Entry;
  const Variant &Best = Entry.Choices.variant(Tuner::Best);
  auto New = std::make_shared<Draft>(
      std::move(Entry.Search), Kind, Best.Packed ? nullptr : Best.Plan,
      Entry.Choices.prefersSerial(), Entry.Key.PackedBytes,
      isWorthHiding(Entry, Kind, M));
  if (!New->Search->needsGraph(Kind == Tuner::Packed))
    return New;
  Nanoseconds Start = now();
  if (On.Stats)
    ++On.Stats->Inspections;
  {
    Unlocked Meanwhile(On.Held);
    New->Search->restore(inspect(On.C, {}, RowRanges::Joined).Dependences);
  }
  New->InspectionTime = now() - Start;
  return New;
}

void spwave::rt::proposeIfDue(const CachedCall &On, const Machine &M) {
  CacheEntry &Entry = On.Entry;
  if (isReady(Entry, M))
    return adopt(On, *std::exchange(Entry.Drafts.Pending, nullptr), M);
  std::optional<Tuner::Kind> Due =
      dueKind(Entry, M, On.Shared.Experiments.room(now()));
  if (!Due)
    return;
  Tuner::Kind Kind = *Due;
  update(Entry, M);
  if (Kind == Tuner::Packed ? !canPack(On.C, Entry.Key) || !reserveTape(On)
                            : Entry.Search->isExhausted())
    return propose(Entry, Kind, {}, 0);
  // Another thread may have borrowed it while the lock was free.
  if (!Entry.Search)
    return;

  std::shared_ptr<Draft> New = beginDraft(On, Kind, M);
  if (!New->IsHidden) {
    {
      Unlocked Meanwhile(On.Held);
      New->make();
    }
    adopt(On, *New, M);
  } else if (startHelper([New] { New->make(); }, Entry.Drafts.Times[Kind])) {
    Entry.Drafts.Pending = std::move(New);
  } else {
    // The draft is dearer than was thought, and has to wait for that.
    Entry.Drafts.LacksHelper = !helperTime();
    Entry.Search = std::move(New->Search);
    On.charge(New->InspectionTime);
  }
}
