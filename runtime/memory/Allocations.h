//===- Allocations.h - Memory that the program does not map itself --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Registering pages with userfaultfd splits their mapping, and keeps it from
/// merging. Then mremap fails across the seam. So only memory that the program
/// has from the loader or from glibc's malloc is registered:
///
///  - Static data, the heap, and the arenas of threads. Nobody moves these, so
///    just the pages of the index data are taken.
///  - A chunk that malloc has mapped by itself. It is taken whole, so that
///    realloc can still move it.
///  - The first thread's stack, also whole, since its limit applies to one
///    mapping. WriteProtection adds that.
///
/// Arenas and chunks are recognised by their headers, which are read through
/// the kernel and only if resident. Whether a write is noticed never depends on
/// a guess being right.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_MEMORY_ALLOCATIONS_H
#define SPWAVE_RUNTIME_MEMORY_ALLOCATIONS_H

#include "runtime/support/RangeSet.h"

namespace spwave::rt {

struct Allocations {
  RangeList Parts; ///< Of static data, the heap and arenas.
  RangeList Whole; ///< Chunks and the stack.
};

/// The pages of the loaded objects' writable segments. Takes the loader's lock.
RangeList findStaticData();

/// What may be registered for the sake of \p Pages. \p Anonymous is all private
/// anonymous memory with neighbours joined, and \p Fixed is static data and the
/// heap. May set errno.
Allocations findAllocations(const RangeList &Pages, const RangeList &Anonymous,
                            const RangeList &Fixed);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_MEMORY_ALLOCATIONS_H
