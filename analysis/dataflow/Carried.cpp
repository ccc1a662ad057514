//===- Carried.cpp - Scalars that pass from one iteration to the next -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/dataflow/Carried.h"
#include "analysis/kernel/Verifier.h"
#include "analysis/legality/Effects.h"

using namespace llvm;
using namespace spwave;

bool spwave::addSerialUser(const Kernel &K, const Use &U,
                           SerialValues &SerialPart) {
  auto *I = cast<Instruction>(U.getUser());
  if (auto *M = dyn_cast<Marker>(U.getUser())) {
    if (M->kind() == Marker::Next)
      SerialPart.insert(K.carried(U.getOperandNo() - Marker::FirstValue));
    return M->kind() == Marker::Next || M->kind() == Marker::State;
  }
  if (I->getType()->isVoidTy() || isa<LoadInst>(I) ||
      effectOf(*I) != Effect::Understood)
    return false;
  SerialPart.insert(I);
  return true;
}

/// Returns all that depends on \p Carried, unless some of it cannot wait.
static std::optional<SerialValues> dependents(const Kernel &K,
                                              Argument *Carried) {
  SerialValues Found;
  Found.insert(Carried);
  for (size_t Done = 0; Done < Found.size(); ++Done)
    for (Use &U : Found[Done]->uses())
      if (!addSerialUser(K, U, Found))
        return std::nullopt;
  return Found;
}

/// Whether \p I is part of an address, and cheaper to repeat than to record.
static bool isWorthRepeating(const Instruction &I, const ControlFlow &Flow) {
  return !Flow.Loops.getLoopFor(I.getParent()) &&
         (isa<GetElementPtrInst>(I) ||
          (isa<SExtInst, ZExtInst, BinaryOperator>(I) &&
           any_of(I.users(), IsaPred<GetElementPtrInst>)));
}

/// Whether \p I is of the kind that takes a loop round.
static bool isCounting(const Instruction &I) {
  return isa<PHINode, BinaryOperator, ICmpInst, CastInst, GetElementPtrInst>(
             I) &&
         I.getType()->isIntOrPtrTy() &&
         I.getOperand(0)->getType()->isIntOrPtrTy();
}

std::optional<CarriedScalars> spwave::distribute(const Kernel &K,
                                                 const SerialValues &Values,
                                                 ControlFlow &Flow,
                                                 bool MayLog) {
  CarriedScalars Result;
  for (Value *V : Values)
    if (auto *I = dyn_cast<Instruction>(V))
      Result.SerialPart.insert(I);
  auto Follow = [&](Use &Operand) {
    if (!isa<Instruction>(Operand) || Values.contains(Operand))
      return false;
    auto &Source = *cast<Instruction>(Operand);
    if (isWorthRepeating(Source, Flow) || (MayLog && isCounting(Source)))
      return true;
    Result.Recorded.push_back(&Operand);
    return false;
  };
  for (Instruction *I : backwardSlice(Result.SerialPart.getArrayRef(),
                                      Flow.PostDominators, Follow))
    Result.Logged |= Flow.Loops.getLoopFor(I->getParent()) != nullptr;
  if (Result.Logged && !MayLog)
    return std::nullopt;

  for (unsigned Index = 0; Index < K.numCarried(); ++Index) {
    bool Serial = Values.contains(K.carried(Index));
    (Serial ? Result.Serial : Result.Recurrences).push_back(Index);
    Use &Next =
        K.marker(Marker::Next).getArgOperandUse(Marker::FirstValue + Index);
    if (Serial && isa<Instruction>(Next) && !Values.contains(Next))
      Result.Recorded.push_back(&Next);
  }
  return Result;
}

CarriedScalars spwave::classifyCarried(const Kernel &K, ControlFlow &Flow) {
  SerialValues Serial;
  for (unsigned Index = 0; Index < K.numCarried(); ++Index)
    if (std::optional<SerialValues> Own = dependents(K, K.carried(Index));
        Own && distribute(K, *Own, Flow))
      Serial.set_union(*Own);
  std::optional<CarriedScalars> All = distribute(K, Serial, Flow);
  SPWAVE_ASSERT(All, "the slice of a union is the union of the slices");
  return *All;
}
