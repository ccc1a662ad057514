//===- Evolution.h - ScalarEvolution for a generated function -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_EVOLUTION_H
#define SPWAVE_TRANSFORMS_EVOLUTION_H

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Module.h"

namespace spwave {

/// Generated functions stay out of the pass manager's caches.
struct Evolution {
  Evolution(llvm::Function &F, llvm::DominatorTree &Dominators,
            llvm::LoopInfo &Loops)
      : Known(F.getParent()->getTargetTriple()), Library(Known, &F),
        Assumptions(F), SE(F, Library, Assumptions, Dominators, Loops) {}

  llvm::TargetLibraryInfoImpl Known;
  llvm::TargetLibraryInfo Library;
  llvm::AssumptionCache Assumptions;
  llvm::ScalarEvolution SE;
};

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_EVOLUTION_H
