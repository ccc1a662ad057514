//===- Privatize.h - Gives a thread its own scratch array -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_LOWERING_PRIVATIZE_H
#define SPWAVE_TRANSFORMS_LOWERING_PRIVATIZE_H

#include "analysis/plan/Plan.h"

#include "llvm/Transforms/Utils/ValueMapper.h"

namespace spwave {

/// The members of a spwave_scratch.
struct ScratchCopy {
  llvm::Value *Copy, *Original, *Bytes;
};

/// Redirects the accesses to a work array in the copy of the kernel that \p Map
/// leads to. See SPWAVE_MARKED for \p IsMarked.
void redirect(const ArrayPlan &Array, const ScratchCopy &Own, bool IsMarked,
              const Kernel &Original, llvm::ValueToValueMapTy &Map);

/// Redirects the accesses to \p Array in \p K, the copy of the kernel that \p
/// Map leads to. Adds ExitIf markers for an access that misses the thread's
/// copy, and for an iteration that does not leave it clean.
void privatize(const ArrayPlan &Array, const ScratchCopy &Own, Kernel &K,
               llvm::ValueToValueMapTy &Map);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_LOWERING_PRIVATIZE_H
