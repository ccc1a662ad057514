//===- NestExits.cpp - Exits that an affine nest does not take ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Tiles cannot be rolled back. But many exits depend only on the inputs, as
/// `if (timing) start_timer()` does, or on affine subscripts, as a bounds check
/// does. The nest then runs in parallel on the calls that will not take them.
///
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Refusal.h"
#include "analysis/legality/Effects.h"
#include "analysis/plan/Strategies.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace spwave;

static constexpr unsigned MaxConditionDepth = 8;

/// Whether \p V follows from the inputs, by steps that cannot round or trap.
static bool isFixed(Value *V, const Kernel &K, unsigned Depth) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return isa<Constant>(V) || K.isInput(V);
  return Depth < MaxConditionDepth && !isa<PHINode, CallBase, LoadInst>(I) &&
         (isIndexing(*I) || isa<FCmpInst, FPToSIInst, FPToUIInst>(I)) &&
         all_of(
             I->operand_values(),
             [&](Value *Operand) { return isFixed(Operand, K, Depth + 1); });
}

/// Makes it a condition of running the nest that \p V is always \p Wanted.
static bool require(Value *V, bool Wanted, BasicBlock *Site, AffinePlan &P,
                    unsigned Depth = 0) {
  using namespace PatternMatch;
  Nest &N = P.TheNest;
  if (isFixed(V, P.K, Depth)) {
    N.Guards.emplace_back(V, Wanted);
    return !isa<Constant>(V) || cast<Constant>(V)->isOneValue() == Wanted;
  }
  if (Depth == MaxConditionDepth)
    return false;
  auto Holds = [&](Value *Part, bool As) {
    size_t Before = N.Guards.size();
    bool Found = require(Part, As, Site, P, Depth + 1);
    N.Guards.truncate(Found ? N.Guards.size() : Before);
    return Found;
  };
  Value *X = nullptr, *Y = nullptr;
  if (match(V, m_Not(m_Value(X))))
    return Holds(X, !Wanted);
  if (bool IsAnd = match(V, m_LogicalAnd(m_Value(X), m_Value(Y)));
      IsAnd || match(V, m_LogicalOr(m_Value(X), m_Value(Y))))
    return IsAnd == Wanted ? Holds(X, Wanted) && Holds(Y, Wanted)
                           : Holds(X, Wanted) || Holds(Y, Wanted);
  SmallVector<Comparison> Needed = comparisonsIn(V, Wanted, Site);
  return !Needed.empty() &&
         N.tentatively([&] { return N.Model.assume(Needed.front()); });
}

Error spwave::ruleOutExits(AffinePlan &P) {
  for (Marker *Exit : P.Analysis.Exits)
    if (!require(Exit->value(0), false, Exit->getParent(), P))
      return P.K.refuseExit(*Exit);
  return Error::success();
}
