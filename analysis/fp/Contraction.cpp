//===- Contraction.cpp - Which products the back end fuses ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Under -ffp-contract=fast the x86 back end fuses a product into a sum, and so
/// does not round it, if the two share a block and the product has no other
/// use. The vectorizers, the unroller and code motion all change that. In
///
///     s -= val[j] * x[col[j]];
///
/// they have no choice. In `a * x + b * y` they have, and the loop stays
/// serial. Other back ends also weigh fusing against the code around it.
///
//===----------------------------------------------------------------------===//

#include "analysis/fp/Rules.h"
#include "analysis/fp/Vectorizers.h"
#include "analysis/kernel/Evolution.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/legality/Effects.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

static bool isSum(const Instruction &I) {
  return I.getOpcode() == Instruction::FAdd ||
         I.getOpcode() == Instruction::FSub;
}

static bool isProduct(const Instruction &I) {
  return I.getOpcode() == Instruction::FMul;
}

static bool mayContract(const Instruction &I, const FloatTarget &Target) {
  return Target.fusing(I.getType()) != FloatTarget::Fusing::Never &&
         (Target.ContractsAll || I.hasAllowContract());
}

bool spwave::isContractible(const Instruction &I, const FloatTarget &Target) {
  // The back end turns a constant power into products.
  return (isProduct(I) ||
          match(&I, m_Intrinsic<Intrinsic::powi>(m_Value(), m_Constant()))) &&
         mayContract(I, Target);
}

/// Whether no simplification can bring the operand of \p U next to a sum.
static bool takesRounded(const User *U) {
  const auto *Call = dyn_cast<CallBase>(U);
  if (Call && Call->getIntrinsicID() == Intrinsic::not_intrinsic)
    return effectOf(*Call) != Effect::Helper;
  if (Call)
    return !is_contained({Intrinsic::fabs, Intrinsic::fma, Intrinsic::fmuladd,
                          Intrinsic::copysign, Intrinsic::maxnum,
                          Intrinsic::minnum, Intrinsic::pow, Intrinsic::powi},
                         Call->getIntrinsicID());
  return is_contained<unsigned>({Instruction::FCmp, Instruction::FDiv,
                                 Instruction::FMul, Instruction::FPToSI,
                                 Instruction::FPToUI},
                                cast<Instruction>(U)->getOpcode());
}

/// Whether what \p Store writes may be loaded again, and then meet a sum.
static bool mayBeReloaded(const StoreInst &Store, const Surroundings &Around) {
  if (Around.Inlines || !Around.contains(Store))
    return true;
  const Value *Array = getUnderlyingObject(Store.getPointerOperand());
  return any_of(Around.Candidate->blocks(), [&](const BasicBlock *Block) {
    return any_of(*Block, [&](const Instruction &I) {
      return isa<LoadInst>(I) && !all_of(I.users(), takesRounded) &&
             getUnderlyingObject(I.getOperand(0)) == Array;
    });
  });
}

static bool isScaling(const User *U) {
  return Operator::getOpcode(U) == Instruction::FMul ||
         Operator::getOpcode(U) == Instruction::FDiv;
}

/// Whether \p U multiplies or divides by what may become one, and so may go.
static bool mayVanish(const Use &U, const Surroundings &Around) {
  if (!isScaling(U.getUser()))
    return false;
  Value *Other = U.getUser()->getOperand(!U.getOperandNo());
  LateConstant State = Around.Constants().of(Other);
  return !isa<Constant>(Other) && State.Possible &&
         (!State.Only ||
          match(State.Only, m_CombineOr(m_FPOne(), m_SpecificFP(-1))));
}

static bool mayReachSum(const Instruction &I, const Surroundings &Around) {
  return any_of(I.uses(), [&](const Use &U) {
    if (const auto *Store = dyn_cast<StoreInst>(U.getUser()))
      return mayBeReloaded(*Store, Around);
    return !takesRounded(U.getUser()) || mayVanish(U, Around) ||
           (Around.Inlines && isScaling(U.getUser()));
  });
}

/// Whether unrolling may bring \p Store next to another that overwrites it. If
/// its value is forwarded too, then it is dead.
static bool mayDie(const StoreInst &Store, const Surroundings &Around) {
  auto RemainingLoop = [&](const Instruction &I) {
    return remainingLoopAround(I, Around.Loops, Around.SE);
  };
  const Value *Array = getUnderlyingObject(Store.getPointerOperand());
  return isa<AllocaInst>(Array) ||
         any_of(instructions(*Store.getFunction()), [&](const Instruction &I) {
           return isa<StoreInst>(I) && &I != &Store && Around.contains(I) &&
                  getUnderlyingObject(I.getOperand(1)) == Array &&
                  RemainingLoop(I) == RemainingLoop(Store);
         });
}

/// Whether the original loop is sure to keep \p U, which is not a sum.
static bool keepsRounded(const Use &U, const Surroundings &Around) {
  const auto &I = *cast<Instruction>(U.getUser());
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return !mayDie(*Store, Around);
  return isa<ReturnInst>(I) || effectOf(I) == Effect::Helper ||
         (takesRounded(&I) && !mayVanish(U, Around));
}

/// Whether \p I may be seen to give one result for different operands.
static bool isManyToOne(const Instruction &I) {
  return isa<SelectInst>(I) ||
         (I.getType()->isIntegerTy() &&
          (isa<CallBase>(I) || I.isIntDivRem() || I.isBitwiseLogicOp() ||
           match(&I, m_Shr(m_Value(), m_Value()))));
}

/// Whether \p Product is a new one in each iteration of \p L, and so is neither
/// hoisted nor shared.
static bool isFresh(Instruction &Product, const Loop &L, ScalarEvolution &SE) {
  // The back end shares products only within a block.
  bool MayShare = L.getNumBlocks() == 1;
  SmallSetVector<Instruction *, 16> Sources;
  Sources.insert(&Product);
  for (size_t Done = 0; Done < Sources.size(); ++Done) {
    Instruction *I = Sources[Done];
    if (auto *Phi = dyn_cast<PHINode>(I);
        Phi && I->getParent() == L.getHeader()) {
      if (!L.hasLoopInvariantOperands(Phi) &&
          (!MayShare || isCounter(*Phi, L, SE) || isAccumulated(*Phi, L)))
        return true;
    } else if (!MayShare || !isManyToOne(*I)) {
      for (Value *Operand : I->operand_values())
        if (!L.isLoopInvariant(Operand))
          Sources.insert(cast<Instruction>(Operand));
    }
  }
  return false;
}

/// Whether \p A and \p B may turn out to be one value, once loads are merged or
/// \p L is unrolled.
static bool mayCoincide(Value *A, Value *B, const Loop &L, unsigned Depth = 0) {
  if (A == B || Depth == MaxAnalysisRecursionDepth)
    return true;
  if (L.isLoopInvariant(A) || L.isLoopInvariant(B))
    return false;
  auto *X = cast<Instruction>(A), *Y = cast<Instruction>(B);
  auto Inner = [&](Value *Left, Value *Right) {
    return mayCoincide(Left, Right, L, Depth + 1);
  };
  if (isa<PHINode>(Y))
    std::swap(X, Y);
  if (isa<PHINode>(X))
    return any_of(X->operand_values(), [&](Value *V) { return Inner(V, Y); });
  if (!X->isSameOperationAs(Y, Instruction::CompareIgnoringAlignment))
    return false;
  if (isa<LoadInst>(X))
    return getUnderlyingObject(X->getOperand(0)) ==
           getUnderlyingObject(Y->getOperand(0));
  return std::equal(X->op_begin(), X->op_end(), Y->op_begin(), Inner) ||
         (X->isCommutative() && Inner(X->getOperand(0), Y->getOperand(1)) &&
          Inner(X->getOperand(1), Y->getOperand(0)));
}

/// Whether another product may be merged with \p Product, and bring its users.
static bool hasTwin(Instruction &Product, const Loop &L,
                    const LoopInfo &Loops) {
  return any_of(L.blocks(), [&](BasicBlock *Block) {
    return Loops.getLoopFor(Block) == &L && any_of(*Block, [&](Instruction &I) {
             return isProduct(I) && &I != &Product &&
                    mayCoincide(&I, &Product, L);
           });
  });
}

/// Whether the loops around \p Product leave it with its one user, \p Sum.
static bool staysWithSum(Instruction &Product, Instruction &Sum,
                         const Surroundings &Around) {
  const Loop *L = Around.Loops.getLoopFor(Product.getParent());
  if (!L)
    return true;
  bool Vectorized = Around.vectorizedLoopOf(Product);
  if (mayUnrollFully(*L, Around.SE, Vectorized) ||
      !isFresh(Product, *L, Around.SE) || hasTwin(Product, *L, Around.Loops))
    return false;
  if (!Vectorized)
    return true;
  // A shuffle, a selection or a masked access may come between two vector
  // operations. At -Os all accesses may be masked.
  Strides Steps(*L, Around.SE);
  return !Sum.getFunction()->hasOptSize() && !Steps.Backward &&
         !Steps.Skipping && L->getLoopLatch() &&
         Around.Dominators.dominates(Sum.getParent(), L->getLoopLatch()) &&
         none_of(Sum.users(), IsaPred<SelectInst>);
}

/// Whether \p I may yet be given a branch, and so split its block. That happens
/// to a call of sqrt, a slow division, a selection and a sanitized access.
static bool maySplitBlock(const Instruction &I) {
  if (I.mayReadOrWriteMemory() && checksAddresses(*I.getFunction()))
    return true;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return !Call->getType()->isFPOrFPVectorTy() || Call->mayReadOrWriteMemory();
  return isa<CallBase, SelectInst>(I) ||
         (I.isIntDivRem() && !isa<Constant>(I.getOperand(1)));
}

/// Whether the original loop is sure to fuse \p Product into its user.
static bool isAlwaysFused(Instruction &Product, const Surroundings &Around) {
  const FloatTarget &Target = Around.Target;
  if (!isProduct(Product) || !Product.hasOneUse() ||
      Target.Architecture != FloatTarget::X86 ||
      Target.fusing(Product.getType()) != FloatTarget::Fusing::Always)
    return false;
  auto &Sum = *cast<Instruction>(Product.user_back());
  return isSum(Sum) && mayContract(Sum, Target) && !isRelaxed(Sum) &&
         Sum.getParent() == Product.getParent() &&
         none_of(make_range(Product.getIterator(), Sum.getIterator()),
                 maySplitBlock) &&
         !mayBeBundled(Product, isProduct) && !mayBeBundled(Sum, isSum) &&
         staysWithSum(Product, Sum, Around);
}

static Error settleProduct(Instruction &I, const Surroundings &Around,
                           Pin &Result) {
  const FloatTarget &Target = Around.Target;
  if (!mayReachSum(I, Around))
    return Error::success();
  if (isRelaxed(I) ||
      (Target.Architecture == FloatTarget::X86 &&
       all_of(I.uses(), [&](Use &U) { return keepsRounded(U, Around); }))) {
    Result.Rounds = true;
    return Error::success();
  }
  if (!isAlwaysFused(I, Around))
    return refuse(Reason::Contraction, &I);
  return mayBeRoundedEarly(I, Around.Constants())
             ? refuse(Reason::ConstantProduct, &I)
             : Error::success();
}

/// The products that \p Sum takes have their own rule, which sees to it that
/// at most one of them may be fused.
static Error settleSum(Instruction &Sum, const Surroundings &Around,
                       Pin &Result) {
  const FloatTarget &Target = Around.Target;
  for (Use &Operand : Sum.operands()) {
    auto *Product = dyn_cast<Instruction>(Operand);
    if (!Product || !isContractible(*Product, Target))
      continue;
    if (!Around.contains(*Product)) {
      // With a profile, LLVM moves instructions back into cold loops.
      if (!isRelaxed(Sum) && (Target.Architecture != FloatTarget::X86 ||
                              Sum.getFunction()->hasProfileData()))
        return refuse(Reason::Contraction, Product);
    } else if (Result.How == Pin::Plain && isProduct(*Product) &&
               Target.fusing(Sum.getType()) == FloatTarget::Fusing::Always) {
      Result.How = Operand.getOperandNo() ? Pin::FusesRight : Pin::FusesLeft;
      Result.InOriginal |= Around.Candidate != nullptr;
    }
  }
  return Error::success();
}

Error spwave::settleContraction(Instruction &I, const Surroundings &Around,
                                Pin &Result) {
  if (isContractible(I, Around.Target))
    return settleProduct(I, Around, Result);
  if (isSum(I) && mayContract(I, Around.Target))
    return settleSum(I, Around, Result);
  // A copy may learn the exponent.
  if (match(&I, m_Intrinsic<Intrinsic::powi>()))
    Result.Rounds =
        mayContract(I, Around.Target) && (Around.Inlines || isRelaxed(I));
  // The back end would have done this for the loop as it was.
  if (I.getOpcode() == Instruction::FDiv && I.hasAllowReciprocal() &&
      Around.Candidate && Around.Candidate->isLoopInvariant(I.getOperand(1))) {
    Result.How = Pin::Reciprocal;
    Result.Rounds = mayContract(I, Around.Target) && mayReachSum(I, Around);
  }
  return Error::success();
}
