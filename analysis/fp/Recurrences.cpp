//===- Recurrences.cpp - Sums that the vectorizer takes apart -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/Cost.h"
#include "analysis/Refusal.h"
#include "analysis/fp/LoopHints.h"
#include "analysis/fp/Rules.h"
#include "analysis/fp/Vectorizers.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

/// Whether vectors make \p L several times as fast.
static bool streams(const Loop &L, ScalarEvolution &SE) {
  auto CallsLibrary = [](const BasicBlock *Block) {
    return any_of(*Block,
                  [](const Instruction &I) { return isLibraryCall(I); });
  };
  if (!L.isInnermost() || any_of(L.blocks(), CallsLibrary))
    return false;
  Strides Steps(L, SE);
  return !Steps.Skipping && !Steps.Irregular;
}

Error spwave::settleRecurrence(Instruction &I, const Surroundings &Around,
                               Pin &Result) {
  const Loop *Own = Around.Loops.getLoopFor(I.getParent());
  if (!Own || !I.getType()->isFPOrFPVectorTy() ||
      !isa<BinaryOperator, IntrinsicInst, SelectInst>(I))
    return Error::success();
  // An outer loop is vectorized if those inside it have been unrolled.
  for (const Loop *L = Own; L; L = L->getParentLoop())
    if (allowsReordering(L->getLoopID()) &&
        (L == Own || !Around.Candidate || Around.Candidate->contains(L)) &&
        isAccumulated(I, *L, Around.Target.BeforeLinkTime))
      return refuse(Reason::ReorderedSum, &I);

  // In its own order, such a sum would be slower than without SpWave.
  if (isRelaxed(I))
    return I.hasAllowReassoc() && Around.contains(I) &&
                   isAccumulated(I, *Own, /*ThroughMemory=*/false) &&
                   streams(*Own, Around.SE) && Around.IsVectorized(*Own)
               ? refuse(Reason::FastSum, &I)
               : Error::success();

  // To keep a sum in order, the vectorizer rounds its products.
  if (Around.Target.Architecture == FloatTarget::AArch64 &&
      match(&I, m_Intrinsic<Intrinsic::fmuladd>()) &&
      isAccumulated(I, *Own, Around.Target.BeforeLinkTime)) {
    if (Around.vectorizedLoopOf(I))
      return refuse(Reason::VectorizedSum, &I);
    Result.InOriginal |= Around.Candidate != nullptr;
  }
  return Error::success();
}
