//===- RangeCoalescing.h - Makes one marker stand for several -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSPECTOR_RANGECOALESCING_H
#define SPWAVE_TRANSFORMS_INSPECTOR_RANGECOALESCING_H

#include "transforms/inspector/InspectorSlice.h"

namespace spwave {

/// Leaves some entries of the slice's table of accesses without a marker.
void coalesceRanges(InspectorSlice &S);

/// Whether ranges and segments must stay as they are, or ranges may gain holes.
enum class Precision : uint8_t { Exact, Hulls };

/// Replaces the markers of a loop's rounds by one before it where it can, and
/// drops a Touch that repeats an earlier one. The work of a Touch must no
/// longer matter. \p Accesses is the table that their ids refer to.
void batchMarkers(llvm::Function &F, llvm::ArrayRef<spwave_access> Accesses,
                  Precision Wanted);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSPECTOR_RANGECOALESCING_H
