//===- Inspectors.h - The functions that look ahead of a loop -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSPECTOR_INSPECTORS_H
#define SPWAVE_TRANSFORMS_INSPECTOR_INSPECTORS_H

#include "transforms/inspector/InspectorSlice.h"

namespace spwave {

/// Emits spwave_loop_info::inspect. It finds the range of each access, verifies
/// the properties that proofs used, and reports the edges of the simplified
/// relations. For a loop whose relations are all solved, this is the whole
/// inspector: the *direct* form of Venkat et al., section II-C.
llvm::Function *emitDirectInspector(llvm::Function &Parent, const Plan &P,
                                    const InspectorSlice &S);

/// Emits spwave_loop_info::trace, from which the runtime derives the other
/// dependences. Every wavefront has one, since its arrays may turn out to
/// overlap. A tiled loop has one only if its writes may have to be rolled back.
llvm::Function *emitTracedInspector(llvm::Function &Parent, const Plan &P,
                                    const InspectorSlice &S);

/// Whether the trace or the audit is dear, and could read its index data from
/// elsewhere. See spwave_loop_info::env_bytes.
bool worksOnCopies(const Plan &P, const InspectorSlice &S);

/// Emits spwave_loop_info::audit.
llvm::Function *emitAudit(llvm::Function &Parent, const Plan &P,
                          const InspectorSlice &S);

/// Emits spwave_loop_info::replay, from InspectorSlice::Replay.
llvm::Function *emitReplay(llvm::Function &Parent, const Plan &P,
                           const InspectorSlice &S);

/// Emits spwave_loop_info::inspect_row, from InspectorSlice::Row.
llvm::Function *emitRowInspector(llvm::Function &Parent, const Plan &P,
                                 const InspectorSlice &S);

/// Emits spwave_tiling::bound, which an affine nest has in place of either.
/// It reads no array and has no loop.
llvm::Function *emitAffineChecks(llvm::Function &Parent, const AffinePlan &P);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSPECTOR_INSPECTORS_H
