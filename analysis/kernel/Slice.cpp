//===- Slice.cpp - What some instructions depend on -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Slice.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/IteratedDominanceFrontier.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace spwave;

Slice spwave::backwardSlice(ArrayRef<Instruction *> Roots,
                            PostDominatorTree &PostDominators,
                            function_ref<bool(Use &)> Follow) {
  Slice Needed(Roots.begin(), Roots.end());
  SmallPtrSet<BasicBlock *, 16> Blocks;
  for (size_t Done = 0; Done < Needed.size();) {
    for (; Done < Needed.size(); ++Done) {
      Instruction *I = Needed[Done];
      Blocks.insert(I->getParent());
      if (auto *Phi = dyn_cast<PHINode>(I))
        for (BasicBlock *From : Phi->blocks())
          Needed.insert(From->getTerminator());
      for (Use &Operand : I->operands())
        if (isa<Instruction>(Operand) && (!Follow || Follow(Operand)))
          Needed.insert(cast<Instruction>(Operand));
    }
    Needed.set_union(decidingBranches(Blocks, PostDominators));
  }
  return Needed;
}

SmallVector<Instruction *>
spwave::decidingBranches(const SmallPtrSetImpl<BasicBlock *> &Blocks,
                         PostDominatorTree &PostDominators) {
  SmallVector<BasicBlock *> Deciding;
  ReverseIDFCalculator Frontier(PostDominators);
  Frontier.setDefiningBlocks(Blocks);
  Frontier.calculate(Deciding);
  return map_to_vector(
      Deciding, [](BasicBlock *Block) { return Block->getTerminator(); });
}
