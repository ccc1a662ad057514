//===- Operations.cpp - What a device computes exactly --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "analysis/offload/Operations.h"
#include "analysis/kernel/Kernel.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace spwave;

static bool isPortable(const Type *Ty) {
  Ty = Ty->getScalarType();
  return Ty->isIntegerTy()
             ? Ty->getIntegerBitWidth() <= 64
             : Ty->isFloatTy() || Ty->isDoubleTy() || Ty->isPointerTy() ||
                   Ty->isVoidTy() || Ty->isLabelTy() || Ty->isMetadataTy();
}

static bool isExact(const IntrinsicInst &Call, const FloatTarget &Host) {
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fmuladd:
    return Host.fusing(Call.getType()) != FloatTarget::Fusing::Unknown;
  case Intrinsic::abs:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::assume:
  case Intrinsic::bitreverse:
  case Intrinsic::bswap:
  case Intrinsic::ceil:
  case Intrinsic::copysign:
  case Intrinsic::ctlz:
  case Intrinsic::ctpop:
  case Intrinsic::cttz:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::fabs:
  case Intrinsic::floor:
  case Intrinsic::fma:
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
  case Intrinsic::fshl:
  case Intrinsic::fshr:
  case Intrinsic::is_fpclass:
  case Intrinsic::llround:
  case Intrinsic::lround:
  case Intrinsic::maxnum:
  case Intrinsic::minnum:
  case Intrinsic::nearbyint:
  case Intrinsic::prefetch:
  case Intrinsic::rint:
  case Intrinsic::round:
  case Intrinsic::roundeven:
  case Intrinsic::scmp:
  case Intrinsic::sqrt:
  case Intrinsic::trunc:
  case Intrinsic::ucmp:
    return true;
  default:
    return isa<MinMaxIntrinsic, BinaryOpIntrinsic, MemIntrinsic,
               LifetimeIntrinsic, DbgInfoIntrinsic>(Call);
  }
}

bool spwave::isLibraryRoot(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() && !Call->isNoBuiltin() &&
         !Call->isStrictFP() && Call->arg_size() == 1 &&
         Call->getArgOperand(0)->getType() == I.getType() &&
         Callee->getName() == (I.getType()->isFloatTy() ? "sqrtf" : "sqrt");
}

Error spwave::checkOperation(const Instruction &I, const FloatTarget &Host) {
  auto Refuse = [&](StringRef What) {
    return refuse(Reason::DeviceOperation, &I, What.str());
  };
  if (isa<Marker>(I))
    return Error::success();
  const auto *Builtin = dyn_cast<IntrinsicInst>(&I);
  if (Builtin && !isExact(*Builtin, Host))
    return Refuse(
        Intrinsic::getBaseName(Builtin->getIntrinsicID()).split('.').second);
  if (const auto *Call = dyn_cast<CallBase>(&I);
      Call && !Builtin && !isLibraryRoot(I))
    return Refuse(demangle(Call->getCalledOperand()->getName()));
  if (I.getOpcode() == Instruction::FRem)
    return Refuse("fmod");
  auto HasPortableType = [](const Value *V) {
    return isa<WithOverflowInst>(V) || isPortable(V->getType());
  };
  return HasPortableType(&I) && all_of(I.operand_values(), HasPortableType)
             ? Error::success()
             : Refuse("a type that it lacks");
}

bool spwave::readsFloatFlags(const Module &M) {
  constexpr std::array Readers = {"fegetenv",
                                  "fegetexceptflag",
                                  "feholdexcept",
                                  "fetestexcept",
                                  "_FortranAfetestexcept",
                                  "llvm.x86.sse.stmxcsr",
                                  "llvm.aarch64.get.fpsr"};
  return any_of(Readers, [&](StringRef Name) { return M.getFunction(Name); });
}
