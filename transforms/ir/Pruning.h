//===- Pruning.h - Cuts a copy of a kernel down ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_IR_PRUNING_H
#define SPWAVE_TRANSFORMS_IR_PRUNING_H

#include "analysis/kernel/Kernel.h"

#include "llvm/Support/Error.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace spwave {

void replaceByPoison(llvm::Instruction &I);

/// Takes out of the copy of the kernel \p Original what \p IsUnavailable, and
/// the State marker. A branch on such a value becomes one on poison.
void dropUnavailable(
    llvm::Function &Original, llvm::ValueToValueMapTy &Map,
    llvm::function_ref<bool(const llvm::Value *)> IsUnavailable);

/// Erases all of \p F but its markers and what decides their operands and
/// whether they run. Unlike LLVM's passes, it keeps no loop for fear that it
/// may not end. The instructions in \p Kept count as markers.
void pruneToMarkers(llvm::Function &F,
                    llvm::ArrayRef<llvm::Instruction *> Kept = {});

/// Makes \p F safe to run on values that the loop would never meet, but for its
/// loads.
void makeSpeculatable(llvm::Function &F);

/// Puts an empty block on one of the edges of \p Branch.
llvm::BasicBlock *splitWay(llvm::BranchInst &Branch, unsigned Way);

/// Makes each branch on poison take both of its ways, one after the other.
/// There must be no PHI where they meet, and neither may lead back to the
/// branch.
llvm::Error takeBothWays(llvm::Function &F);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_IR_PRUNING_H
