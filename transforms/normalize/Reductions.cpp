//===- Reductions.cpp - Scalars that can be summed in parts ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/normalize/Reductions.h"

#include "analysis/fp/Rules.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

namespace {
/// The values that a PHI of the header takes within one iteration.
class Chain {
public:
  Chain(PHINode &Phi, const Loop &L);
  std::optional<Reduction> match();
  void prepare(const Reduction &R);

private:
  bool agrees(const Reduction &R);
  bool matchChoice(Instruction &Choice);
  bool matchExtremum(SelectInst &Choice);
  bool matchOperation(Instruction &I);

  PHINode &Phi;
  const Loop &L;
  Value *Start;
  SmallSetVector<Value *, 8> Values;
  std::optional<Reduction> Found;
};
} // namespace

Chain::Chain(PHINode &Phi, const Loop &L)
    : Phi(Phi), L(L),
      Start(Phi.getIncomingValueForBlock(L.getLoopPreheader())) {
  Values.insert(&Phi);
  for (size_t Done = 0; Done < Values.size(); ++Done)
    for (User *U : Values[Done]->users()) {
      auto *M = dyn_cast<Marker>(U);
      if (!M || M->kind() != Marker::State || Done != 0)
        Values.insert(U);
    }
}

bool Chain::agrees(const Reduction &R) {
  if (!Found)
    Found = R;
  return Found->What == R.What && Found->Code == R.Code &&
         Found->Constant == R.Constant;
}

bool Chain::matchChoice(Instruction &Choice) {
  return all_of(drop_begin(Choice.operand_values(), isa<SelectInst>(Choice)),
                [&](Value *V) {
                  auto *Number = dyn_cast<ConstantInt>(V);
                  return Values.contains(V) ||
                         (Number && agrees({Reduction::Flag, 0, Number}));
                });
}

bool Chain::matchExtremum(SelectInst &Choice) {
  auto *Compare = dyn_cast<FCmpInst>(Choice.getCondition());
  if (!Compare)
    return false;
  Value *New = Choice.getTrueValue(), *Old = Choice.getFalseValue();
  CmpInst::Predicate Takes = Compare->getPredicate();
  if (Values.contains(New)) {
    std::swap(New, Old);
    Takes = CmpInst::getInversePredicate(Takes);
  }
  bool Swapped = Compare->getOperand(0) == Old;
  if (Swapped)
    Takes = CmpInst::getSwappedPredicate(Takes);
  return !Values.contains(New) && Compare->getOperand(Swapped) == New &&
         Compare->getOperand(!Swapped) == Old &&
         (Takes == CmpInst::FCMP_OGT || Takes == CmpInst::FCMP_OLT) &&
         agrees({Reduction::Extremum, Takes});
}

bool Chain::matchOperation(Instruction &I) {
  auto IsOwn = [&](Value *V) { return Values.contains(V); };
  if (!isa<BinaryOperator, IntrinsicInst>(I) ||
      count_if(I.operand_values(), IsOwn) != 1)
    return false;
  if (I.getOpcode() == Instruction::Sub && Values.contains(I.getOperand(0)))
    return agrees({Reduction::Binary, Instruction::Add});
  if (isa<BinaryOperator>(I))
    return I.isAssociative() && agrees({Reduction::Binary, I.getOpcode()});

  // Which zero fmax returns depends on how it is compiled.
  Intrinsic::ID Id = cast<IntrinsicInst>(I).getIntrinsicID();
  auto HasOneZero = [&](Value *V) {
    return !(zerosOf(V, I.getDataLayout()) & fcNegZero);
  };
  bool Exact = isa<MinMaxIntrinsic>(I) ||
               (isExtremum(I) && HasOneZero(Start) &&
                HasOneZero(I.getOperand(Values.contains(I.getOperand(0)))));
  return Exact && agrees({Reduction::Intrinsic, Id});
}

std::optional<Reduction> Chain::match() {
  auto Fits = [&](Value *V) {
    auto &I = cast<Instruction>(*V);
    auto *Choice = dyn_cast<SelectInst>(&I);
    if (isa<FCmpInst>(I))
      return all_of(I.uses(), [](Use &U) {
        return isa<SelectInst>(U.getUser()) && U.getOperandNo() == 0;
      });
    if (Choice && Values.contains(Choice->getCondition()))
      return matchExtremum(*Choice);
    if (isa<PHINode, SelectInst>(I))
      return (Choice || I.getParent() != L.getHeader()) && matchChoice(I);
    return matchOperation(I);
  };
  bool Matches =
      all_of(drop_begin(Values), Fits) &&
      Values.contains(Phi.getIncomingValueForBlock(L.getLoopLatch()));
  return Matches ? Found : std::nullopt;
}

void Chain::prepare(const Reduction &R) {
  bool Nested = false;
  for (Value *V : Values) {
    auto *I = cast<Instruction>(V);
    // Partial sums may overflow where the whole does not.
    if (I->getType()->isIntegerTy())
      I->dropPoisonGeneratingAnnotations();
    Nested |= any_of(L, [&](const Loop *Inner) { return Inner->contains(I); });
  }
  if (!Nested)
    return;
  Phi.replaceUsesWithIf(freshValue(R, Start),
                        [](Use &U) { return !isa<Marker>(U.getUser()); });
  BasicBlock *Latch = L.getLoopLatch();
  IRBuilder<> B(Latch->getTerminator());
  Phi.setIncomingValueForBlock(
      Latch, emitCombine(B, R, &Phi, Phi.getIncomingValueForBlock(Latch)));
}

Reductions spwave::prepareReductions(const Loop &L) {
  Reductions Result;
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (!Phi.getType()->isIntegerTy() && !Phi.getType()->isFloatingPointTy())
      continue;
    Chain Own(Phi, L);
    if (std::optional<Reduction> R = Own.match()) {
      Own.prepare(*R);
      Result[&Phi] = *R;
    }
  }
  return Result;
}

Value *spwave::freshValue(const Reduction &R, Value *Start) {
  if (R.What == Reduction::Binary)
    return ConstantExpr::getBinOpIdentity(R.Code, Start->getType());
  // An extremum is the same however often it takes in the first value.
  return R.What == Reduction::Flag ? ConstantExpr::getNot(R.Constant) : Start;
}

Value *spwave::emitCombine(IRBuilderBase &B, const Reduction &R, Value *Earlier,
                           Value *Part) {
  switch (R.What) {
  case Reduction::Binary:
    return B.CreateBinOp(static_cast<Instruction::BinaryOps>(R.Code), Earlier,
                         Part);
  case Reduction::Intrinsic:
    return B.CreateBinaryIntrinsic(R.Code, Earlier, Part);
  case Reduction::Extremum:
    return B.CreateSelect(
        B.CreateFCmp(static_cast<CmpInst::Predicate>(R.Code), Part, Earlier),
        Part, Earlier);
  case Reduction::Flag:
    return B.CreateSelect(B.CreateICmpEQ(Part, R.Constant), Part, Earlier);
  }
  llvm_unreachable("unknown reduction");
}
