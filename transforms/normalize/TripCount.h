//===- TripCount.h - How many iterations a call has -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The count is of iterations that run to the loop's latch. An exit that it
/// does not account for stays in the kernel, where an inspector or the executor
/// will meet it. So a count that is only a guess is safe: the original loop
/// takes over at the last counted iteration, and goes on for as long as it
/// must.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_NORMALIZE_TRIPCOUNT_H
#define SPWAVE_TRANSFORMS_NORMALIZE_TRIPCOUNT_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace llvm {
class BasicBlock;
class Loop;
class SCEVExpander;
class Value;
} // namespace llvm

namespace spwave {

struct TripCount {
  llvm::Value *Trips = nullptr;  ///< An i64 in the preheader.
  llvm::Value *Size = nullptr;   ///< The same, for spwave_call::size.
  llvm::Value *Rounds = nullptr; ///< See Kernel.
  /// Blocks that do not leave the loop early in any of those iterations.
  llvm::SmallVector<llvm::BasicBlock *> Counted;
};

llvm::Expected<TripCount>
emitTripCount(const llvm::Loop &L, llvm::SCEVExpander &Expander, bool Dense);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_NORMALIZE_TRIPCOUNT_H
