//===- LastValues.cpp - Scalars that inner loops overwrite ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A scalar that an inner loop only assigns, such as a global temporary, still
/// passes through that loop, in case it assigns nothing. So does the position
/// in `if (h > best) best = h, at = j`. Here each iteration of the outer loop
/// finds its own last value, or its own best and position. The serial part then
/// takes one step for each of those iterations.
///
//===----------------------------------------------------------------------===//

#include "transforms/normalize/Reductions.h"

#include "analysis/legality/Effects.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

/// The most instructions that are taken out of each arm of a branch.
static constexpr size_t MaxSpeculated = 8;

using Web = SmallSetVector<Instruction *, 8>;

static bool isState(const User *U) {
  const auto *M = dyn_cast<Marker>(U);
  return M && M->kind() == Marker::State;
}

static Value *nextOf(PHINode &Phi, const Loop &L) {
  return Phi.getIncomingValueForBlock(L.getLoopLatch());
}

static void selectInsteadOfBranching(BasicBlock &Join, bool HasPromoted) {
  BasicBlock *IfTrue = nullptr, *IfFalse = nullptr;
  BranchInst *Branch = GetIfCondition(&Join, IfTrue, IfFalse);
  if (!Branch)
    return;
  auto *Compare = dyn_cast<CmpInst>(Branch->getCondition());
  bool IsExtremum = Compare && any_of(Join.phis(), [&](PHINode &Phi) {
                      return all_of(Compare->operand_values(), [&](Value *V) {
                        return is_contained(Phi.incoming_values(), V);
                      });
                    });
  SmallVector<Instruction *> Arms;
  for (BasicBlock *From : predecessors(&Join))
    if (From != Branch->getParent())
      append_range(Arms, make_pointer_range(drop_end(*From)));
  if (IsExtremum ? Arms.size() > MaxSpeculated ||
                       any_of(Arms,
                              [](Instruction *I) {
                                return !isIndexing(*I) ||
                                       I->mayReadFromMemory();
                              })
                 : !HasPromoted || !Arms.empty())
    return;

  for (Instruction *I : Arms)
    I->moveBefore(*Branch->getParent(), Branch->getIterator());
  IRBuilder<> B(Branch);
  for (PHINode &Phi : make_early_inc_range(Join.phis())) {
    Phi.replaceAllUsesWith(B.CreateSelect(
        Branch->getCondition(), Phi.getIncomingValueForBlock(IfTrue),
        Phi.getIncomingValueForBlock(IfFalse)));
    Phi.eraseFromParent();
  }
  Branch->setCondition(B.getTrue());
}

void spwave::undoUpdateBranches(const Loop &L, const DominatorTree &Dominators,
                                bool HasPromoted) {
  for (BasicBlock *Block : L.blocks())
    if (none_of(predecessors(Block), [&](BasicBlock *From) {
          return Dominators.dominates(Block, From);
        }))
      selectInsteadOfBranching(*Block, HasPromoted);
}

/// \p Phi and the choices that may still have its value, if nothing else uses
/// those and some are in an inner loop.
static std::optional<Web> choicesOf(PHINode &Phi, const Loop &L) {
  Web Choices;
  Choices.insert(&Phi);
  for (size_t Done = 0; Done < Choices.size(); ++Done)
    for (Use &U : Choices[Done]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      if (I == &Phi || isState(I))
        continue;
      if (isa<PHINode>(I) ? I->getParent() == L.getHeader()
                          : !isa<SelectInst>(I) || U.getOperandNo() == 0)
        return std::nullopt;
      Choices.insert(I);
    }
  bool IsNested = any_of(L, [&](const Loop *Inner) {
    return any_of(Choices, [&](Instruction *I) { return Inner->contains(I); });
  });
  return IsNested && !Phi.getType()->isVectorTy() &&
                 is_contained(Choices, nextOf(Phi, L))
             ? std::optional(Choices)
             : std::nullopt;
}

static void startAfresh(PHINode &Phi, Value *Start) {
  Phi.replaceUsesWithIf(Start, [](Use &U) { return !isState(U.getUser()); });
}

/// Gives each choice a twin that says whether the scalar has been assigned. At
/// the end of the iteration, it is then replaced if it has and \p Counts.
static void separate(const Web &Choices, const Loop &L, Value *Counts) {
  auto &Phi = cast<PHINode>(*Choices.front());
  IRBuilder<> B(L.getLoopLatch()->getTerminator());
  SmallDenseMap<Value *, Value *> Assigned = {{&Phi, B.getFalse()}};
  for (Instruction *I : drop_begin(Choices)) {
    Instruction *Twin = I->clone();
    Twin->mutateType(B.getInt1Ty());
    Twin->clearSubclassOptionalData();
    Twin->insertInto(I->getParent(), I->getIterator());
    Assigned[I] = Twin;
  }
  for (Instruction *I : drop_begin(Choices))
    for (Use &U :
         drop_begin(cast<User>(Assigned[I])->operands(), isa<SelectInst>(I))) {
      Value *Known = Assigned.lookup(U);
      U.set(Known ? Known : B.getTrue());
    }

  Value *Last = nextOf(Phi, L);
  startAfresh(Phi, Constant::getNullValue(Phi.getType()));
  Value *Takes = Counts ? B.CreateAnd(Assigned[Last], Counts) : Assigned[Last];
  Phi.setIncomingValueForBlock(L.getLoopLatch(),
                               B.CreateSelect(Takes, Last, &Phi));
}

namespace {
/// An extremum, and the scalars that are assigned exactly when it is.
class Positions {
public:
  Positions(PHINode &Best, const Loop &L) : Best(Best), L(L) {}

  void separateAll();

private:
  bool mirrors(Value *Extremum, Value *Position);
  bool mirrorsUpdate(Instruction &Update, SelectInst &Choice);

  PHINode &Best;
  const Loop &L;
  /// All that depends on the extremum, and what of that has been explained.
  Web Dependents;
  SmallPtrSet<const Value *, 16> Explained;
  /// For the position at hand.
  SmallDenseMap<Value *, Value *> Twins;
  /// A value is taken if it compares so with the extremum.
  std::optional<CmpInst::Predicate> Takes;
};
} // namespace

bool Positions::mirrorsUpdate(Instruction &Update, SelectInst &Choice) {
  auto *Compare = dyn_cast<CmpInst>(Choice.getCondition());
  auto Depends = [&](Value *V) { return is_contained(Dependents, V); };
  if (!Compare)
    return false;
  bool OldIsFirst = Depends(Compare->getOperand(0));
  Value *Old = Compare->getOperand(!OldIsFirst),
        *New = Compare->getOperand(OldIsFirst);
  bool KeepsIfTrue = Depends(Choice.getTrueValue());
  CmpInst::Predicate Own =
      OldIsFirst ? Compare->getSwappedPredicate() : Compare->getPredicate();
  if (KeepsIfTrue)
    Own = CmpInst::getInversePredicate(Own);

  // LLVM compares `x` in place of `max(x, 0)` if the maximum starts from zero.
  auto IsNew = [&](Value *V) {
    auto *Clamp = dyn_cast<MinMaxIntrinsic>(V);
    const APInt *Floor = nullptr, *Start = nullptr;
    return V == New ||
           (Clamp && Clamp->getLHS() == New &&
            Clamp->getPredicate() == CmpInst::getStrictPredicate(Own) &&
            match(Clamp->getRHS(), m_APInt(Floor)) &&
            match(Best.getIncomingValueForBlock(L.getLoopPreheader()),
                  m_APInt(Start)) &&
            !ICmpInst::compare(*Floor, *Start, Clamp->getPredicate()));
  };
  bool IsUpdate = false;
  if (auto *Select = dyn_cast<SelectInst>(&Update))
    IsUpdate = Select->getCondition() == Compare &&
               IsNew(Select->getOperand(1 + KeepsIfTrue)) &&
               Select->getOperand(2 - KeepsIfTrue) == Old;
  else if (auto *Extremum = dyn_cast<MinMaxIntrinsic>(&Update))
    IsUpdate = Extremum->getPredicate() == CmpInst::getStrictPredicate(Own) &&
               is_contained(Extremum->args(), Old) &&
               any_of(Extremum->args(), IsNew);
  bool IsOrder = isa<ICmpInst>(Compare)
                     ? ICmpInst::isRelational(Own)
                     : Own == CmpInst::FCMP_OGT || Own == CmpInst::FCMP_OLT;
  Explained.insert(Compare);
  return IsUpdate && IsOrder &&
         std::exchange(Takes, Own).value_or(Own) == Own && !Depends(New) &&
         !Depends(Choice.getOperand(1 + KeepsIfTrue)) &&
         mirrors(Old, Choice.getOperand(2 - KeepsIfTrue));
}

bool Positions::mirrors(Value *Extremum, Value *Position) {
  if (auto [Known, IsNew] = Twins.try_emplace(Extremum, Position); !IsNew)
    return Known->second == Position;
  Explained.insert(Extremum);
  Explained.insert(Position);
  auto *Join = dyn_cast<PHINode>(Extremum), *Twin = dyn_cast<PHINode>(Position);
  if (Join && Twin)
    return Join->getParent() == Twin->getParent() &&
           Join->getParent() != L.getHeader() && L.contains(Join) &&
           all_of(Join->blocks(), [&](BasicBlock *From) {
             return mirrors(Join->getIncomingValueForBlock(From),
                            Twin->getIncomingValueForBlock(From));
           });
  return isa<Instruction>(Extremum) && isa<SelectInst>(Position) &&
         mirrorsUpdate(*cast<Instruction>(Extremum),
                       *cast<SelectInst>(Position));
}

void Positions::separateAll() {
  Dependents.insert(&Best);
  for (size_t Done = 0; Done < Dependents.size(); ++Done)
    for (User *U : Dependents[Done]->users())
      if (!isState(U))
        Dependents.insert(cast<Instruction>(U));

  SmallVector<Web, 2> Companions;
  Explained.insert(&Best);
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (&Phi == &Best || !Dependents.contains(&Phi))
      continue;
    std::optional<Web> Choices = choicesOf(Phi, L);
    Twins = {{&Best, &Phi}};
    Explained.insert(&Phi);
    if (!Choices || !mirrors(nextOf(Best, L), nextOf(Phi, L)))
      return;
    Companions.push_back(std::move(*Choices));
  }
  if (!Takes || !set_is_subset(Dependents, Explained))
    return;

  Value *Own = nextOf(Best, L);
  startAfresh(Best, Best.getIncomingValueForBlock(L.getLoopPreheader()));
  IRBuilder<> B(L.getLoopLatch()->getTerminator());
  Value *IsBetter = B.CreateCmp(*Takes, Own, &Best);
  Best.setIncomingValueForBlock(L.getLoopLatch(),
                                B.CreateSelect(IsBetter, Own, &Best));
  for (const Web &Choices : Companions)
    separate(Choices, L, IsBetter);
}

void spwave::separateLastValues(const Loop &L, const Reductions &Found) {
  if (L.isInnermost())
    return;
  for (PHINode &Phi : L.getHeader()->phis())
    if (!Found.contains(&Phi))
      Positions(Phi, L).separateAll();
  for (PHINode &Phi : L.getHeader()->phis())
    if (std::optional<Web> Choices = choicesOf(Phi, L);
        Choices && !Found.contains(&Phi))
      separate(*Choices, L, nullptr);
}
