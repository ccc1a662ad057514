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
        if (Old != Known.end() && (Old->second.Step != New.Step ||
                                   Old->second.Extended != New.Extended))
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
    bool Joins =
        Left && Left->contains(Block)
            ? Block == Left->getHeader()
            : !Block->getSinglePredecessor() &&
                  Flow.Dominators.dominates(
                      Flow.Dominators.getNode(Block)->getIDom()->getBlock(),
                      &From);
    if (Joins)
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
    All = {Own.Step, All.MayWrap || Own.MayWrap,
           !All.Step || All.Extended == Own.Extended ? Own.Extended : &I};
  }
  return All;
}

Pitches::Pitch Pitches::extend(Value *Narrow, bool IsExact) const {
  Pitch Own = lookUp(Narrow);
  if (Own.Step == Zero.Step || Narrow->getType()->isIntegerTy(64) ||
      (IsExact && !Own.MayWrap))
    return Own;
  return Narrow->getType()->isIntegerTy(32) ? Pitch{Own.Step, true, Narrow}
                                            : Pitch();
}

Pitches::Pitch Pitches::add(Pitch X, Pitch Y) const {
  if (!X.Step || !Y.Step || (X.Extended && Y.Extended))
    return {};
  return {SE.getAddExpr(X.Step, Y.Step), X.MayWrap || Y.MayWrap,
          X.Extended ? X.Extended : Y.Extended};
}

/// \p Factor must follow from the inputs alone.
Pitches::Pitch Pitches::multiply(Pitch X, const SCEV *Factor) const {
  if (!X.Step || SCEVExprContains(Factor, [&](const SCEV *Part) {
        const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
        return Leaf ? !K.isInput(Leaf->getValue()) : isa<SCEVAddRecExpr>(Part);
      }))
    return {};
  X.Step =
      SE.getMulExpr(X.Step, SE.getNoopOrSignExtend(Factor, X.Step->getType()));
  return X;
}

Pitches::Pitch Pitches::evaluateAddress(GetElementPtrInst &Address) {
  ScaledIndices Indices;
  APInt Constant(64, 0);
  if (!cast<GEPOperator>(Address).collectOffset(Address.getDataLayout(), 64,
                                                Indices, Constant))
    return {};
  Pitch Sum = lookUp(Address.getPointerOperand());
  for (auto &[Index, Scale] : Indices)
    Sum = add(Sum, multiply(extend(Index, true), SE.getConstant(Scale)));
  return Sum;
}

/// All operands of \p I are regular, and some move.
Pitches::Pitch Pitches::evaluateArithmetic(Instruction &I) {
  using namespace PatternMatch;
  Value *Left = I.getOperand(0), *Right = I.getOperand(I.getNumOperands() - 1);
  Pitch X = lookUp(Left), Y = lookUp(Right), Result;
  if (auto *Compare = dyn_cast<ICmpInst>(&I))
    return X.Step == Y.Step && X.Extended == Y.Extended &&
                   (Compare->isEquality() || Left->getType()->isPointerTy() ||
                    (CmpInst::isSigned(signedPredicate(*Compare)) &&
                     !X.MayWrap && !Y.MayWrap))
               ? Zero
               : Pitch();
  if (isa<FreezeInst>(I))
    return X;
  if (isa<SExtInst, ZExtInst>(I))
    return extend(Left, isa<SExtInst>(I) || I.hasNonNeg());

  Type *Wide = Zero.Step->getType();
  const APInt *Shift = nullptr;
  if (match(&I, m_AddLike(m_Value(), m_Value())))
    Result = add(X, Y);
  else if (I.getOpcode() == Instruction::Sub)
    Result = add(X, multiply(Y, SE.getMinusOne(Wide)));
  else if (match(&I, m_Not(m_Value())))
    Result = multiply(X, SE.getMinusOne(Wide));
  else if (I.getOpcode() == Instruction::Mul)
    Result = isUniform(Right) ? multiply(X, SE.getSCEV(Right))
                              : multiply(Y, SE.getSCEV(Left));
  else if (match(&I, m_Shl(m_Value(), m_APInt(Shift))) && Shift->ult(31))
    Result = multiply(X, SE.getConstant(Wide, 1ULL << Shift->getZExtValue()));
  else if (isa<TruncInst>(I))
    Result = {X.Step, X.MayWrap};
  Result.MayWrap |=
      isa<OverflowingBinaryOperator, TruncInst>(I) && !I.hasNoSignedWrap();
  return Result;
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
