//===- HistogramLowering.h - Updates to private histograms ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A thread updates a private *window* on each histogram, which the runtime
/// widens on a miss. Cursors are counted first, so their windows never miss.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_LOWERING_HISTOGRAMLOWERING_H
#define SPWAVE_TRANSFORMS_LOWERING_HISTOGRAMLOWERING_H

#include "analysis/plan/Plan.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace spwave {

/// A spwave_scratch of the runtime's, and a copy that can live in registers. In
/// the copy, `original` counts from the array's base, as subscripts do.
struct HistogramWindow {
  static HistogramWindow open(llvm::IRBuilderBase &B, llvm::Value *Shared,
                              llvm::Value *Base);

  llvm::Value *Shared, *Local, *Base;
};

/// The stand-in for the bin at \p Pointer. With \p MayMiss, adds an ExitIf
/// marker for a window that cannot be widened.
llvm::Value *emitBin(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                     HistogramWindow Window, bool MayMiss);

/// Redirects the accesses to \p Array in the copy of the kernel that \p Map
/// leads to.
void redirectHistogram(const ArrayPlan &Array, HistogramWindow Window,
                       bool MayMiss, llvm::ValueToValueMapTy &Map);

/// Asks for the cache line after each one that is filled. There are too many
/// cursors for the processor to follow by itself.
void prefetchFills(const ArrayPlan &Array, llvm::ValueToValueMapTy &Map);

/// Emits spwave_tiling::count.
llvm::Function *emitCount(llvm::Function &Parent, const TiledPlan &P);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_LOWERING_HISTOGRAMLOWERING_H
