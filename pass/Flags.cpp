//===- Flags.cpp - What other compiler flags rule out ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Flags.h"

#include "analysis/Effects.h"
#include "analysis/Refusal.h"
#include "transforms/Abi.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace spwave;

/// Whether the program's own malloc or one of its kin may call \p F.
static bool isPartOfAllocator(const Function &F) {
  SmallSetVector<const Function *, 8> Reached;
  for (StringRef Name : {"malloc", "calloc", "realloc", "free", "aligned_alloc",
                         "memalign", "posix_memalign"})
    if (const Function *Own = F.getParent()->getFunction(Name))
      Reached.insert(Own);
  for (size_t Done = 0; Done < Reached.size(); ++Done)
    for (const Instruction &I : instructions(Reached[Done]))
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->getCalledFunction())
        Reached.insert(Call->getCalledFunction());
  return Reached.contains(&F);
}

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
  // The runtime allocates.
  if (isPartOfAllocator(F))
    return refuse(Reason::Unsupported, nullptr, "the program's own malloc");
  return Error::success();
}

Error spwave::checkAddressSanitizer(const Plan &P) {
  bool Copies = P.Bins || any_of(P.Arrays, std::mem_fn(&ArrayPlan::isCopied));
  return checksAddresses(*P.K.Body) && (Copies || P.MayAbandon)
             ? refuse(Reason::Sanitizer)
             : Error::success();
}
