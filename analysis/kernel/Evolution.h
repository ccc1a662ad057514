//===- Evolution.h - ScalarEvolution for a generated function -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_EVOLUTION_H
#define SPWAVE_ANALYSIS_KERNEL_EVOLUTION_H

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"

namespace spwave {

/// Generated functions stay out of the pass manager's caches.
struct Evolution {
  Evolution(llvm::Function &F, llvm::DominatorTree &Dominators,
            llvm::LoopInfo &Loops)
      : Known(llvm::Triple(F.getParent()->getTargetTriple())),
        Library(Known, &F), Assumptions(F),
        SE(F, Library, Assumptions, Dominators, Loops) {}

  llvm::TargetLibraryInfoImpl Known;
  llvm::TargetLibraryInfo Library;
  llvm::AssumptionCache Assumptions;
  llvm::ScalarEvolution SE;
};

/// Whether each iteration of \p L adds the same amount to \p Phi.
inline bool isCounter(llvm::PHINode &Phi, const llvm::Loop &L,
                      llvm::ScalarEvolution &SE) {
  if (!SE.isSCEVable(Phi.getType()) || SE.getTypeSizeInBits(Phi.getType()) > 64)
    return false;
  const auto *Values = llvm::dyn_cast<llvm::SCEVAddRecExpr>(SE.getSCEV(&Phi));
  return Values && Values->getLoop() == &L && Values->isAffine();
}

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_EVOLUTION_H
