//===- Recurrences.cpp - Sums that the vectorizer takes apart -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/fp/LoopHints.h"
#include "analysis/fp/Rules.h"
#include "analysis/fp/Vectorizers.h"
#include "analysis/kernel/Cost.h"
#include "analysis/kernel/Refusal.h"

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

/// Whether the vectors of \p L would be much slower if \p I were pinned.
static bool gainsFromFlags(Instruction &I, const Loop &L,
                           const Surroundings &Around) {
  // The back end has an estimate for this.
  if (match(&I, m_FDiv(m_Value(), m_Sqrt(m_Value()))) && I.hasApproxFunc() &&
      I.getType()->isFloatTy() &&
      Around.Target.Architecture == FloatTarget::X86)
    return streams(L, Around.SE);
  return I.hasAllowReassoc() && isAccumulated(I, L) && streams(L, Around.SE);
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
        isAccumulated(I, *L))
      return refuse(Reason::ReorderedSum, &I);

  if (isRelaxed(I))
    return !Result.KeepsFlags && Around.contains(I) &&
                   gainsFromFlags(I, *Own, Around) && Around.IsVectorized(*Own)
               ? refuse(Reason::FastMath, &I)
               : Error::success();

  // To keep a sum in order, the vectorizer rounds its products.
  if (Around.Target.Architecture == FloatTarget::AArch64 && isMultiplyAdd(I) &&
      isAccumulated(I, *Own)) {
    if (Around.vectorizedLoopOf(I))
      return refuse(Reason::VectorizedSum, &I);
    Result.InOriginal |= Around.Candidate != nullptr;
  }
  return Error::success();
}
