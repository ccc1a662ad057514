//===- LoopCopy.h - A private copy of a loop ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The user's function is not touched until its loop has been accepted. All
/// preparation happens in a copy, which has no calls left but pure or
/// summarised ones, no switches, no exception handling, and every loop in
/// simplified form. Its header starts with a State marker. Its entry block is
/// the loop's preheader.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_NORMALIZE_LOOPCOPY_H
#define SPWAVE_TRANSFORMS_NORMALIZE_LOOPCOPY_H

#include "analysis/fp/Pin.h"
#include "analysis/kernel/Kernel.h"

#include "llvm/IR/ValueHandle.h"
#include "llvm/Support/Error.h"

namespace llvm {
class DominatorTree;
class Loop;
} // namespace llvm

namespace spwave {

struct LoopCopy {
  llvm::BasicBlock *header() const {
    return Body->getEntryBlock().getSingleSuccessor();
  }
  /// Whether \p V comes from outside, where it may have been loaded.
  bool mayBeLoadedBefore(const llvm::Value *V) const;
  /// One more than the position of the detour to which \p Exiting leaves \p L,
  /// or zero.
  unsigned detourFrom(llvm::BasicBlock *Exiting, const llvm::Loop &L) const;

  TemporaryFunction Body;
  /// What each argument stands for. A PHI of the header means its first value.
  llvm::SmallVector<llvm::WeakTrackingVH> LiveIns;
  /// The rare calls that have become ways out of the loop, and the return that
  /// stands for each.
  llvm::SmallVector<Refusal, 0> Detours = {};
  llvm::SmallVector<llvm::WeakVH, 0> DetourEnds = {};
};

/// \p Dense is as in Kernel. If \p Chosen is null, the copy may round otherwise
/// than \p L, and is fit only for analysis.
llvm::Expected<LoopCopy> copyLoop(const llvm::Loop &L,
                                  const llvm::DominatorTree &Dominators,
                                  bool Dense, const Pins *Chosen);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_NORMALIZE_LOOPCOPY_H
