//===- Accesses.h - The memory that a kernel touches ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_ACCESSES_H
#define SPWAVE_ANALYSIS_KERNEL_ACCESSES_H

#include "analysis/kernel/Kernel.h"
#include "llvm/Support/Error.h"

namespace spwave {

/// A load, a store, one side of a memory intrinsic, or a SummaryAccess.
struct Access {
  /// See FixedTag.
  bool isFixed() const { return At->hasMetadata(FixedTag); }
  /// A power of two that should divide its address, and its size if that is
  /// constant.
  uint32_t granule() const;

  llvm::Instruction *At;
  llvm::Value *Pointer;
  llvm::Value *Bytes;
  /// The array: an input or a global. Null if there is no single one, as with a
  /// pointer for each row. All such accesses count as one array.
  llvm::Value *Base;
  bool Writes;
};

/// Every access of \p F, in reverse post-order, and with no base.
llvm::SmallVector<Access> accessesIn(llvm::Function &F);

/// Whether \p Local is too large for a worker's stack, or may be. Each thread
/// then gets memory for it from the runtime.
bool isTemporary(const llvm::AllocaInst &Local);

/// The accesses of \p K, leaving out those to its own local variables.
llvm::Expected<llvm::SmallVector<Access>> collectAccesses(const Kernel &K);

/// An access that, given other values, could fall outside its local variable.
llvm::Instruction *findUnboundedLocalAccess(const Kernel &K);

/// Whether \p Pointer may point into a local variable. The runtime never sees
/// such an access, and so can check nothing of it.
bool mayBeLocal(const llvm::Value *Pointer);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_ACCESSES_H
