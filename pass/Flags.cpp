//===- Flags.cpp - What other compiler flags rule out ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Flags.h"

#include "analysis/kernel/Refusal.h"
#include "analysis/legality/Effects.h"
#include "transforms/ir/Abi.h"

using namespace llvm;
using namespace spwave;

Error spwave::checkFunction(const Function &F) {
  if (!hasRuntime(*F.getParent()))
    return refuse(Reason::Target);
  for (StringRef Name : {"sanitize_thread", "sanitize_memory", "sanitize_type",
                         "sanitize_realtime", "sanitize_numerical_stability"})
    if (Attribute::isExistingAttribute(Name) &&
        F.hasFnAttribute(Attribute::getAttrKindFromName(Name)))
      return refuse(Reason::Sanitizer);
  if (F.hasGC())
    return refuse(Reason::Unsupported, nullptr, "garbage collection");
  return Error::success();
}

Error spwave::checkAddressSanitizer(const Plan &P) {
  bool Copies =
      P.Histograms || any_of(P.Arrays, std::mem_fn(&ArrayPlan::isCopied));
  return checksAddresses(*P.K.Body) && (Copies || P.MayRollBack)
             ? refuse(Reason::Sanitizer)
             : Error::success();
}
