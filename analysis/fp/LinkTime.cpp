//===- LinkTime.cpp - What only the linker knows of a loop ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/fp/Rules.h"
#include "analysis/kernel/Refusal.h"
#include "analysis/legality/Effects.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"

using namespace llvm;
using namespace spwave;

/// Whether the linker may find that \p V never changes, and so give its value
/// to all code. It cannot once the runtime has been told its address.
static bool mayBecomeConstant(const Value *V) {
  const auto *Variable = dyn_cast<GlobalVariable>(V);
  if (!Variable || Variable->isConstant() ||
      Variable->getDataLayout().getTypeAllocSize(Variable->getValueType()) >
          MaxUnrolledTrips * sizeof(double))
    return false;
  GlobalStatus Uses;
  return !GlobalStatus::analyzeGlobal(Variable, Uses) &&
         Uses.StoredType != GlobalStatus::Stored;
}

/// Whether \p I reads a number from a parameter that may point to such a
/// variable, as to a structure of settings.
static bool readsSetting(const Instruction &I, const Surroundings &Around) {
  if (!isa<LoadInst>(I) || !I.getType()->isFloatingPointTy())
    return false;
  auto *Settings =
      dyn_cast<Argument>(I.getOperand(0)->stripInBoundsConstantOffsets());
  auto Subscripts = [](const User *U) {
    const auto *Address = dyn_cast<GetElementPtrInst>(U);
    return isa<PHINode>(U) || (Address && !Address->hasAllConstantIndices());
  };
  if (!Settings || !Settings->onlyReadsMemory() || Settings->hasByValAttr() ||
      any_of(Settings->users(), Subscripts))
    return false;
  LateConstant Place = Around.Constants().of(Settings);
  return Place.Possible && !Place.Counts;
}

/// Whether \p Call is of a function that is taken at its word to have no
/// effects. The linker may inline it, and nobody has seen its arithmetic.
static bool callsOtherFile(const CallBase &Call,
                           const TargetLibraryInfo &Library) {
  const Function *Callee = Call.getCalledFunction();
  LibFunc Known;
  return Callee && Callee->isDeclaration() && !Callee->isIntrinsic() &&
         effectOf(Call) != Effect::Opaque && !isComplexLibrary(Call) &&
         !Library.getLibFunc(*Callee, Known);
}

static bool writes(const Loop &L, const Value *Array) {
  return any_of(L.blocks(), [&](const BasicBlock *Block) {
    return any_of(*Block, [&](const Instruction &I) {
      return isa<StoreInst>(I) && getUnderlyingObject(I.getOperand(1)) == Array;
    });
  });
}

Arrays spwave::findTables(Instruction &I, const Surroundings &Around) {
  const Loop *L = Around.Candidate;
  if (!L || !L->isInnermost() || !isMultiplyAdd(I) || isRelaxed(I))
    return {};
  bool Fuses = Around.Target.fusing(I.getType()) != FloatTarget::Fusing::Never;
  SmallSetVector<Value *, 8> Sources(I.value_op_begin(),
                                     I.value_op_begin() + (Fuses ? 2 : 3));
  Arrays Tables;
  for (size_t Done = 0; Done < Sources.size(); ++Done) {
    LateConstant State = Around.Constants().of(Sources[Done]);
    auto *Source = dyn_cast<Instruction>(Sources[Done]);
    if (!State.Possible && !State.InTable)
      return {};
    if (!State.InTable || !Source || !L->contains(Source))
      continue;
    if (!isa<LoadInst>(Source)) {
      Sources.insert(Source->value_op_begin(), Source->value_op_end());
      continue;
    }
    Value *Array = getUnderlyingObject(Source->getOperand(0));
    if (auto *Cursor = dyn_cast<PHINode>(Array);
        Cursor && Cursor->getParent() == L->getHeader() &&
        L->getLoopPredecessor())
      Array = Cursor->getIncomingValueForBlock(L->getLoopPredecessor());
    if (writes(*L, Array))
      return {};
    if (L->isLoopInvariant(Array))
      Tables.insert(Array);
  }
  return Tables;
}

Error spwave::checkLinkTimeUse(const Instruction &I,
                               const Surroundings &Around) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call ? callsOtherFile(*Call, Around.Library) : readsSetting(I, Around))
    return refuse(Reason::LinkTime, &I);
  SmallVector<const Value *> Objects;
  if (isa<LoadInst, MemTransferInst>(I))
    getUnderlyingObjects(I.getOperand(isa<MemTransferInst>(I)), Objects);
  return any_of(Objects, mayBecomeConstant) ? refuse(Reason::LinkTime, &I)
                                            : Error::success();
}
