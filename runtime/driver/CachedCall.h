//===- CachedCall.h - A call whose pattern is known -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_CACHEDCALL_H
#define SPWAVE_RUNTIME_DRIVER_CACHEDCALL_H

#include "runtime/driver/Context.h"
#include "runtime/stats/LoopStats.h"

namespace spwave::rt {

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

/// A call, and the entry that has its pattern. Functions that take one need the
/// loop's lock, and release it while they work.
struct CachedCall {
  /// Notes time that has gone into schedules and tapes.
  void charge(Nanoseconds Time) const {
    Shared.Experiments.charge(Time);
    if (Stats)
      Stats->InspectTime += Time;
  }

  Context &Shared;
  const Call &C;
  CacheEntry &Entry;
  std::unique_lock<std::mutex> &Held;
  LoopStats *Stats; ///< Null without a report.
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_CACHEDCALL_H
