//===- MemoryProbe.h - Asking the kernel about memory ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The first question tries the kernel on pages that are known to be closed,
/// since qemu-user says yes to any madvise. A slower way is then used. Nothing
/// here throws, allocates or takes a lock.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_MEMORY_MEMORYPROBE_H
#define SPWAVE_RUNTIME_MEMORY_MEMORYPROBE_H

#include "runtime/support/RangeSet.h"
#include <cstdint>

namespace spwave::rt {

/// No page is smaller, so a shorter gap between readable bytes is readable.
constexpr uintptr_t MinPageBytes = 4096;

/// Whether all of [Low, High) can be read without a fault. False if the kernel
/// will not say. Costs about as much as reading the memory, and may set errno.
bool isReadable(uintptr_t Low, uintptr_t High);

/// The same for \p Offsets from \p Base. It is quickest if they ascend.
bool areReadable(const RangeList &Offsets, uintptr_t Base);

/// Like isReadable, for writing. It changes no byte.
bool isWritable(uintptr_t Low, uintptr_t High);

/// Whether most of \p Offsets from \p Base start in memory that is not
/// readable, going by a sample.
bool areMostlyUnreadable(const RangeList &Offsets, uintptr_t Base);

/// Whether the kernel answers those questions at all.
bool canProbe();

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_MEMORY_MEMORYPROBE_H
