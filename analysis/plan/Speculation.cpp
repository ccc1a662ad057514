//===- Speculation.cpp - Iterations that may be rolled back ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An executor that may be rolled back can run iterations, and take branches,
/// that the serial loop never would. The source's freedom from undefined
/// behaviour says nothing of those, yet they must end, not fault, and touch
/// only what the inspector has seen.
///
//===----------------------------------------------------------------------===//

#include "analysis/kernel/LLVMCompat.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/kernel/Summary.h"
#include "analysis/plan/Strategies.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

Error spwave::checkSpeculation(const Plan &P) {
  for (Instruction &I : instructions(*P.K.Body)) {
    if (P.Analysis.Dataflow.isInUnavailableLoop(I.getParent()))
      return refuse(Reason::ComputedInnerExit, &I);
    if (isSummarised(I))
      return refuse(Reason::TooLarge, &I, "a helper that cannot be inlined");
  }
  if (Instruction *Unbounded = findUnboundedLocalAccess(P.K))
    return refuse(Reason::LocalArray, Unbounded);
  return Error::success();
}

static bool claimsToFit(Instruction &I) {
  // What wraps at 64 bits gives the same address as if it had not.
  return I.getType()->isIntegerTy() && I.getType()->getIntegerBitWidth() < 64 &&
         (isa<OverflowingBinaryOperator, TruncInst>(I)
              ? I.hasNoSignedWrap()
              : match(&I, m_DisjointOr(m_Value(), m_Value())));
}

void spwave::requireFlags(Plan &P) {
  SmallVector<const Access *> Shared;
  for (const ArrayPlan &Array : P.Arrays)
    if (!Array.isCopied() && Array.How != ArrayPlan::Histogram)
      append_range(Shared, Array.Accesses);
  IndexModel &Model = P.Analysis.Model;
  for (Instruction *I : P.Analysis.indexingOf(Shared)) {
    auto Require = [&](const Affine &E, int64_t Min) {
      if (E.minimum() < Min && Model.isAvailable(E, I->getParent()))
        P.Inspector->Verified.require({I->getParent(), E, Min},
                                      Marker::Essential);
    };
    auto *Compare = dyn_cast<ICmpInst>(I);
    if (Compare ? signedPredicate(*Compare) != Compare->getPredicate()
                : isa<ZExtInst>(I) && I->hasNonNeg()) {
      for (Value *Operand : I->operand_values())
        Require(Model.affine(Operand), 0);
    } else if (claimsToFit(*I)) {
      unsigned Bits = I->getType()->getIntegerBitWidth();
      Require(Model.affine(I), minIntN(Bits));
      Require(Model.affine(I) * -1, -maxIntN(Bits));
    }
  }
}
