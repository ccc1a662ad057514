//===- DirectInspector.h - Finds ranges and dependence edges --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits spwave_loop_info::survey. It finds the range of each access, verifies
/// the properties that proofs used, and reports the links of the simplified
/// relations. For a loop whose relations are all solved, this is the whole
/// inspector: the *direct* form of Venkat et al., section II-C. An affine nest
/// has none. See AffineChecks.h.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSPECTOR_DIRECTINSPECTOR_H
#define SPWAVE_TRANSFORMS_INSPECTOR_DIRECTINSPECTOR_H

#include "transforms/inspector/InspectorSlice.h"

namespace spwave {

llvm::Function *emitDirectInspector(llvm::Function &Parent, const Plan &P,
                                    const InspectorSlice &S);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSPECTOR_DIRECTINSPECTOR_H
