//===- Events.cpp - What the advisor traces -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/advice/Events.h"
#include "analysis/advice/Accumulation.h"
#include "analysis/kernel/SourceNames.h"
#include "analysis/legality/Effects.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace spwave;

bool spwave::mayRunEvents(const Instruction &I) {
  return isa<CallBase>(I) && !isa<IntrinsicInst>(I) &&
         is_contained({Effect::Helper, Effect::Opaque}, effectOf(I));
}

namespace {
class EventFinder {
public:
  explicit EventFinder(Function &F) : F(F) {}
  SmallVector<Event, 0> run();

private:
  Value *number(uint64_t N) const {
    return ConstantInt::get(Type::getInt64Ty(F.getContext()), N);
  }
  void add(spwave_event_kind Kind, Instruction *At, Value *Address,
           Value *Bytes);
  void add(spwave_event_kind Kind, Instruction &At, Value *Address, Type *Ty);
  void addLocal(Instruction &At, Value *Local);
  void addLoad(LoadInst &Load);
  void addCall(CallBase &Call);

  Function &F;
  SmallVector<Event, 0> Found;
  /// The stores that only put back what a load has accumulated.
  SmallPtrSet<const Value *, 8> Accumulating;
};
} // namespace

static bool isTraceable(const Value *Address) {
  const auto *Table = dyn_cast<GlobalVariable>(getUnderlyingObject(Address));
  return Address->getType()->getPointerAddressSpace() == 0 &&
         !Address->isSwiftError() && !(Table && Table->isConstant());
}

void EventFinder::add(spwave_event_kind Kind, Instruction *At, Value *Address,
                      Value *Bytes) {
  if (isTraceable(Address))
    Found.push_back({Kind, At, Address, Bytes, memoryName(Address)});
}

void EventFinder::add(spwave_event_kind Kind, Instruction &At, Value *Address,
                      Type *Ty) {
  add(Kind, &At, Address,
      number(F.getDataLayout().getTypeStoreSize(Ty).getKnownMinValue()));
}

void EventFinder::addLocal(Instruction &At, Value *Local) {
  if (auto *Slot = dyn_cast<AllocaInst>(Local); Slot && isTraceable(Slot))
    Found.push_back({SPWAVE_ALLOCATES, &At, Slot, Slot->getArraySize(), "",
                     F.getDataLayout()
                         .getTypeAllocSize(Slot->getAllocatedType())
                         .getKnownMinValue()});
}

void EventFinder::addLoad(LoadInst &Load) {
  Value *Address = Load.getPointerOperand();
  SmallVector<const Value *> Stores;
  Accumulation How = accumulationOf(
      Load,
      [&](const Instruction &I) {
        if (isa<StoreInst>(I))
          Stores.push_back(&I);
        return true;
      },
      [&](const Value *Target) { return Target == Address; });
  if (How == Accumulation::None || Stores.empty())
    return add(SPWAVE_LOADS, Load, Address, Load.getType());
  Accumulating.insert(Stores.begin(), Stores.end());
  add(How == Accumulation::Exact ? SPWAVE_ACCUMULATES
                                 : SPWAVE_ACCUMULATES_FLOATS,
      Load, Address, Load.getType());
}

void EventFinder::addCall(CallBase &Call) {
  if (auto *Copy = dyn_cast<MemTransferInst>(&Call)) {
    add(SPWAVE_LOADS, Copy, Copy->getRawSource(), Copy->getLength());
    add(SPWAVE_STORES, Copy, Copy->getRawDest(), Copy->getLength());
  } else if (auto *Fill = dyn_cast<MemSetInst>(&Call)) {
    add(SPWAVE_STORES_CONSTANT, Fill, Fill->getRawDest(), Fill->getLength());
  } else if (Call.getIntrinsicID() == Intrinsic::lifetime_start) {
    addLocal(Call, Call.getArgOperand(Call.arg_size() - 1));
  } else if (effectOf(Call) == Effect::Allocates) {
    // Of calloc's two factors, the first gives a lower bound.
    if (isa<CallInst>(Call) && !isa<IntrinsicInst>(Call) &&
        Call.getType()->isPointerTy())
      add(SPWAVE_ALLOCATES, &Call, &Call, Call.getArgOperand(0));
  } else if (mayRunEvents(Call) && !Call.isInlineAsm()) {
    const Function *Callee = Call.getCalledFunction();
    Found.push_back({SPWAVE_CALLS, &Call, Call.getCalledOperand(), number(0),
                     Callee ? calleeName(*Callee, F)
                            : sourceName(Call.getCalledOperand())});
  }
}

SmallVector<Event, 0> EventFinder::run() {
  Found.push_back({SPWAVE_IS_CALLED, nullptr, &F, number(0), ""});
  for (Instruction &I : instructions(F)) {
    if (auto *Load = dyn_cast<LoadInst>(&I))
      addLoad(*Load);
    else if (auto *Store = dyn_cast<StoreInst>(&I))
      add(isa<Constant>(Store->getValueOperand()) ? SPWAVE_STORES_CONSTANT
                                                  : SPWAVE_STORES,
          I, Store->getPointerOperand(), Store->getValueOperand()->getType());
    else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
      for (spwave_event_kind Kind : {SPWAVE_LOADS, SPWAVE_STORES})
        add(Kind, I, I.getOperand(0), I.getOperand(1)->getType());
    else if (auto *Call = dyn_cast<CallBase>(&I))
      addCall(*Call);
    else if (isa<AllocaInst>(I) &&
             none_of(I.users(), IsaPred<LifetimeIntrinsic>))
      addLocal(I, &I);
  }
  erase_if(Found, [&](const Event &E) { return Accumulating.contains(E.At); });
  return std::move(Found);
}

SmallVector<Event, 0> spwave::findEvents(Function &F) {
  return EventFinder(F).run();
}
