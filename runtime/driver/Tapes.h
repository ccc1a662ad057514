//===- Tapes.h - Keeping a pattern's tapes fresh ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_TAPES_H
#define SPWAVE_RUNTIME_DRIVER_TAPES_H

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

/// Serves one call that has the pattern of an entry. Its members need the
/// loop's lock, and release it while they work.
struct Tapes {
  /// Gives \p Packed a new tape, and returns it. Returns null if there is no
  /// room, or the data does not suit one.
  std::shared_ptr<PackedData> pack(PackedSchedule &Packed);

  /// Returns a tape that holds what the call reads, or null if that must stay
  /// in place.
  std::shared_ptr<PackedData> find(PackedSchedule &Packed);

  Context &Shared;
  const Call &C;
  CacheEntry &Entry;
  std::unique_lock<std::mutex> &Held;
  std::optional<LoopStats> &Stats;
  Nanoseconds PackingTime = 0;
};

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_TAPES_H
