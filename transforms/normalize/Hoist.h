//===- Hoist.h - Moves invariants ahead of a loop -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// LLVM leaves `matrix->rowptr` in a loop when a store might change it. Here it
/// is loaded once, and the runtime checks that no store does. The load that
/// stays behind has no uses and carries FixedTag. A load that has moved
/// carries SpeculativeTag unless the loop was sure to read the same address.
/// Likewise `rowptr[i + 1]`, which LLVM loads again after each store, is loaded
/// once in each iteration.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_NORMALIZE_HOIST_H
#define SPWAVE_TRANSFORMS_NORMALIZE_HOIST_H

#include "transforms/normalize/LoopCopy.h"

namespace spwave {

/// Returns a condition, computed before \p L, under which it still does what
/// the original loop does.
llvm::Value *hoistInvariants(LoopCopy &Copy, llvm::Loop &L,
                             const llvm::DominatorTree &Dominators);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_NORMALIZE_HOIST_H
