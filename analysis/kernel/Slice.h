//===- Slice.h - What some instructions depend on -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_SLICE_H
#define SPWAVE_ANALYSIS_KERNEL_SLICE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class BasicBlock;
class Instruction;
class PostDominatorTree;
class Use;
} // namespace llvm

namespace spwave {

using Slice = llvm::SmallSetVector<llvm::Instruction *, 32>;

/// Returns \p Roots, the instructions that compute their operands, the branches
/// that decide whether they run, and so on. Memory is not followed, and neither
/// is an operand for which \p Follow returns false.
Slice backwardSlice(llvm::ArrayRef<llvm::Instruction *> Roots,
                    llvm::PostDominatorTree &PostDominators,
                    llvm::function_ref<bool(llvm::Use &)> Follow = nullptr);

/// The branches that decide whether any of \p Blocks runs.
llvm::SmallVector<llvm::Instruction *>
decidingBranches(const llvm::SmallPtrSetImpl<llvm::BasicBlock *> &Blocks,
                 llvm::PostDominatorTree &PostDominators);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_SLICE_H
