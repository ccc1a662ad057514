//===- Shape.h - Which calls are taken to be alike ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_SHAPE_H
#define SPWAVE_RUNTIME_DRIVER_SHAPE_H

#include "runtime/support/Call.h"
#include <xxhash.h>

namespace spwave::rt {

/// A hash of the size and the scalars of \p C. It is safe outside a visit.
inline uint64_t shapeOf(const Call &C) {
  return XXH3_64bits_withSeed(C.Args.scalars, C.scalars().size_bytes(),
                              C.size());
}

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_SHAPE_H
