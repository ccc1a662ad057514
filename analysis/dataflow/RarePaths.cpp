//===- RarePaths.cpp - Conditions that report a failure -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/dataflow/RarePaths.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace spwave;

/// A comparison with a fixed threshold that \p Condition implies if it has the
/// given \p Outcome.
static std::optional<RareCondition> thresholdIn(Value *Condition, bool Outcome,
                                                const Kernel &K) {
  Value *Left = nullptr, *Right = nullptr;
  if (match(Condition, m_Not(m_Value(Left))))
    return thresholdIn(Left, !Outcome, K);
  if (Outcome ? match(Condition, m_LogicalAnd(m_Value(Left), m_Value(Right)))
              : match(Condition, m_LogicalOr(m_Value(Left), m_Value(Right)))) {
    std::optional<RareCondition> First = thresholdIn(Left, Outcome, K);
    return First ? First : thresholdIn(Right, Outcome, K);
  }
  auto IsFixed = [&](Value *V) {
    if (auto *Load = dyn_cast<LoadInst>(V))
      V = Load->getPointerOperand()->stripInBoundsConstantOffsets();
    return isa<Constant>(V) || K.isInput(V);
  };
  auto *Test = dyn_cast<FCmpInst>(Condition);
  if (!Test || none_of(Test->operand_values(), IsFixed))
    return std::nullopt;
  return RareCondition{Test, Outcome};
}

/// The nearest such comparison without which \p Branch decides nothing.
static std::optional<RareCondition> guardOf(BranchInst &Branch, const Kernel &K,
                                            const DominatorTree &Dominators) {
  for (bool Outcome : {true, false})
    if (auto Own = thresholdIn(Branch.getCondition(), Outcome, K))
      return Own;
  for (const DomTreeNode *Node = Dominators[Branch.getParent()]->getIDom();
       Node; Node = Node->getIDom()) {
    auto *Above = cast<BranchInst>(Node->getBlock()->getTerminator());
    for (unsigned Way = 0; Way < 2 && Above->isConditional(); ++Way)
      if (Dominators.dominates({Node->getBlock(), Above->getSuccessor(Way)},
                               Branch.getParent()))
        if (auto Found = thresholdIn(Above->getCondition(), Way == 0, K))
          return Found;
  }
  return std::nullopt;
}

/// The branches that \p Status decides. Nothing if it is part of an address, as
/// the count of a list is.
static SmallVector<BranchInst *> testsOf(Value *Status) {
  SmallVector<BranchInst *> Branches;
  SmallSetVector<Value *, 16> Reached;
  Reached.insert(Status);
  for (size_t Done = 0; Done < Reached.size(); ++Done) {
    if (isa<GetElementPtrInst>(Reached[Done]))
      return {};
    if (auto *Branch = dyn_cast<BranchInst>(Reached[Done]))
      Branches.push_back(Branch);
    Reached.insert(Reached[Done]->user_begin(), Reached[Done]->user_end());
  }
  return Branches;
}

SmallVector<RareCondition>
spwave::findRareConditions(const Kernel &K, const CarriedScalars &Carried,
                           const IndexDataflow &Dataflow,
                           const ControlFlow &Flow) {
  // Any other loop might have its only way out on a rare path.
  if (!all_of(Flow.Loops.getLoopsInPreorder(), [](const Loop *L) {
        return L->isLoopExiting(L->getLoopLatch()) ||
               L->isLoopExiting(L->getHeader());
      }))
    return {};
  SmallVector<RareCondition> Found;
  for (unsigned Index : Carried.Recurrences)
    if (Dataflow.isUnavailable(K.marker(Marker::Next).value(Index)))
      for (BranchInst *Branch : testsOf(K.carried(Index)))
        if (auto Guard = guardOf(*Branch, K, Flow.Dominators);
            Guard &&
            std::ranges::count(Found, Guard->Test, &RareCondition::Test) == 0)
          Found.push_back(*Guard);
  return Found;
}
