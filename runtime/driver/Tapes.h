//===- Tapes.h - Keeping a pattern's tapes fresh ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_TAPES_H
#define SPWAVE_RUNTIME_DRIVER_TAPES_H

#include "runtime/driver/CachedCall.h"

namespace spwave::rt {

/// Gives \p Packed a new tape, and returns it. Returns null if there is no
/// room, or the data does not suit one.
std::shared_ptr<PackedData> pack(const CachedCall &On, PackedSchedule &Packed);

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
