//===- Attributes.cpp - Withdraws what LLVM has inferred ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "transforms/versioning/LoopVersioning.h"

#include "analysis/kernel/LLVMCompat.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace spwave;

template <typename FunctionOrCall>
static void dropFrom(FunctionOrCall &Holder) {
  AttributeMask OfFunction, OfParameter;
  for (Attribute::AttrKind Kind :
       {Attribute::Memory, Attribute::NoCallback, Attribute::NoFree,
        Attribute::NoSync, Attribute::Speculatable})
    OfFunction.addAttribute(Kind);
  for (Attribute::AttrKind Kind : {CapturesAttribute, Attribute::Initializes,
                                   Attribute::ReadNone, Attribute::WriteOnly})
    OfParameter.addAttribute(Kind);
  Holder.removeFnAttrs(OfFunction);
  for (unsigned Index = 0; Index < Holder.arg_size(); ++Index)
    Holder.removeParamAttrs(Index, OfParameter);
}

void spwave::dropInferredAttributes(Function &F) {
  SetVector<GlobalValue *> Affected;
  Affected.insert(&F);
  for (size_t Done = 0; Done < Affected.size(); ++Done) {
    if (auto *Own = dyn_cast<Function>(Affected[Done]))
      dropFrom(*Own);
    for (User *U : Affected[Done]->users())
      if (auto *Call = dyn_cast<CallBase>(U)) {
        dropFrom(*Call);
        Affected.insert(Call->getFunction());
      } else if (auto *Alias = dyn_cast<GlobalAlias>(U)) {
        Affected.insert(Alias);
      }
  }
}
