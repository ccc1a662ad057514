//===- PhiWeb.h - PHIs that choose among the same values ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_PHIWEB_H
#define SPWAVE_ANALYSIS_KERNEL_PHIWEB_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace spwave {

/// A PHI together with all PHIs that feed it. LLVM leaves such a web where it
/// keeps a loaded value in a register and loads it again after each store.
struct PhiWeb {
  explicit PhiWeb(llvm::PHINode &Root) {
    Phis.insert(&Root);
    for (size_t Done = 0; Done < Phis.size(); ++Done)
      for (llvm::Value *Incoming : Phis[Done]->incoming_values())
        if (auto *Other = llvm::dyn_cast<llvm::PHINode>(Incoming))
          Phis.insert(Other);
        else
          Sources.insert(Incoming);
  }

  /// Whether the sources are all loads through one pointer.
  bool choosesAmongReloads() const {
    return !Sources.empty() && llvm::all_of(Sources, [&](llvm::Value *V) {
      auto *Load = llvm::dyn_cast<llvm::LoadInst>(V);
      return Load &&
             Load->isIdenticalTo(llvm::cast<llvm::LoadInst>(Sources.front()));
    });
  }

  llvm::SmallSetVector<llvm::PHINode *, 4> Phis;
  /// The values, other than PHIs, that the root may take.
  llvm::SmallSetVector<llvm::Value *, 2> Sources;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_PHIWEB_H
