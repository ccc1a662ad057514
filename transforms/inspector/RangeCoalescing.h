//===- RangeCoalescing.h - Joins the markers of neighbouring bytes --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The elements of a small block, and the fields of a row's descriptor, are
/// each an access of their own. To an inspector they are one range:
///
///     Touch(p, p + 8); Touch(p + 8, p + 16);    becomes    Touch(p, p + 16);
///
/// The joined range has no holes.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSPECTOR_RANGECOALESCING_H
#define SPWAVE_TRANSFORMS_INSPECTOR_RANGECOALESCING_H

#include "transforms/inspector/InspectorSlice.h"

namespace spwave {

/// Leaves some entries of the slice's table of accesses without a marker.
void coalesceRanges(InspectorSlice &S);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSPECTOR_RANGECOALESCING_H
