//===- Kernel.cpp - One iteration of a loop, as a function ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/kernel/Kernel.h"
#include "analysis/kernel/Verifier.h"

#include "analysis/kernel/LLVMCompat.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace spwave;

bool Marker::classof(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->getCalledOperand()->getName() == CalleeName;
}

void Marker::dropValue(unsigned Index) {
  setArgOperand(FirstValue + Index, PoisonValue::get(value(Index)->getType()));
}

unsigned Marker::constant(unsigned Index) const {
  return cast<ConstantInt>(getArgOperand(Index))->getZExtValue();
}

SmallVector<Marker *> spwave::findMarkers(Function &F, Marker::Kind Kind) {
  SmallVector<Marker *> Found;
  for (Instruction &I : instructions(F))
    if (auto *M = dyn_cast<Marker>(static_cast<Value *>(&I));
        M && M->kind() == Kind)
      Found.push_back(M);
  return Found;
}

void FunctionEraser::operator()(Function *F) const { F->eraseFromParent(); }

Argument *Kernel::iteration() const { return Body->getArg(NumInputs); }

Argument *Kernel::carried(unsigned Index) const {
  return Body->getArg(NumInputs + 1 + Index);
}

Argument *Kernel::start(unsigned Index) const {
  return Body->getArg(Starts[Index]);
}

bool Kernel::isInput(const Value *V) const {
  const auto *Arg = dyn_cast<Argument>(V);
  return Arg && Arg->getArgNo() < NumInputs;
}

bool Kernel::isSupplied(const Value *Base) const {
  return Base && isInput(Base) &&
         cast<Argument>(Base)->getArgNo() >= NumInputs - NumSupplied;
}

Marker &Kernel::marker(Marker::Kind Kind) const {
  SmallVector<Marker *> Found = findMarkers(*Body, Kind);
  SPWAVE_ASSERT(!Found.empty(), "a kernel lacks a marker");
  return *Found.front();
}

SmallVector<Value *, 2> Kernel::rootsOf(Value *Pointer) const {
  SmallVector<Value *, 2> Roots;
  SmallVector<Value *> Pending = {Pointer};
  SmallPtrSet<Value *, 8> Seen;
  while (!Pending.empty()) {
    Value *V = Pending.pop_back_val();
    if (!Seen.insert(V).second)
      continue;
    if (isa<GEPOperator, FreezeInst>(V)) {
      Pending.push_back(cast<User>(V)->getOperand(0));
    } else if (auto *Phi = dyn_cast<PHINode>(V)) {
      append_range(Pending, Phi->incoming_values());
    } else if (auto *Select = dyn_cast<SelectInst>(V)) {
      Pending.append({Select->getTrueValue(), Select->getFalseValue()});
    } else if (auto *Arg = dyn_cast<Argument>(V); Arg && !isInput(Arg)) {
      unsigned Index = Arg->getArgNo() - NumInputs - 1;
      Pending.append({start(Index), marker(Marker::Next).value(Index)});
    } else if (!isa<PoisonValue>(V)) {
      Roots.push_back(V);
    }
  }
  return Roots;
}

Value *Kernel::baseOf(Value *Pointer) const {
  SmallVector<Value *, 2> Roots = rootsOf(Pointer);
  return Roots.size() == 1 && isa<Argument, GlobalValue>(Roots[0]) ? Roots[0]
                                                                   : nullptr;
}

Error Kernel::refuseExit(const Marker &Exit) const {
  return Exit.id() ? make_error<Refusal>(Detours[Exit.id() - 1])
                   : refuse(Reason::EarlyExit, &Exit);
}
