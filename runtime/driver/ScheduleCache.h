//===- ScheduleCache.h - The patterns that have been inspected ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_SCHEDULECACHE_H
#define SPWAVE_RUNTIME_DRIVER_SCHEDULECACHE_H

#include "runtime/driver/Draft.h"
#include "runtime/inspector/Pattern.h"
#include "runtime/packing/PackedData.h"
#include "runtime/stats/ScheduleProfile.h"
#include "runtime/tuning/PackPolicy.h"
#include "runtime/validation/Validator.h"
#include <set>

namespace spwave::rt {

struct LoopCache;

struct PackedSchedule {
  explicit PackedSchedule(LaneSchedule Order)
      : Lanes(std::make_shared<LaneSchedule>(std::move(Order))) {}

  /// It does not keep the tape alive.
  std::shared_ptr<const Schedule> plan() const { return {Lanes, &Lanes->Plan}; }

  const std::shared_ptr<const LaneSchedule> Lanes;
  /// Null if it has gone stale. It changes, under the lock of the loop.
  std::shared_ptr<PackedData> Data = nullptr;
};

/// A pattern and its schedules. Calls that are under way share ownership, so an
/// entry may be evicted at any time.
struct CacheEntry {
  /// Those of the pattern, the schedules and the search.
  size_t bytes() const;

  LoopCache &Owner;
  const uint64_t Id;
  const Pattern Key;
  /// The one schedule of a forced mode, and the team that it was made for.
  const Variant Forced;

  // The rest changes, under the owner's lock.
  /// A hash of the scalars and of where the index arrays last were. It guides
  /// the search and proves nothing.
  uint64_t Hint;
  Tuner Choices = Tuner();
  PackPolicy Packing = PackPolicy();
  /// Null while a draft has borrowed it, and once one has failed.
  std::unique_ptr<ScheduleSearch> Search = nullptr;
  Drafting Drafts = Drafting();
  unsigned CallsWithOtherTeam = 0;
  uint64_t LastUse = 0;
  size_t Charge = 0; ///< What it counts towards the capacity.
  bool IsChargedForTape = false;

  std::shared_ptr<const Wavefronts> Fronts = nullptr; ///< For the report.
  Validator Guard = Validator(); ///< Has a lock of its own.
};

/// One loop's entries, most recently used first.
struct LoopCache {
  std::mutex &Lock;
  std::vector<std::shared_ptr<CacheEntry>> Entries = {};
};

/// Keeps the entries of all loops within a capacity. Members take
/// the loops' locks, and are not thread-safe, except for touch().
class ScheduleCache {
public:
  /// Throws GiveUp if \p Entry alone is over the limit.
  void insert(std::shared_ptr<CacheEntry> Entry);
  /// Needs only the lock of the owner, which the caller holds.
  void touch(CacheEntry &Entry);
  /// Counts a tape towards \p Entry, unless it has one. Returns false if that
  /// does not fit beside the other entries.
  bool chargeForTape(CacheEntry &Entry);
  void erase(const CacheEntry &Entry);
  void clear(LoopCache &Loop);
  void clear();
  /// Evicts what no longer fits.
  void setCapacity(size_t NewCapacity);

private:
  std::set<LoopCache *> Loops;
  size_t Bytes = 0, Capacity = SIZE_MAX;
  std::atomic<uint64_t> Time = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_SCHEDULECACHE_H
