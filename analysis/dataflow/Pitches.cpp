//===- Pitches.cpp - How values move from row to row ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/dataflow/Pitches.h"

#include "analysis/kernel/LLVMCompat.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace spwave;

static bool isIndex(const Value *V) {
  Type *Ty = V->getType();
  return Ty->isPointerTy() ||
         (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64);
}

Pitches::Pitches(const Kernel &K, ArrayRef<Access> Accesses,
                 const ControlFlow &Flow, ScalarEvolution &SE)
    : K(K), Flow(Flow), SE(SE), Zero{SE.getZero(K.iteration()->getType())} {
  SmallPtrSet<const Value *, 8> Written = {nullptr};
  for (const Access &A : Accesses)
    if (A.Writes)
      Written.insert(A.Base);
  for (const Access &A : Accesses)
    if (isa<LoadInst>(A.At) && !Written.contains(A.Base))
      ReadOnlyLoads.insert(A.At);

  ReversePostOrderTraversal Order(K.Body.get());
  for (bool Changed = true; std::exchange(Changed, false);)
    for (BasicBlock *Block : Order)
      for (Instruction &I : *Block) {
        auto Old = Known.find(&I);
        if (Old != Known.end() && !Old->second.Step)
          continue;
        Pitch New = evaluate(I);
        if (Old != Known.end() && Old->second.Step != New.Step)
          New = {};
        Changed |= Old == Known.end() || Old->second != New;
        Known[&I] = New;
        if (isa<BranchInst>(I) && !New.Step)
          diverge(*Block);
      }
}

Pitches::Pitch Pitches::lookUp(const Value *V) const {
  if (isa<Instruction>(V))
    return Known.lookup(V);
  if (V == K.iteration())
    return {SE.getOne(V->getType())};
  return isIndex(V) && !isa<UndefValue>(V) && (isa<Constant>(V) || K.isInput(V))
             ? Zero
             : Pitch();
}

const SCEV *Pitches::of(const Value *V) const { return lookUp(V).Step; }

const SCEV *Pitches::of(const Access &A) const {
  return A.Base && isUniform(A.Bytes) ? of(A.Pointer) : nullptr;
}

/// Rows part at \p From, so it matters by which way they reach a PHI.
void Pitches::diverge(BasicBlock &From) {
  const Loop *Left = Flow.Loops.getLoopFor(&From);
  if (Left && !Left->isLoopExiting(&From))
    Left = nullptr;
  BasicBlock *Join = Flow.joinOf(&From);
  BlockSet Region = blocksBefore(to_vector(successors(&From)), Join);
  for (BasicBlock *Block : Region)
    if (!Flow.Dominators.dominates(Block, &From))
      Uncertain.insert(Block);

  Region.insert(Join);
  for (BasicBlock *Block : Region) {
    bool HasOneWay =
        Left && Left->contains(Block)
            ? Block != Left->getHeader()
            : any_of(successors(&From), [&](BasicBlock *Way) {
                return Flow.Dominators.dominates({&From, Way}, Block);
              });
    if (!HasOneWay)
      for (PHINode &Phi : Block->phis())
        Known[&Phi] = {};
  }
}

Pitches::Pitch Pitches::evaluateChoice(Instruction &I) const {
  if (isa<SelectInst>(I) && !isUniform(I.getOperand(0)))
    return {};
  Pitch All;
  for (Value *V : drop_begin(I.operand_values(), isa<SelectInst>(I))) {
    if (isa<UndefValue>(V) || (isa<Instruction>(V) && !Known.contains(V)))
      continue;
    Pitch Own = lookUp(V);
    if (!Own.Step || (All.Step && All.Step != Own.Step))
      return {};
    All = {Own.Step, All.MayWrap || Own.MayWrap};
  }
  return All;
}

Pitches::Pitch Pitches::evaluateAddress(GetElementPtrInst &Address) {
  ScaledIndices Indices;
  APInt Constant(64, 0);
  if (!cast<GEPOperator>(Address).collectOffset(Address.getDataLayout(), 64,
                                                Indices, Constant))
    return {};
  const SCEV *Sum = of(Address.getPointerOperand());
  for (auto &[Index, Scale] : Indices)
    Sum = SE.getAddExpr(Sum, SE.getMulExpr(of(Index), SE.getConstant(Scale)));
  return {Sum};
}

/// The pitch of a product, if \p Factor follows from the inputs alone.
const SCEV *Pitches::scale(Value *Moving, Value *Factor) {
  const SCEV *Times = SE.getSCEV(Factor);
  if (SCEVExprContains(Times, [&](const SCEV *Part) {
        const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
        return Leaf ? !K.isInput(Leaf->getValue()) : isa<SCEVAddRecExpr>(Part);
      }))
    return nullptr;
  return SE.getMulExpr(of(Moving),
                       SE.getNoopOrSignExtend(Times, Zero.Step->getType()));
}

/// All operands of \p I are regular, and some move.
Pitches::Pitch Pitches::evaluateArithmetic(Instruction &I) {
  using namespace PatternMatch;
  Value *X = I.getOperand(0), *Y = I.getOperand(I.getNumOperands() - 1);
  bool MayWrap = lookUp(X).MayWrap || lookUp(Y).MayWrap;
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return of(X) == of(Y) &&
                   (Compare->isEquality() || X->getType()->isPointerTy() ||
                    (CmpInst::isSigned(signedPredicate(*Compare)) && !MayWrap))
               ? Zero
               : Pitch();
  if (isa<SExtInst, FreezeInst>(I) || (isa<ZExtInst>(I) && I.hasNonNeg()))
    return lookUp(X);

  bool IsSum = match(&I, m_AddLike(m_Value(), m_Value()));
  bool IsExact = isa<OverflowingBinaryOperator, TruncInst>(I)
                     ? I.hasNoSignedWrap()
                     : IsSum;
  if (!IsExact && !I.getType()->isIntegerTy(64))
    return {};
  MayWrap |= !IsExact;
  const APInt *Shift = nullptr;
  if (IsSum)
    return {SE.getAddExpr(of(X), of(Y)), MayWrap};
  if (I.getOpcode() == Instruction::Sub)
    return {SE.getMinusSCEV(of(X), of(Y)), MayWrap};
  if (I.getOpcode() == Instruction::Mul)
    return {isUniform(Y) ? scale(X, Y) : scale(Y, X), MayWrap};
  if (match(&I, m_Shl(m_Value(), m_APInt(Shift))) && Shift->ult(32))
    return {SE.getMulExpr(of(X), SE.getConstant(Zero.Step->getType(),
                                                1ULL << Shift->getZExtValue())),
            MayWrap};
  return isa<TruncInst>(I) ? lookUp(X) : Pitch();
}

Pitches::Pitch Pitches::evaluate(Instruction &I) {
  if (auto *Branch = dyn_cast<BranchInst>(&I))
    return Branch->isUnconditional() || isUniform(Branch->getCondition())
               ? Zero
               : Pitch();
  if (!isIndex(&I) || isa<AllocaInst>(I) ||
      (isa<CallBase>(I) && !(isa<IntrinsicInst>(I) && !I.mayHaveSideEffects())))
    return {};
  if (isa<PHINode, SelectInst>(I))
    return evaluateChoice(I);
  if (!all_of(I.operand_values(), [&](Value *V) { return of(V); }))
    return {};
  if (all_of(I.operand_values(), [&](Value *V) { return isUniform(V); }))
    return !I.mayReadFromMemory() || ReadOnlyLoads.contains(&I) ? Zero
                                                                : Pitch();
  if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
    return evaluateAddress(*Address);
  return evaluateArithmetic(I);
}
