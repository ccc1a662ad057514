//===- Invariance.cpp - Which values change from iteration to iteration ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/legality/Invariance.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;
using namespace spwave;

Invariance::Invariance(const Loop &L, ScalarEvolution &SE) : L(L), SE(SE) {
  for (const PHINode &Phi : L.getHeader()->phis())
    spread(Phi, Varying);
  spreadFromLoads(Varying, Loaded);
  spreadFromLoads(Varying, LoadedNumbers, /*OfPointers=*/false);
  spreadFromLoads(Loaded, LoadedTwice);
}

void Invariance::spread(const Instruction &From, ValueSet &Set) const {
  SmallVector<const Instruction *> Pending = {&From};
  while (!Pending.empty())
    if (const Instruction *I = Pending.pop_back_val();
        L.contains(I) && Set.insert(I).second)
      for (const User *U : I->users())
        Pending.push_back(cast<Instruction>(U));
}

void Invariance::spreadFromLoads(const ValueSet &Addresses, ValueSet &Set,
                                 bool OfPointers) const {
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (isa<LoadInst>(I) &&
          (I.getType()->isIntegerTy() ||
           (OfPointers && I.getType()->isPointerTy())) &&
          Addresses.contains(I.getOperand(0)))
        spread(I, Set);
}

bool Invariance::involves(Value *V, const ValueSet &Set) const {
  return Set.contains(V) && SE.isSCEVable(V->getType()) &&
         SCEVExprContains(SE.getSCEV(V), [&](const SCEV *Part) {
           const auto *Unknown = dyn_cast<SCEVUnknown>(Part);
           return Unknown && Set.contains(Unknown->getValue());
         });
}
