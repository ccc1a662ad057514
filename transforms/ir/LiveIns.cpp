//===- LiveIns.cpp - What outlined code needs from before it --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/ir/LiveIns.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace spwave;

/// The most arithmetic from before a loop that is looked into.
static constexpr unsigned MaxArithmetic = 128;

bool spwave::isFieldAddress(const Value *V) {
  const auto *Address = dyn_cast<GetElementPtrInst>(V);
  return Address && Address->hasAllConstantIndices();
}

/// Whether ScalarEvolution can see through \p V, or a branch may test it.
static bool isIndexArithmetic(Value *V) {
  using namespace PatternMatch;
  return V->getType()->isIntOrPtrTy() && isa<Instruction>(V) &&
         (isa<GetElementPtrInst, ICmpInst, SExtInst, ZExtInst, TruncInst>(V) ||
          match(V, m_AddLike(m_Value(), m_Value())) ||
          match(V, m_Sub(m_Value(), m_Value())) ||
          match(V, m_Mul(m_Value(), m_Value())) ||
          match(V, m_Shl(m_Value(), m_ConstantInt())) ||
          match(V, m_Not(m_Value())));
}

void LiveInSet::add(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!isa<Argument, Instruction>(V) || Passed.contains(V) ||
      Repeated.contains(I))
    return;
  bool IsInLocal = isa<GetElementPtrInst>(V) &&
                   Locals.contains(getUnderlyingObject(V, /*MaxLookup=*/0));
  bool Follows = isFieldAddress(V) || IsInLocal ||
                 (Dense && isIndexArithmetic(V) && ++Visits <= MaxArithmetic);
  if (Follows)
    for (Value *Operand : I->operand_values())
      add(Operand);
  if (Follows || Locals.contains(V))
    Repeated.insert(I);
  else
    Passed.insert(V);
}
