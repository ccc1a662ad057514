//===- Exactness.cpp - The same bits on a device --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/offload/Exactness.h"
#include "analysis/offload/Operations.h"
#include "transforms/ir/Emit.h"
#include "transforms/ir/Generated.h"
#include "transforms/normalize/Pinning.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include <cmath>

using namespace llvm;
using namespace spwave;

static void giveUpIf(IRBuilderBase &B, Value *Condition) {
  Condition = B.CreateFreeze(Condition);
  createMarker(B, Marker::ExitIf,
               Condition->getType()->isVectorTy() ? B.CreateOrReduce(Condition)
                                                  : Condition);
}

/// A value that is only copied keeps its bits.
static void requireNumber(IRBuilderBase &B, Value *V) {
  if (V->getType()->isFPOrFPVectorTy() && !isa<Constant, Argument, LoadInst>(V))
    giveUpIf(B, B.CreateFCmpUNO(V, V));
}

static void requireOrder(IRBuilderBase &B, Value *X, Value *Y) {
  Type *Ty = X->getType();
  Type *Bits = Ty->getWithNewType(B.getIntNTy(Ty->getScalarSizeInBits()));
  giveUpIf(B, B.CreateAnd(B.CreateFCmpUEQ(X, Y),
                          B.CreateICmpNE(B.CreateBitCast(X, Bits),
                                         B.CreateBitCast(Y, Bits))));
}

static void requireFit(IRBuilderBase &B, Value *X, Type *Integer,
                       bool IsSigned) {
  int Bits = static_cast<int>(Integer->getScalarSizeInBits());
  double High = std::ldexp(1, Bits - IsSigned), Low = IsSigned ? -High : -1;
  giveUpIf(B,
           B.CreateOr(B.CreateFCmpULE(X, ConstantFP::get(X->getType(), Low)),
                      B.CreateFCmpUGE(X, ConstantFP::get(X->getType(), High))));
}

static Intrinsic::ID intrinsicOf(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

static void guard(Instruction &I) {
  IRBuilder<> B(&I);
  Intrinsic::ID Which = intrinsicOf(I);
  if (isa<StoreInst, BitCastInst>(I) || Which == Intrinsic::is_fpclass)
    requireNumber(B, I.getOperand(0));
  else if (Which == Intrinsic::copysign)
    requireNumber(B, I.getOperand(1));
  else if (Which == Intrinsic::minnum || Which == Intrinsic::maxnum)
    requireOrder(B, I.getOperand(0), I.getOperand(1));
  else if (isa<FPToSIInst, FPToUIInst>(I))
    requireFit(B, I.getOperand(0), I.getType(), isa<FPToSIInst>(I));
  else if (I.isIntDivRem() && !isSafeToSpeculativelyExecute(&I))
    giveUpIf(B, emitTrapTest(B, I));
  else if (isLibraryRoot(I))
    giveUpIf(B, B.CreateFCmpOLT(I.getOperand(0),
                                Constant::getNullValue(I.getType())));
}

/// What leaves the back end no choice, or null if \p I itself does not.
static Value *spellOut(Instruction &I, const FloatTarget &Host) {
  IRBuilder<> B(&I);
  if (isLibraryRoot(I))
    return B.CreateUnaryIntrinsic(Intrinsic::sqrt, I.getOperand(0));
  Intrinsic::ID Which = intrinsicOf(I);
  // A GPU has no library to call for these.
  if (Which == Intrinsic::lround || Which == Intrinsic::llround) {
    Value *Whole = B.CreateUnaryIntrinsic(Intrinsic::round, I.getOperand(0));
    requireFit(B, Whole, I.getType(), /*IsSigned=*/true);
    return B.CreateFPToSI(Whole, I.getType());
  }
  if (Which != Intrinsic::fmuladd)
    return nullptr;
  bool Fuses = Host.fusing(I.getType()) == FloatTarget::Fusing::Always;
  return emitPinned(I, Fuses ? Pin::Fused : Pin::Unfused);
}

void spwave::matchHost(Function &F, const FloatTarget &Host) {
  for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
    if (isa<FPMathOperator>(I))
      I->copyFastMathFlags(FastMathFlags());
    I->setMetadata(LLVMContext::MD_fpmath, nullptr);
    guard(*I);
    if (Value *Exact = spellOut(*I, Host)) {
      I->replaceAllUsesWith(Exact);
      I->eraseFromParent();
    } else if (intrinsicOf(*I) == Intrinsic::prefetch) {
      I->eraseFromParent();
    }
  }
}
