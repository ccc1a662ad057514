//===- Scalars.cpp - Prepares the scalars that a loop accumulates ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/Scalars.h"
#include "transforms/Generated.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace spwave;

using AccessList = SmallVector<Instruction *, 4>;

/// Whether \p Own, the accesses to \p Address, are to a variable of its own and
/// not to one element of an array.
static bool isScalar(Value *Address, const AccessList &Own,
                     ArrayRef<Instruction *> All) {
  Type *Ty = getLoadStoreType(Own.front());
  const Value *Object = getUnderlyingObject(Address);
  const DataLayout &Layout = Own.front()->getDataLayout();
  auto HasType = [&](Instruction *I) { return getLoadStoreType(I) == Ty; };
  auto IsElement = [&](Instruction *I) {
    Value *Other = getLoadStorePointerOperand(I);
    return HasType(I) && getUnderlyingObject(Other) == Object &&
           !Other->getPointerOffsetFrom(Address, Layout);
  };
  return (Ty->isIntOrPtrTy() || Ty->isFloatingPointTy()) &&
         Ty->getPrimitiveSizeInBits() <= 64 && !isa<AllocaInst>(Object) &&
         any_of(Own, IsaPred<StoreInst>) && all_of(Own, HasType) &&
         none_of(Own,
                 [](Instruction *I) { return I->hasMetadata(FixedTag); }) &&
         none_of(All, IsElement);
}

/// Undoes the branch that `if (r > *largest) *largest = r` needed for its
/// store.
static void selectInsteadOfBranching(BasicBlock &Join) {
  BasicBlock *IfTrue = nullptr, *IfFalse = nullptr;
  BranchInst *Branch = GetIfCondition(&Join, IfTrue, IfFalse);
  if (!Branch || any_of(predecessors(&Join), [&](BasicBlock *From) {
        return From != Branch->getParent() && From->size() != 1;
      }))
    return;
  IRBuilder<> B(Branch);
  for (PHINode &Phi : make_early_inc_range(Join.phis())) {
    Phi.replaceAllUsesWith(B.CreateSelect(
        Branch->getCondition(), Phi.getIncomingValueForBlock(IfTrue),
        Phi.getIncomingValueForBlock(IfFalse)));
    Phi.eraseFromParent();
  }
  Branch->setCondition(B.getTrue());
}

unsigned spwave::promoteScalars(LoopCopy &Copy, Loop &L,
                                DominatorTree &Dominators) {
  SmallVector<Instruction *> All;
  MapVector<Value *, AccessList> ByAddress;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (Value *Address = getLoadStorePointerOperand(&I)) {
        All.push_back(&I);
        if (L.isLoopInvariant(Address))
          ByAddress[Address].push_back(&I);
      }
  ByAddress.remove_if([&](const auto &Entry) {
    return !isScalar(Entry.first, Entry.second, All);
  });
  if (ByAddress.empty())
    return 0;

  Marker *State = findMarkers(*Copy.Body, Marker::State).front();
  IRBuilder<> Before(L.getLoopPreheader()->getTerminator()), Top(State);
  MDNode *Empty = MDNode::get(Top.getContext(), {});
  SmallVector<Value *> Values(State->values());
  SmallVector<AllocaInst *> Slots;
  for (auto &[Address, Own] : ByAddress) {
    Type *Ty = getLoadStoreType(Own.front());
    LoadInst *First = Before.CreateAlignedLoad(Ty, Address, Align(1));
    First->setMetadata(SpeculativeTag, Empty);
    AllocaInst *Slot = Slots.emplace_back(Before.CreateAlloca(Ty));
    Before.CreateStore(First, Slot);
    for (Instruction *I : Own) {
      I->setOperand(isa<StoreInst>(I), Slot);
      I->dropUnknownNonDebugMetadata();
    }

    LoadInst *Witness = Top.CreateAlignedLoad(Ty, Address, Align(1));
    for (StringRef Tag : {FixedTag, PromotedTag})
      Witness->setMetadata(Tag, Empty);
    Values.append({Address, First, Top.CreateLoad(Ty, Slot)});
  }
  createMarker(Top, Marker::State, Values);
  State->eraseFromParent();
  PromoteMemToReg(Slots, Dominators);
  for (BasicBlock *Block : L.blocks())
    if (none_of(predecessors(Block), [&](BasicBlock *From) {
          return Dominators.dominates(Block, From);
        }))
      selectInsteadOfBranching(*Block);
  return Slots.size();
}

namespace {
/// The values that an integer PHI of the header takes within one iteration.
class Reduction {
public:
  /// Returns whether they only ever pass through one associative operation, or
  /// are only ever replaced by one constant.
  bool match(PHINode &Phi, const Loop &L);
  void split(PHINode &Phi, const Loop &L);

private:
  bool matchChoice(Instruction &Choice);
  bool matchOperation(Instruction &I);

  SmallSetVector<Value *, 8> Values;
  Instruction *Operation = nullptr;
  ConstantInt *Replacement = nullptr;
};
} // namespace

bool Reduction::matchChoice(Instruction &Choice) {
  bool Selects = isa<SelectInst>(Choice);
  if (Selects && Values.contains(Choice.getOperand(0)))
    return false;
  return all_of(drop_begin(Choice.operand_values(), Selects), [&](Value *V) {
    if (!Replacement)
      Replacement = dyn_cast<ConstantInt>(V);
    return Values.contains(V) || V == Replacement;
  });
}

bool Reduction::matchOperation(Instruction &I) {
  if (!isa<MinMaxIntrinsic>(I) &&
      !(isa<BinaryOperator>(I) && I.isAssociative()))
    return false;
  if (!Operation)
    Operation = &I;
  auto *Extremum = dyn_cast<MinMaxIntrinsic>(&I);
  return I.getOpcode() == Operation->getOpcode() &&
         (!Extremum ||
          Extremum->getIntrinsicID() ==
              cast<MinMaxIntrinsic>(Operation)->getIntrinsicID()) &&
         Values.contains(I.getOperand(0)) != Values.contains(I.getOperand(1));
}

bool Reduction::match(PHINode &Phi, const Loop &L) {
  Values.insert(&Phi);
  for (size_t Done = 0; Done < Values.size(); ++Done)
    for (User *U : Values[Done]->users()) {
      auto *M = dyn_cast<Marker>(U);
      if (!M || M->kind() != Marker::State || Done != 0)
        Values.insert(U);
    }
  bool Nested = false;
  for (Value *V : drop_begin(Values)) {
    auto &I = cast<Instruction>(*V);
    if ((isa<PHINode>(I) && I.getParent() == L.getHeader()) ||
        !(isa<PHINode, SelectInst>(I) ? matchChoice(I) : matchOperation(I)))
      return false;
    Nested |= any_of(L, [&](const Loop *Inner) { return Inner->contains(&I); });
  }
  return Nested && !Operation != !Replacement &&
         Values.contains(Phi.getIncomingValueForBlock(L.getLoopLatch()));
}

void Reduction::split(PHINode &Phi, const Loop &L) {
  // Partial sums may overflow where the whole does not.
  for (Value *V : Values)
    cast<Instruction>(V)->dropPoisonGeneratingAnnotations();
  Constant *Fresh = Operation
                        ? ConstantExpr::getIdentity(Operation, Phi.getType())
                        : ConstantExpr::getNot(Replacement);
  Phi.replaceUsesWithIf(Fresh,
                        [](Use &U) { return !isa<Marker>(U.getUser()); });

  BasicBlock *Latch = L.getLoopLatch();
  Value *Own = Phi.getIncomingValueForBlock(Latch);
  IRBuilder<> B(Latch->getTerminator());
  if (!Operation)
    return Phi.setIncomingValueForBlock(
        Latch, B.CreateSelect(B.CreateICmpEQ(Own, Replacement), Own, &Phi));
  Instruction *Fold = B.Insert(Operation->clone());
  Fold->setOperand(0, &Phi);
  Fold->setOperand(1, Own);
  Phi.setIncomingValueForBlock(Latch, Fold);
}

void spwave::splitReductions(const Loop &L) {
  for (PHINode &Phi : L.getHeader()->phis())
    if (Reduction R; Phi.getType()->isIntegerTy() && R.match(Phi, L))
      R.split(Phi, L);
}
