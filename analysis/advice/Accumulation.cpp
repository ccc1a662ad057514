//===- Accumulation.cpp - Values that are only added to -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/advice/Accumulation.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

/// No sum goes through more instructions.
static constexpr size_t MaxSteps = 256;

/// The opcode that stands for what the user of \p U does to it, or zero if that
/// does not accumulate.
static unsigned operationOn(const Use &U) {
  const auto *I = cast<Instruction>(U.getUser());
  if (const auto *Call = dyn_cast<IntrinsicInst>(I)) {
    Intrinsic::ID Which = Call->getIntrinsicID();
    if (Which == Intrinsic::fmuladd || Which == Intrinsic::fma)
      return U.getOperandNo() == 2 ? Instruction::FAdd : 0;
    return isa<MinMaxIntrinsic>(Call) || Which == Intrinsic::minnum ||
                   Which == Intrinsic::maxnum
               ? Instruction::ICmp
               : 0;
  }
  if (isa<CmpInst>(I))
    return cast<CmpInst>(I)->isEquality() ? 0 : Instruction::ICmp;
  if (I->getOpcode() == Instruction::Sub && U.getOperandNo() == 0)
    return Instruction::Add;
  if (I->getOpcode() == Instruction::FSub && U.getOperandNo() == 0)
    return Instruction::FAdd;
  return isa<BinaryOperator>(I) && I->isCommutative() &&
                 I->getOperand(0) != I->getOperand(1)
             ? I->getOpcode()
             : 0;
}

Accumulation
spwave::accumulationOf(Value &Start,
                       function_ref<bool(const Instruction &)> InScope,
                       function_ref<bool(const Value *)> IsHome) {
  SmallSetVector<Value *, 16> Reached;
  Reached.insert(&Start);
  unsigned Operation = 0;
  for (size_t Done = 0; Done < Reached.size(); ++Done)
    for (Use &U : Reached[Done]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (!InScope(*I) || (isa<StoreInst>(I) && U.getOperandNo() == 0 &&
                           IsHome(I->getOperand(1))))
        continue;
      if (!isa<PHINode, SelectInst, FPExtInst, FPTruncInst>(I)) {
        unsigned Own = operationOn(U);
        if (!Own || (Operation && Own != Operation) || Done > MaxSteps)
          return Accumulation::None;
        Operation = Own;
      }
      // What a comparison decides is taken to be the extremum or its position.
      if (!isa<CmpInst>(I))
        Reached.insert(I);
    }
  return Operation == Instruction::FAdd   ? Accumulation::Sum
         : Operation == Instruction::FMul ? Accumulation::Product
                                          : Accumulation::Exact;
}
