//===- Reductions.h - Scalars that can be summed in parts -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A *reduction* passes only through one operation whose grouping does not
/// matter. Those are the integer ones, and extrema that keep the first of equal
/// values, as `if (x > m) m = x` does. Parts are always combined in serial
/// order.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_NORMALIZE_REDUCTIONS_H
#define SPWAVE_TRANSFORMS_NORMALIZE_REDUCTIONS_H

#include "analysis/kernel/Kernel.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm {
class DominatorTree;
class Loop;
} // namespace llvm

namespace spwave {

using Reductions = llvm::SmallDenseMap<llvm::PHINode *, Reduction>;

/// Finds the reductions among the header PHIs of \p L. Where an inner loop
/// updates one, makes each iteration of \p L start it afresh and combine its
/// result at the end, so that it can also join the serial part.
Reductions prepareReductions(const llvm::Loop &L);

/// Turns into selects the branches that only update an extremum. If scalars
/// have been promoted, it does so for all that their stores have left empty.
void undoUpdateBranches(const llvm::Loop &L,
                        const llvm::DominatorTree &Dominators,
                        bool HasPromoted);

/// Takes out of inner loops the other carried scalars that are only assigned
/// there, and extrema that carry their positions.
void separateLastValues(const llvm::Loop &L, const Reductions &Found);

/// What a part starts from, if the whole starts from \p Start.
llvm::Value *freshValue(const Reduction &R, llvm::Value *Start);

/// The result of taking in \p Part after \p Earlier.
llvm::Value *emitCombine(llvm::IRBuilderBase &B, const Reduction &R,
                         llvm::Value *Earlier, llvm::Value *Part);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_NORMALIZE_REDUCTIONS_H
