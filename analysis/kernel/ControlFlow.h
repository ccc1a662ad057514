//===- ControlFlow.h - The shape of a kernel's control flow ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_CONTROLFLOW_H
#define SPWAVE_ANALYSIS_KERNEL_CONTROLFLOW_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"

namespace spwave {

/// Temporary functions stay out of the pass manager's caches, so their analyses
/// are kept here.
struct ControlFlow {
  explicit ControlFlow(llvm::Function &F)
      : Dominators(F), PostDominators(F), Loops(Dominators) {}

  /// Where all paths from \p Block meet again.
  llvm::BasicBlock *joinOf(const llvm::BasicBlock *Block) const {
    return PostDominators.getNode(Block)->getIDom()->getBlock();
  }
  /// Whether \p Block runs in every iteration.
  bool alwaysRuns(const llvm::BasicBlock *Block) const {
    return PostDominators.dominates(Block, Dominators.getRoot());
  }

  llvm::DominatorTree Dominators;
  llvm::PostDominatorTree PostDominators;
  llvm::LoopInfo Loops;
};

using BlockSet = llvm::SmallSetVector<llvm::BasicBlock *, 16>;

/// The blocks that are reached from \p Starts before any of \p Ends is.
inline BlockSet blocksBefore(llvm::ArrayRef<llvm::BasicBlock *> Starts,
                             llvm::ArrayRef<llvm::BasicBlock *> Ends = {}) {
  BlockSet Blocks(Starts.begin(), Starts.end());
  Blocks.set_subtract(Ends);
  for (size_t Done = 0; Done < Blocks.size(); ++Done)
    for (llvm::BasicBlock *Next : llvm::successors(Blocks[Done]))
      if (!llvm::is_contained(Ends, Next))
        Blocks.insert(Next);
  return Blocks;
}

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_CONTROLFLOW_H
