//===- Directions.cpp - Loops that may run either way ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// In `for (j = first; j != end; j += step)`, only the caller knows whether the
/// step is 1 or -1, so ScalarEvolution finds no trip count.
///
//===----------------------------------------------------------------------===//

#include "transforms/normalize/Steps.h"

#include "analysis/kernel/Evolution.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace spwave;

/// The side of the test at the end of \p L that counts, and the other.
static std::pair<const SCEVAddRecExpr *, const SCEV *>
sidesOf(const Loop &L, ScalarEvolution &SE) {
  ICmpInst *Test = L.getLatchCmpInst();
  for (unsigned Side : {0, 1})
    if (Test && Test->getOperand(0)->getType()->isIntegerTy())
      if (const auto *Counter =
              dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Test->getOperand(Side)));
          Counter && Counter->getLoop() == &L && Counter->isAffine())
        return {Counter, SE.getSCEV(Test->getOperand(1 - Side))};
  return {};
}

SmallVector<Value *, 2> spwave::findDirections(const Loop &Outermost,
                                               ScalarEvolution &SE) {
  SmallVector<Value *, 2> Found;
  for (const Loop *L : Outermost.getLoopsInPreorder()) {
    // `i < n` says which way the loop runs.
    if (const SCEVAddRecExpr *Tested = sidesOf(*L, SE).first;
        Tested && !isa<SCEVConstant>(Tested->getOperand(1)) &&
        L->getLatchCmpInst()->isRelational())
      continue;
    for (PHINode &Phi : L->getHeader()->phis()) {
      if (!Phi.getType()->isIntegerTy() || !isCounter(Phi, *L, SE))
        continue;
      const SCEV *Step = cast<SCEVAddRecExpr>(SE.getSCEV(&Phi))->getOperand(1);
      if (isa<SCEVSignExtendExpr>(Step))
        Step = Step->operands().front();
      if (const auto *Leaf = dyn_cast<SCEVUnknown>(Step))
        Found.push_back(Leaf->getValue());
    }
  }
  return Found;
}

/// Makes \p L go round \p Rounds times.
static void countRounds(const Loop &L, Value *Rounds) {
  IRBuilder<> B(L.getHeader(), L.getHeader()->getFirstNonPHIIt());
  PHINode *Round = B.CreatePHI(B.getInt64Ty(), 2, "round");
  auto *Back = cast<BranchInst>(L.getLoopLatch()->getTerminator());
  B.SetInsertPoint(Back);
  Round->addIncoming(B.getInt64(0), L.getLoopPreheader());
  Round->addIncoming(B.CreateAdd(Round, B.getInt64(1), "", true, true),
                     L.getLoopLatch());
  Back->setCondition(
      B.CreateICmp(L.getLatchCmpInst()->getPredicate(), Round, Rounds));
}

Value *spwave::countDirectedLoops(const Loop &Outermost, SCEVExpander &Expander,
                                  Value *Valid) {
  ScalarEvolution &SE = *Expander.getSE();
  IRBuilder<> B(Outermost.getLoopPreheader()->getTerminator());
  auto IsKnown = [&](const SCEV *S) {
    return SE.isLoopInvariant(S, &Outermost) && Expander.isSafeToExpand(S) &&
           SE.getTypeSizeInBits(S->getType()) <= 64;
  };
  auto Expand = [&](const SCEV *S) {
    return B.CreateSExt(B.CreateFreeze(Expander.expandCodeFor(
                            S, S->getType(), B.GetInsertPoint())),
                        B.getInt64Ty());
  };

  for (const Loop *L : Outermost.getLoopsInPreorder()) {
    auto [Counter, Stop] = sidesOf(*L, SE);
    BasicBlock *Latch = L->getLoopLatch();
    if (!Counter || !L->isLoopExiting(Latch) ||
        L->getLatchCmpInst()->getPredicate() !=
            (Latch->getTerminator()->getSuccessor(0) == L->getHeader()
                 ? CmpInst::ICMP_NE
                 : CmpInst::ICMP_EQ) ||
        isa<SCEVConstant>(Counter->getOperand(1)) ||
        !isa<SCEVCouldNotCompute>(SE.getExitCount(L, Latch)))
      continue;
    const SCEV *Gap = SE.getMinusSCEV(Stop, Counter->getStart());
    if (!IsKnown(Gap) || !IsKnown(Counter->getOperand(1)))
      continue;

    Value *Step = Expand(Counter->getOperand(1));
    Value *Falls = B.CreateIsNeg(Step);
    auto Forwards = [&](Value *V) {
      return B.CreateSelect(Falls, B.CreateNeg(V), V);
    };
    Value *Distance = Forwards(Expand(Gap)), *Stride = Forwards(Step);
    Value *Rounds = B.CreateUDiv(
        Distance,
        B.CreateBinaryIntrinsic(Intrinsic::umax, Stride, B.getInt64(1)),
        "rounds");
    Valid =
        B.CreateAnd({Valid, B.CreateIsNotNeg(Distance),
                     B.CreateICmpEQ(B.CreateMul(Rounds, Stride), Distance)});
    countRounds(*L, Rounds);
    SE.forgetLoop(&Outermost);
  }
  return Valid;
}
