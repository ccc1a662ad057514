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

/// \p F must have no Touch marker whose work or segment still matters.
/// It also drops a Touch that repeats an earlier one. \p Accesses is the table
/// that their ids refer to.
void batchMarkers(llvm::Function &F, llvm::ArrayRef<spwave_access> Accesses);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSPECTOR_RANGECOALESCING_H
