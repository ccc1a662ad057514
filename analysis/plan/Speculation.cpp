//===- Speculation.cpp - Iterations that may be undone --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/plan/Speculation.h"
#include "analysis/kernel/LLVMCompat.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/kernel/Slice.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

Error spwave::checkSpeculation(const Plan &P) {
  for (Instruction &I : instructions(*P.K.Body))
    if (P.Dataflow.isInUnavailableLoop(I.getParent()))
      return refuse(Reason::ComputedInnerExit, &I);
  if (Instruction *Unbounded = findUnboundedLocalAccess(P.K))
    return refuse(Reason::LocalArray, Unbounded);
  return Error::success();
}

/// What decides the addresses in shared arrays, and which accesses run.
static Slice findIndexing(Plan &P) {
  SmallVector<Instruction *> Roots;
  for (BasicBlock &Block : *P.K.Body)
    Roots.push_back(Block.getTerminator());
  for (const ArrayPlan &Array : P.Arrays)
    if (!Array.isCopied() && Array.How != ArrayPlan::Histogram)
      for (const Access *A : Array.Accesses)
        for (Value *Operand : {A->Pointer, A->Bytes})
          if (auto *Source = dyn_cast<Instruction>(Operand))
            Roots.push_back(Source);
  return backwardSlice(Roots, P.Flow.PostDominators,
                       [&](Use &U) { return !P.Dataflow.isUnavailable(U); });
}

static bool claimsToFit(Instruction &I) {
  // What wraps at 64 bits gives the same address as if it had not.
  return I.getType()->isIntegerTy() && I.getType()->getIntegerBitWidth() < 64 &&
         (isa<OverflowingBinaryOperator, TruncInst>(I)
              ? I.hasNoSignedWrap()
              : match(&I, m_DisjointOr(m_Value(), m_Value())));
}

void spwave::requireFlags(Plan &P) {
  for (Instruction *I : findIndexing(P)) {
    if (P.Dataflow.isUnavailable(I))
      continue;
    auto Require = [&](const Affine &E, int64_t Min) {
      if (E.minimum() < Min && P.Model.isAvailable(E, I->getParent()))
        P.Verified.require({I->getParent(), E, Min}, Marker::Essential);
    };
    auto *Compare = dyn_cast<ICmpInst>(I);
    if (Compare ? signedPredicate(*Compare) != Compare->getPredicate()
                : isa<ZExtInst>(I) && I->hasNonNeg()) {
      for (Value *Operand : I->operand_values())
        Require(P.Model.affine(Operand), 0);
    } else if (claimsToFit(*I)) {
      unsigned Bits = I->getType()->getIntegerBitWidth();
      Require(P.Model.affine(I), minIntN(Bits));
      Require(P.Model.affine(I) * -1, -maxIntN(Bits));
    }
  }
}
