//===- LoopVersioning.h - Chooses between executor and original loop ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits the protocol of runtime/abi.h around a loop:
///
///     preheader -- too few trips, or an input cannot be loaded --+
///         |                                                      |
///     spwave_enter, which may run the executor                   |
///         |                                                      |
///     original loop, from its last iteration or from its first <-+
///         |
///     spwave_leave
///
/// An executor that runs to the end goes round the original loop.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_VERSIONING_LOOPVERSIONING_H
#define SPWAVE_TRANSFORMS_VERSIONING_LOOPVERSIONING_H

#include "transforms/inspector/InspectorSlice.h"
#include "transforms/normalize/Outline.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace spwave {

/// All that it takes to version a loop. It outlives the loop's plan, so that a
/// function can stay as it is until all its loops have been analysed.
struct AcceptedLoop {
  llvm::Loop *L;
  OutlinedLoop Outlined;
  llvm::GlobalVariable *Descriptor;
  bool Tiled, RunsToEnd; ///< As in the plan.
  // As in the inspector slice.
  llvm::SmallVector<llvm::Value *> Bases;
  llvm::SmallVector<unsigned> Scalars;
};

/// The ends of what has been put around a loop, apart from its exits.
struct VersionedLoop {
  llvm::Instruction *Start;
  /// Where the function goes on if the executor has run to the end, or null.
  llvm::BasicBlock *Bypass = nullptr;
};

/// Leaves the function's analyses out of date. Their loops still serve for
/// further calls, as long as an outer loop comes before those inside it.
VersionedLoop versionLoop(const AcceptedLoop &Accepted);

/// Drops the attributes that a call to the runtime makes false from \p F, from
/// all that call it directly or not, and from those calls.
void dropInferredAttributes(llvm::Function &F);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_VERSIONING_LOOPVERSIONING_H
