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
class DominatorTree;
class Loop;
class LoopInfo;
} // namespace llvm

namespace spwave {

struct VersioningTargets {
  llvm::GlobalVariable *Descriptor;
  bool Tiled, RunsToEnd; ///< As in the plan.
};

/// Leaves \p Loops and \p Dominators out of date.
void versionLoop(llvm::Loop &L, llvm::LoopInfo &Loops,
                 llvm::DominatorTree &Dominators, const OutlinedLoop &Outlined,
                 const InspectorSlice &S, VersioningTargets Targets);

/// Drops the attributes that a call to the runtime makes false from \p F, from
/// all that call it directly or not, and from those calls.
void dropInferredAttributes(llvm::Function &F);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_VERSIONING_LOOPVERSIONING_H
