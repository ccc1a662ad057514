//===- TracedInspector.h - The inspector that reports every access --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits spwave_loop_info::trace, from which the runtime derives the
/// dependences that the survey has not linked. Every inspected loop has one,
/// since its arrays may turn out to overlap. A tiled loop has one only if its
/// writes may have to be undone.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSPECTOR_TRACEDINSPECTOR_H
#define SPWAVE_TRANSFORMS_INSPECTOR_TRACEDINSPECTOR_H

#include "transforms/inspector/InspectorSlice.h"

namespace spwave {

llvm::Function *emitTracedInspector(llvm::Function &Parent, const Plan &P,
                                    const InspectorSlice &S);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSPECTOR_TRACEDINSPECTOR_H
