//===- Unrolling.cpp - What LLVM may yet do to a loop ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/fp/Unrolling.h"
#include "analysis/fp/LoopHints.h"
#include "analysis/legality/Effects.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

/// Longer loops are not unrolled in full, even after they are vectorized.
static constexpr uint64_t MaxUnrolledTrips = 2048;
/// A loop that may end sooner is unrolled only if it ends by this count.
static constexpr uint64_t MaxUnrolledBound = 8;
/// No target's unroller makes more instructions than this of a loop.
static constexpr uint64_t MaxUnrolledSize = 1200;
/// The most iterations that stand side by side in a vector loop.
static constexpr uint64_t MaxPeriod = 256;
/// A loop is peeled if its profile shows fewer iterations than this.
static constexpr uint64_t ProfiledTrips = 16;

static uint64_t sizeOf(const Loop &L) {
  uint64_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    Size += Block->sizeWithoutDebug();
  return Size;
}

bool spwave::hasRecurrence(const Loop &L) {
  auto IsIrreducible = [&](PHINode &Phi) {
    SmallSetVector<Instruction *, 16> Reached, Converted;
    Reached.insert(&Phi);
    auto Spread = [&](auto &Set) {
      for (size_t Done = 0; Done < Set.size(); ++Done)
        for (User *U : Set[Done]->users())
          if (auto *I = cast<Instruction>(U);
              L.contains(I) && (I == &Phi || I->getParent() != L.getHeader() ||
                                !isa<PHINode>(I)))
            Set.insert(I);
    };
    Spread(Reached);
    for (Instruction *I : Reached)
      if (isa<FPToSIInst, FPToUIInst>(I) || I->getOpcode() == Instruction::FRem)
        Converted.insert(I);
    Spread(Converted);
    return Converted.contains(&Phi);
  };
  return any_of(L.getHeader()->phis(), IsIrreducible);
}

bool spwave::mayUnrollFully(const Loop &L, ScalarEvolution &SE,
                            bool MayVectorize) {
  uint64_t Trips = SE.getSmallConstantMaxTripCount(&L);
  if (!Trips || forbidsCopies(L))
    return false;
  if (asksForUnrolling(L) ||
      (L.isInnermost() && MayVectorize && !hasRecurrence(L)))
    return Trips <= MaxUnrolledTrips;
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  bool Exact = any_of(Exiting, [&](const BasicBlock *Block) {
    return SE.getSmallConstantTripCount(&L, Block);
  });
  return (Exact || Trips <= MaxUnrolledBound) &&
         Trips * sizeOf(L) <= MaxUnrolledSize;
}

const Loop *spwave::remainingLoopAround(const Instruction &I,
                                        const LoopInfo &Loops,
                                        ScalarEvolution &SE) {
  const Loop *L = Loops.getLoopFor(I.getParent());
  while (L && mayUnrollFully(*L, SE))
    L = L->getParentLoop();
  return L;
}

bool spwave::isShortByProfile(const Loop &L) {
  const BasicBlock *Latch = L.getLoopLatch();
  uint64_t Back = 0, Out = 0;
  if (!Latch || !Latch->getParent()->hasProfileData() ||
      !isa<BranchInst>(Latch->getTerminator()) ||
      !extractBranchWeights(*Latch->getTerminator(), Back, Out))
    return false;
  if (Latch->getTerminator()->getSuccessor(0) != L.getHeader())
    std::swap(Back, Out);
  return Back < ProfiledTrips * Out;
}

bool spwave::settlesEarly(const Loop &L, ScalarEvolution &SE) {
  auto IsCounter = [&](Value *V) {
    const auto *Values = SE.isSCEVable(V->getType())
                             ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(V))
                             : nullptr;
    return Values && Values->getLoop() == &L;
  };
  auto Settles = [&](Instruction &I) {
    if (auto *Phi = dyn_cast<PHINode>(&I))
      return I.getParent() == L.getHeader() && L.hasLoopInvariantOperands(Phi);
    auto IsBackEdge = [&](User *U) {
      return isa<BranchInst>(U) &&
             is_contained(successors(cast<BranchInst>(U)), L.getHeader());
    };
    return isa<ICmpInst, MinMaxIntrinsic>(I) &&
           !all_of(I.users(), IsBackEdge) &&
           any_of(I.operand_values(), IsCounter);
  };
  return any_of(L.blocks(),
                [&](BasicBlock *Block) { return any_of(*Block, Settles); });
}

bool spwave::startsFromLiteral(const Loop &L) {
  return any_of(L.getHeader()->phis(), [&](const PHINode &Phi) {
    return any_of(Phi.incoming_values(), [&](const Use &Start) {
      return isa<ConstantInt>(Start) &&
             !L.contains(Phi.getIncomingBlock(Start));
    });
  });
}

bool spwave::setsErrno(const Loop &L) {
  return any_of(L.blocks(), [](const BasicBlock *Block) {
    return any_of(*Block, [](const Instruction &I) {
      return effectOf(I) == Effect::SetsErrno;
    });
  });
}

bool spwave::mayRepeatBody(const Loop &L) {
  return !forbidsCopies(L) && (L.isInnermost() || asksForUnrolling(L) ||
                               2 * sizeOf(L) <= MaxUnrolledSize);
}

/// Whether \p I is computed from \p Phi in \p L, other than through memory.
static bool followsFrom(Instruction &I, const PHINode &Phi, const Loop &L) {
  SmallSetVector<Value *, 16> Sources(I.value_op_begin(), I.value_op_end());
  for (size_t Done = 0; Done < Sources.size(); ++Done)
    if (auto *Source = dyn_cast<Instruction>(Sources[Done]);
        Source && L.contains(Source) && !isa<LoadInst>(Source))
      Sources.insert(Source->value_op_begin(), Source->value_op_end());
  return is_contained(Sources, &Phi);
}

bool spwave::mayCycle(PHINode &Phi, const Loop &L) {
  return any_of(Phi.incoming_values(), [&](Value *Next) {
    auto *I = dyn_cast<Instruction>(Next);
    if (!I || !L.contains(I))
      return false;
    bool Wraps = isa<SelectInst, CastInst, UnaryOperator>(I) ||
                 I->isBitwiseLogicOp() || I->isIntDivRem() ||
                 (isa<PHINode>(I) && I->getParent() == L.getHeader()) ||
                 match(I, m_Sub(m_Constant(), m_Value())) ||
                 match(I, m_FSub(m_Constant(), m_Value()));
    return (Wraps && followsFrom(*I, Phi, L)) ||
           (isa<PHINode>(I) && any_of(I->operands(), IsaPred<Constant>));
  });
}

bool spwave::isPeriodic(Instruction &I, ScalarEvolution &SE) {
  const APInt *Operand = nullptr;
  bool TakesLowBits =
      (match(&I, m_And(m_Value(), m_APInt(Operand))) &&
       Operand->ult(MaxPeriod)) ||
      (match(&I, m_IRem(m_Value(), m_APInt(Operand))) &&
       Operand->isPowerOf2() && Operand->ule(MaxPeriod)) ||
      (isa<TruncInst>(I) && I.getType()->getScalarSizeInBits() <= 8);
  if (!TakesLowBits || !SE.isSCEVable(I.getType()))
    return false;
  return SCEVExprContains(SE.getSCEV(I.getOperand(0)), [](const SCEV *Part) {
    const auto *Counter = dyn_cast<SCEVAddRecExpr>(Part);
    return Counter && mayRepeatBody(*Counter->getLoop());
  });
}
