//===- ScheduleCache.h - The patterns that have been inspected ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_SCHEDULECACHE_H
#define SPWAVE_RUNTIME_DRIVER_SCHEDULECACHE_H

#include "runtime/inspector/Pattern.h"
#include "runtime/stats/ScheduleProfile.h"
#include "runtime/tuning/ScheduleAutotuner.h"
#include "runtime/tuning/Tuner.h"
#include "runtime/validation/Validator.h"
#include <map>

namespace spwave::rt {

class LoopDriver;

/// A pattern and its schedules. Calls that are under way share ownership, so an
/// entry may be evicted at any time.
struct CacheEntry {
  const LoopDriver *Owner;
  const uint64_t Id;
  const Pattern Key;

  const unsigned TeamSize; ///< What the schedules were made for.

  // The rest changes, under the runtime's lock.
  ScheduleAutotuner Schedules;
  Tuner Choices;
  /// A hash of the scalars and of where the index arrays last were. It guides
  /// the search and proves nothing.
  uint64_t Hint;
  uint64_t Uses = 0;
  unsigned CallsWithOtherTeam = 0;
  uint64_t LastUse = 0;
  size_t Charge = 0; ///< What it counts towards MaxCacheBytes.

  std::shared_ptr<const Wavefronts> Fronts = nullptr; ///< For the report.
  Validator Guard = {}; ///< Has a lock of its own.
};

/// The entries of all loops, within the limits of Limits.h. Not thread-safe.
class ScheduleCache {
public:
  using Entries = std::vector<std::shared_ptr<CacheEntry>>;

  /// One loop's entries, most recently used first.
  const Entries &of(const LoopDriver *Owner) { return ByLoop[Owner]; }

  /// Throws GiveUp if \p Entry alone is over the limit.
  void insert(std::shared_ptr<CacheEntry> Entry);
  void touch(CacheEntry &Entry);
  void erase(const CacheEntry &Entry);
  void clear();

private:
  std::map<const LoopDriver *, Entries> ByLoop;
  size_t Bytes = 0;
  uint64_t Time = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_SCHEDULECACHE_H
