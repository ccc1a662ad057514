//===- ChosenArrays.cpp - An access for each array ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/rewrite/Rewrites.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace spwave;

namespace {
/// A pointer is First if Condition holds, and otherwise Second.
struct Choice {
  Value *Condition, *First, *Second;
};
} // namespace

/// Sets the ways into \p Phi that bring the first array apart from the others.
static Choice divide(PHINode &Phi, const Kernel &K) {
  IRBuilder<> B(&Phi);
  PHINode *Condition = B.CreatePHI(B.getInt1Ty(), 2),
          *First = B.CreatePHI(Phi.getType(), 2),
          *Second = B.CreatePHI(Phi.getType(), 2);
  Value *None = PoisonValue::get(Phi.getType()), *Array = nullptr;
  for (auto [Incoming, From] : zip(Phi.incoming_values(), Phi.blocks())) {
    Value *Base = K.baseOf(Incoming);
    Array = Array ? Array : Base;
    bool IsFirst = Base && Base == Array;
    Condition->addIncoming(B.getInt1(IsFirst), From);
    First->addIncoming(IsFirst ? Incoming.get() : None, From);
    Second->addIncoming(IsFirst ? None : Incoming.get(), From);
  }
  return {Condition, First, Second};
}

/// Fails unless \p Root chooses among pointers that each have one array.
static std::optional<Choice> choiceIn(Value *Root, const Kernel &K) {
  auto HasArray = [&](Value *V) { return isa<PoisonValue>(V) || K.baseOf(V); };
  if (K.rootsOf(Root).size() < 2)
    return std::nullopt;
  if (auto *Select = dyn_cast<SelectInst>(Root);
      Select && HasArray(Select->getTrueValue()) &&
      HasArray(Select->getFalseValue()))
    return Choice{Select->getCondition(), Select->getTrueValue(),
                  Select->getFalseValue()};
  if (auto *Phi = dyn_cast<PHINode>(Root);
      Phi && all_of(Phi->incoming_values(), HasArray))
    return divide(*Phi, K);
  return std::nullopt;
}

void spwave::splitChosenAccesses(Kernel &K) {
  SmallVector<Instruction *> Pending;
  for (Instruction &I : instructions(*K.Body))
    if (isa<StoreInst>(I) || (isa<LoadInst>(I) && I.getType()->isIntegerTy() &&
                              !I.hasMetadata(FixedTag)))
      Pending.push_back(&I);
  while (!Pending.empty()) {
    Instruction *Access = Pending.pop_back_val();
    SmallVector<Instruction *> Offsets;
    Value *Root = getLoadStorePointerOperand(Access);
    while (auto *Offset = dyn_cast<GetElementPtrInst>(Root))
      Root = Offsets.emplace_back(Offset)->getOperand(0);
    std::optional<Choice> Ways = choiceIn(Root, K);
    if (!Ways)
      continue;
    Instruction *Then = nullptr, *Else = nullptr;
    SplitBlockAndInsertIfThenElse(Ways->Condition, Access->getIterator(), &Then,
                                  &Else);
    PHINode *Loaded = isa<LoadInst>(Access)
                          ? IRBuilder<>(Access).CreatePHI(Access->getType(), 2)
                          : nullptr;
    if (Loaded)
      Access->replaceAllUsesWith(Loaded);
    for (auto [End, Pointer] :
         {std::pair(Then, Ways->First), std::pair(Else, Ways->Second)}) {
      IRBuilder<> B(End);
      for (Instruction *Offset : reverse(Offsets)) {
        Instruction *Copy = B.Insert(Offset->clone());
        Copy->setOperand(0, std::exchange(Pointer, Copy));
      }
      Instruction *Own = Pending.emplace_back(B.Insert(Access->clone()));
      Own->setOperand(isa<StoreInst>(Own), Pointer);
      if (Loaded)
        Loaded->addIncoming(Own, End->getParent());
    }
    Access->eraseFromParent();
  }
}
