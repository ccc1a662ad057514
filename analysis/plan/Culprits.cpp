//===- Culprits.cpp - Refusals that name a variable -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/SourceNames.h"
#include "analysis/plan/Strategies.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace spwave;

Error spwave::refuseArray(Reason Why, const Access &A, const Kernel &K) {
  auto *Input = dyn_cast_if_present<Argument>(A.Base);
  return refuse(Why, A.At,
                Input    ? K.Names[Input->getArgNo()]
                : A.Base ? sourceName(A.Base)
                         : "");
}

static bool isFloatingSum(Value *Next) {
  using namespace PatternMatch;
  if (isa<PHINode, SelectInst>(Next))
    return any_of(cast<User>(Next)->operand_values(), [](Value *Way) {
      return !isa<PHINode, SelectInst>(Way) && isFloatingSum(Way);
    });
  return match(Next, m_FAdd(m_Value(), m_Value())) ||
         match(Next, m_FSub(m_Value(), m_Value())) ||
         match(Next, m_Intrinsic<Intrinsic::fmuladd>());
}

Error spwave::refuseCarried(Reason Why, unsigned Index, const Kernel &K) {
  Value *Next = K.marker(Marker::Next).value(Index);
  std::string Name = K.Names[K.carried(Index)->getArgNo()];
  if (Why == Reason::CheapRecurrence && isFloatingSum(Next))
    Name = Name.empty() ? "a floating-point sum"
                        : "the floating-point sum " + Name;
  return refuse(Why, dyn_cast<Instruction>(Next), Name);
}
