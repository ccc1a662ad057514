//===- Tapes.h - Keeping a pattern's tapes fresh ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_TAPES_H
#define SPWAVE_RUNTIME_DRIVER_TAPES_H

#include "runtime/driver/CachedCall.h"

namespace spwave::rt {

/// Makes room in the cache for a tape, and returns whether there is any.
bool reserveTape(const CachedCall &On);

/// Gives \p Packed a new tape, in \p Room if that is given. It gets none if the
/// call does not suit one. Returns the time that this has taken.
Nanoseconds pack(const CachedCall &On, PackedSchedule &Packed,
                 std::optional<BlankTape> Room = std::nullopt);

struct FoundTape {
  std::shared_ptr<PackedData> Data = nullptr; ///< Null if there is none.
  Nanoseconds PackingTime = 0;
};

/// Finds a tape that holds what the call reads, or makes one if that is due.
FoundTape findTape(const CachedCall &On, PackedSchedule &Packed);

/// Frees the tape of a variant that has lost to the serial loop.
void dropUnusedTape(CacheEntry &Entry);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_TAPES_H
