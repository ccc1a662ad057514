//===- Binning.h - Updates to private bins --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// See runtime/Bins.h for windows, and runtime/Cursors.h for counting.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_BINNING_H
#define SPWAVE_TRANSFORMS_BINNING_H

#include "analysis/Plan.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace spwave {

/// Two pointers to a spwave_scratch.
struct BinWindow {
  /// Makes a local copy of \p Shared, which can live in registers.
  static BinWindow open(llvm::IRBuilderBase &B, llvm::Value *Shared);

  llvm::Value *Shared, *Local;
};

/// The stand-in for the bin at \p Pointer. With \p MayMiss, adds an ExitIf
/// marker for a window that cannot be widened.
llvm::Value *emitBin(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                     BinWindow Window, bool MayMiss);

/// Redirects the accesses to \p Array in the copy of the kernel that \p Map
/// leads to.
void redirectBins(const ArrayPlan &Array, BinWindow Window, bool MayMiss,
                  llvm::ValueToValueMapTy &Map);

/// Emits spwave_tiling::count.
llvm::Function *emitCount(llvm::Function &Parent, const Plan &P);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_BINNING_H
