//===- FloatTarget.cpp - What becomes of arithmetic after this pass -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/fp/FloatTarget.h"

#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace spwave;

FloatTarget::FloatTarget(const Function &F, const Compilation &Around) {
  if (!Around.Machine)
    return;
  const Triple &Target = Around.Machine->getTargetTriple();
  Triple Host(sys::getProcessTriple());
  IsHost = Target.getArch() == Host.getArch() &&
           Target.getEnvironment() == Host.getEnvironment();
  ContractsAll = Around.Machine->Options.AllowFPOpFusion == FPOpFusion::Fast;
  if (Target.isAArch64()) {
    Architecture = AArch64;
  } else if (Target.isX86()) {
    Architecture = X86;
    // The function may name only a processor, and none of its features.
    const TargetSubtargetInfo *Processor = Around.Machine->getSubtargetImpl(F);
    HasFMA =
        Processor->checkFeatures("+fma") || Processor->checkFeatures("+fma4");
    WidensHalvesInGroups = Processor->checkFeatures("+f16c") &&
                           !Processor->checkFeatures("+avx512fp16");
  }
}

FloatTarget::Fusing FloatTarget::fusing(const Type *Ty) const {
  Ty = Ty->getScalarType();
  if (Architecture == Unchecked)
    return Fusing::Unknown;
  if (!HasFMA || Ty->isX86_FP80Ty() || Ty->isFP128Ty())
    return Fusing::Never;
  return Ty->isFloatTy() || Ty->isDoubleTy() ? Fusing::Always : Fusing::Unknown;
}
