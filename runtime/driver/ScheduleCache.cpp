//===- ScheduleCache.cpp - The patterns that have been inspected ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/driver/ScheduleCache.h"
#include "runtime/support/Limits.h"

using namespace spwave::rt;

size_t CacheEntry::bytes() const {
  size_t Total = Key.bytes() + (Search ? Search->bytes() : 0);
  for (const Variant *V : {&Forced, &Choices.variant(Tuner::Best),
                           &Choices.variant(Tuner::Candidate)})
    Total += (V->Plan ? V->Plan->bytes() : 0) +
             (V->Packed ? V->Packed->plan()->bytes() : 0);
  return Total;
}

static auto locate(const CacheEntry &Entry) {
  return std::ranges::find(Entry.Owner.Entries, &Entry,
                           &std::shared_ptr<CacheEntry>::get);
}

/// The least recently used entry of \p Loops, which must have one.
static const CacheEntry &oldestOf(const auto &Loops) {
  const CacheEntry *Oldest = nullptr;
  uint64_t LastUse = UINT64_MAX;
  for (LoopCache *Loop : Loops) {
    std::lock_guard Held(Loop->Lock);
    if (!Loop->Entries.empty() && Loop->Entries.back()->LastUse < LastUse) {
      Oldest = Loop->Entries.back().get();
      LastUse = Oldest->LastUse;
    }
  }
  assert(Oldest && "more bytes are charged than the entries have");
  return *Oldest;
}

void ScheduleCache::insert(std::shared_ptr<CacheEntry> Entry) {
  // A search has yet to make its schedule, and a candidate beside that.
  size_t Later = Entry->Search ? Entry->Key.Trips * sizeof(uint32_t) : 0;
  size_t Needed = Entry->Charge =
      2 * (Entry->bytes() + Later) - Entry->Key.bytes();
  if (Needed > Capacity)
    throw GiveUp(SerialReason::OutOfMemory);
  LoopCache &Own = Entry->Owner;
  Loops.insert(&Own);
  // Only this class changes the size.
  if (Own.Entries.size() == MaxPatternsPerLoop)
    erase(oldestOf(std::array{&Own}));
  while (Bytes + Needed > Capacity)
    erase(oldestOf(Loops));
  std::lock_guard Held(Own.Lock);
  Entry->LastUse = ++Time;
  Own.Entries.insert(Own.Entries.begin(), std::move(Entry));
  Bytes += Needed;
}

void ScheduleCache::touch(CacheEntry &Entry) {
  Entry.LastUse = ++Time;
  if (auto Place = locate(Entry); Place != Entry.Owner.Entries.end())
    std::rotate(Entry.Owner.Entries.begin(), Place, Place + 1);
}

bool ScheduleCache::chargeForTape(CacheEntry &Entry) {
  std::lock_guard Held(Entry.Owner.Lock);
  size_t More =
      Entry.IsChargedForTape ? 0 : BlankTape::mostBytes(Entry.Key.PackedBytes);
  if (Bytes + More > Capacity || locate(Entry) == Entry.Owner.Entries.end())
    return false;
  Entry.IsChargedForTape = true;
  Entry.Charge += More;
  Bytes += More;
  return true;
}

void ScheduleCache::erase(const CacheEntry &Entry) {
  LoopCache &Own = Entry.Owner;
  std::lock_guard Held(Own.Lock);
  if (auto Place = locate(Entry); Place != Own.Entries.end()) {
    assert(Bytes >= Entry.Charge);
    Bytes -= Entry.Charge;
    Own.Entries.erase(Place);
  }
}

void ScheduleCache::setCapacity(size_t NewCapacity) {
  Capacity = NewCapacity;
  while (Bytes > Capacity)
    erase(oldestOf(Loops));
}

void ScheduleCache::clear(LoopCache &Loop) {
  while (!Loop.Entries.empty())
    erase(oldestOf(std::array{&Loop}));
  Loops.erase(&Loop);
}

void ScheduleCache::clear() {
  while (!Loops.empty())
    clear(**Loops.begin());
}
