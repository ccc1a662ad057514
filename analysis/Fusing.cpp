//===- Fusing.cpp - Which products the back end may fuse ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/Fusing.h"
#include "analysis/Refusal.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace spwave;

static bool isX86(const Function &F) {
  return Triple(F.getParent()->getTargetTriple()).isX86();
}

bool spwave::hasFusedInstructions(const Function &F) {
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  return !isX86(F) || Features.contains("+fma");
}

/// Whoever allows reassociation has given up on the bits.
static bool isFreeProduct(const Instruction &I) {
  return I.getOpcode() == Instruction::FMul && I.hasAllowContract() &&
         !I.hasAllowReassoc();
}

bool spwave::mayFuse(const Use &Operand) {
  auto *Product = dyn_cast<Instruction>(Operand);
  auto *User = cast<Instruction>(Operand.getUser());
  if (!Product || !Product->hasOneUse() ||
      Product->getParent() != User->getParent() ||
      !is_contained<unsigned>(
          {Instruction::FAdd, Instruction::FSub, Instruction::FNeg},
          User->getOpcode()))
    return false;
  return Product->getOpcode() == Instruction::FNeg
             ? mayFuse(Product->getOperandUse(0))
             : Product->getOpcode() == Instruction::FMul &&
                   Product->hasAllowContract();
}

/// Whether no simplification can bring the operand of \p U next to a sum.
static bool takesRounded(const User *U) {
  return is_contained<unsigned>({Instruction::FCmp, Instruction::FDiv,
                                 Instruction::FMul, Instruction::FPToSI,
                                 Instruction::FPToUI, Instruction::Store},
                                cast<Instruction>(U)->getOpcode());
}

static bool reachesSum(const Instruction &Product) {
  const auto *Next = cast<Instruction>(Product.user_back());
  return mayFuse(*Product.use_begin()) &&
         (Next->getOpcode() != Instruction::FNeg ||
          (Next->hasOneUse() && reachesSum(*Next)));
}

Error spwave::checkFusingIsSettled(ArrayRef<BasicBlock *> Blocks) {
  const Function &F = *Blocks.front()->getParent();
  if (!hasFusedInstructions(F))
    return Error::success();
  for (const BasicBlock *Block : Blocks) {
    // Two products may be made one vector, while their sums stay scalar. Other
    // targets also weigh fusing against the code around it.
    bool HasRoom = isX86(F);
    for (const Instruction &I : make_filter_range(*Block, isFreeProduct))
      if (!all_of(I.users(), takesRounded) &&
          !(reachesSum(I) && std::exchange(HasRoom, false)))
        return refuse(Reason::Contraction, &I);
  }
  return Error::success();
}

Error spwave::checkNothingFuses(const Function &F) {
  if (hasFusedInstructions(F))
    for (const Instruction &I : instructions(F))
      if (isFreeProduct(I) && !all_of(I.users(), IsaPred<StoreInst>))
        return refuse(Reason::Contraction, &I);
  return Error::success();
}
