//===- Candidates.cpp - Making a pattern's variants -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/Candidates.h"
#include "runtime/driver/Tapes.h"

using namespace spwave::rt;

Variant spwave::rt::toVariant(std::optional<Schedule> S) {
  if (!S)
    return {};
  S->dropLastIteration();
  return {S->threads(), std::make_shared<Schedule>(std::move(*S))};
}

Variant spwave::rt::forcedVariant(const Call &C, const Inspection &Found,
                                  ScheduleSetting Setting) {
  constexpr uint32_t Width = 16;
  Variant Forced =
      toVariant(buildSchedule(Found.Dependences, Setting, Found.TeamSize));
  Forced.Threads = Found.TeamSize;
  if (Setting.Kind == Mode::Packed && canPack(C, Found.Key))
    Forced.Packed = std::make_shared<PackedSchedule>(
        orderForLanes(Forced.Plan->copy(), Found.Dependences, Width));
  return Forced;
}

bool spwave::rt::isWorthPacking(const Call &C, const Inspection &Found,
                                const Settings &Options) {
  size_t Bytes =
      Tape::mostBytes(Found.Key.PackedBytes) + 2 * Found.Dependences.bytes();
  // To hash the values before each call costs more than a tape gains.
  return canPack(C, Found.Key) && Bytes < Context::cacheCapacity() &&
         Options.TrackPages && PageWatch::isAvailable();
}

static bool wantsPacked(const CacheEntry &Entry, Nanoseconds Room) {
  return Entry.Search && Entry.Search->hasMoreLanes() &&
         Entry.Choices.isOpen() &&
         Entry.Packing.wantsCandidate(Room, Entry.Choices.serialTime());
}

bool spwave::rt::wantsCandidate(const CacheEntry &Entry, Nanoseconds Room) {
  return Entry.Choices.wantsCandidate(Room) || wantsPacked(Entry, Room);
}

static Variant nextInPlace(const CachedCall &On, ScheduleSearch &Search) {
  Unlocked Meanwhile(On.Held);
  Variant Next = toVariant(Search.propose());
  Search.shrink();
  return Next;
}

/// It falls back on what is current.
static Variant nextPacked(const CachedCall &On, ScheduleSearch &Search) {
  Variant Best = On.Entry.Choices.variant(Tuner::Best);
  bool IsLosing = On.Entry.Choices.prefersSerial();
  std::optional<LaneSchedule> Lanes;
  {
    Unlocked Meanwhile(On.Held);
    Lanes =
        Search.proposeLanes(Best.Packed ? nullptr : Best.Plan.get(), IsLosing);
    Search.shrink();
  }
  if (!Lanes || !canPack(On.C, On.Entry.Key))
    return {};
  auto Packed = std::make_shared<PackedSchedule>(std::move(*Lanes));
  if (!pack(On, *Packed))
    return {};
  return {Packed->plan()->threads(), IsLosing ? nullptr : Best.Plan, Packed};
}

/// Tells the search how its latest proposal has fared, and of a new machine.
static void update(CacheEntry &Entry, const Machine &M) {
  Tuner &Choices = Entry.Choices;
  if (Choices.takeNewBest()) {
    Entry.Search->accept();
    if (Choices.variant(Tuner::Best).Packed && !Choices.prefersSerial())
      Entry.Packing.noteWin();
  }
  // While a schedule wins, only more cores are a reason to start afresh.
  if (!Entry.Search->suits(M) &&
      (Choices.prefersSerial() || M.Threads > Entry.Search->cores()))
    Entry.Search->restart(M, Choices.serialTime());
}

void spwave::rt::proposeIfDue(const CachedCall &On, const Machine &M) {
  CacheEntry &Entry = On.Entry;
  Nanoseconds Start = now(), Room = On.Shared.Experiments.room(Start);
  if (!wantsCandidate(Entry, Room))
    return;
  if (Entry.Search)
    update(Entry, M);
  bool Packs = wantsPacked(Entry, Room);
  if (!Packs && (!Entry.Search || Entry.Search->isExhausted()))
    return Entry.Choices.propose({}, 0);

  // If anything throws, there will be no more candidates.
  std::unique_ptr<ScheduleSearch> Search = std::move(Entry.Search);
  if (Search->needsGraph(Packs)) {
    if (On.Stats)
      ++On.Stats->Inspections;
    Unlocked Meanwhile(On.Held);
    Search->restore(inspect(On.C).Dependences);
  }
  Variant Next = Packs ? nextPacked(On, *Search) : nextInPlace(On, *Search);
  Entry.Search = std::move(Search);
  Nanoseconds Cost = now() - Start;
  On.charge(Cost);
  if (Packs)
    Entry.Packing.noteCandidate(Cost);
  Entry.Choices.propose(std::move(Next), Cost);
}
