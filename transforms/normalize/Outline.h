//===- Outline.h - Turns a loop into a kernel -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Splits a copy of a loop into a kernel (see analysis/kernel/Kernel.h) and a
/// prologue. The prologue is one block that computes the kernel's inputs from
/// the values that the loop uses, and ends with the marker
///
///     Inputs(i64 trips, i64 size, i1 valid, inputs...)
///
/// The kernel may stand in for the loop only if `valid` is true. See
/// spwave_call for the size.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_NORMALIZE_OUTLINE_H
#define SPWAVE_TRANSFORMS_NORMALIZE_OUTLINE_H

#include "transforms/normalize/LoopCopy.h"

namespace spwave {

struct OutlinedLoop {
  static constexpr unsigned Trips = 0, Size = 1, Valid = 2, FirstInput = 3;

  LoopCopy Prologue;
  Kernel K;
};

/// Leaves the function that \p L is in as it is. \p Chosen is as for copyLoop.
llvm::Expected<OutlinedLoop> outlineLoop(const llvm::Loop &L,
                                         const llvm::DominatorTree &Dominators,
                                         bool SeemsDense, const Pins *Chosen);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_NORMALIZE_OUTLINE_H
