//===- Extrema.cpp - Which zero fmin and fmax return ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Of +0 and -0, either is the greater. AArch64 and the constant folder take
/// +0. On x86 it is the first operand, or the second if that cannot be a NaN,
/// and the vectorizers may swap the two.
///
//===----------------------------------------------------------------------===//

#include "analysis/fp/Rules.h"
#include "analysis/fp/Vectorizers.h"
#include "analysis/kernel/LLVMCompat.h"
#include "analysis/kernel/Refusal.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

bool spwave::isExtremum(const Value &V) {
  const auto *Call = dyn_cast<IntrinsicInst>(&V);
  return Call && is_contained({Intrinsic::maxnum, Intrinsic::minnum},
                              Call->getIntrinsicID());
}

static bool isSquareRoot(const Value &V) {
  const auto *Call = dyn_cast<CallInst>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() && !Call->isNoBuiltin() &&
         Call->arg_size() == 1 && Call->getType()->isFPOrFPVectorTy() &&
         (Callee->getIntrinsicID() == Intrinsic::sqrt ||
          is_contained({"sqrt", "sqrtf", "sqrtl"}, Callee->getName()));
}

// LLVM's own analysis gives up at a recurrence.
FPClassTest spwave::zerosOf(Value *V, const DataLayout &Layout) {
  SmallSetVector<Value *, 8> Choices;
  Choices.insert(V);
  FPClassTest Zeros = fcNone;
  for (size_t Done = 0; Done < Choices.size(); ++Done) {
    Value *Choice = Choices[Done];
    if (auto *Phi = dyn_cast<PHINode>(Choice))
      Choices.insert(Phi->value_op_begin(), Phi->value_op_end());
    else if (auto *Call = dyn_cast<CallBase>(Choice); isExtremum(*Choice))
      Choices.insert(Call->arg_begin(), Call->arg_end());
    else if (isSquareRoot(*Choice))
      Choices.insert(Call->getArgOperand(0));
    else if (isMultiplyAdd(*Choice) &&
             match(Call->getArgOperand(2), m_NonZeroFP()) &&
             !Call->isStrictFP())
      Zeros |= fcPosZero;
    else
      Zeros |= computeKnownFPClass(Choice, Layout).KnownFPClasses & fcZero;
  }
  return Zeros;
}

static bool zerosMayMeet(Instruction &I) {
  const DataLayout &Layout = I.getDataLayout();
  FPClassTest Left = zerosOf(I.getOperand(0), Layout),
              Right = zerosOf(I.getOperand(1), Layout);
  return Left != fcNone && Right != fcNone && (Left | Right) == fcZero;
}

/// Whether the result of the user of \p U is the same for either zero.
static bool ignoresSign(const Use &U) {
  auto &I = *cast<Instruction>(U.getUser());
  const DataLayout &Layout = I.getDataLayout();
  if (I.getOpcode() == Instruction::FAdd)
    return !(zerosOf(I.getOperand(!U.getOperandNo()), Layout) & fcNegZero);
  if (I.getOpcode() == Instruction::FSub)
    return !(zerosOf(I.getOperand(!U.getOperandNo()), Layout) &
             (U.getOperandNo() ? fcNegZero : fcPosZero));
  if (match(&I, m_Intrinsic<Intrinsic::fmuladd>()) && U.getOperandNo() < 2)
    return !(zerosOf(I.getOperand(2), Layout) & fcNegZero);
  return isa<FCmpInst, FPToSIInst, FPToUIInst>(I) ||
         match(&I, m_FAbs(m_Value())) ||
         match(&I, m_FMul(m_Specific(U), m_Specific(U)));
}

/// Whether the other zero at \p U can change no more than the sign of a zero.
static bool passesSignOn(const Use &U) {
  auto &I = *cast<Instruction>(U.getUser());
  if (I.getOpcode() == Instruction::FDiv)
    return U.getOperandNo() == 0;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isExtremum(I) ||
           is_contained({Intrinsic::fma, Intrinsic::fmuladd, Intrinsic::sqrt},
                        Call->getIntrinsicID());
  return isa<BinaryOperator, UnaryOperator, PHINode, SelectInst, FPExtInst,
             FPTruncInst>(I);
}

static bool signMayShow(Instruction &I) {
  SmallSetVector<User *, 8> Affected;
  Affected.insert(&I);
  for (size_t Done = 0; Done < Affected.size(); ++Done)
    for (const Use &U : Affected[Done]->uses()) {
      if (ignoresSign(U))
        continue;
      if (!passesSignOn(U))
        return true;
      Affected.insert(U.getUser());
    }
  return false;
}

/// Whether the operands of \p I reach the x86 back end as they are now.
static bool keepsOperands(IntrinsicInst &I, const Surroundings &Around) {
  Type *Ty = I.getType()->getScalarType();
  Value *First = I.getOperand(0), *Second = I.getOperand(1);
  bool Literal = isa<Constant>(Second);
  auto IsRival = [&](Instruction &Other) {
    return isExtremum(Other) &&
           cast<IntrinsicInst>(Other).getIntrinsicID() == I.getIntrinsicID() &&
           !(Literal && isa<Constant>(Other.getOperand(1)));
  };
  if (!(Ty->isFloatTy() || Ty->isDoubleTy()) || I.hasNoNaNs() ||
      I.hasNoSignedZeros() || I.getFunction()->hasMinSize() ||
      mayBeBundled(I, IsRival))
    return false;
  if (const Loop *L = Around.vectorizedLoopOf(I); L && isAccumulated(I, *L))
    return false;
  const LateConstants &Constants = Around.Constants();
  auto MayBecomeZero = [&](Value *V) {
    LateConstant State = Constants.of(V);
    return State.Possible && !(State.Only && match(State.Only, m_NonZeroFP()));
  };
  if (Literal)
    return !MayBecomeZero(First) || (I.getIntrinsicID() == Intrinsic::maxnum &&
                                     match(Second, m_PosZeroFP()));
  return !MayBecomeZero(First) && !MayBecomeZero(Second) &&
         !computeKnownFPClass(Second, I.getDataLayout()).isKnownNeverNaN();
}

Error spwave::settleExtremum(Instruction &I, const Surroundings &Around,
                             Pin &Result) {
  if (!isExtremum(I))
    return Error::success();
  if (isRelaxed(I)) {
    Result.KeepsFlags = !zerosMayMeet(I);
    if (!Result.KeepsFlags)
      Result.How = I.hasNoNaNs() ? Pin::LastIfEqual : Pin::FirstIfEqual;
    return Error::success();
  }
  if (!zerosMayMeet(I) || !signMayShow(I))
    return Error::success();
  Type *Ty = I.getType()->getScalarType();
  if (Around.Target.Architecture == FloatTarget::AArch64 &&
      (Ty->isFloatTy() || Ty->isDoubleTy()) && !I.hasNoSignedZeros())
    return Error::success();
  if (Around.Target.Architecture != FloatTarget::X86 ||
      !keepsOperands(cast<IntrinsicInst>(I), Around))
    return refuse(Reason::SignedZero, &I);
  Result.How =
      isa<Constant>(I.getOperand(1)) ? Pin::LastIfEqual : Pin::FirstIfEqual;
  Result.InOriginal |= Around.Candidate != nullptr;
  return Error::success();
}
