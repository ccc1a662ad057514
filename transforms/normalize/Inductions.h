//===- Inductions.h - Variables that follow from the iteration ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// An iteration can run on its own only if it can find the values that it
/// starts with. Counters are a function of its number. So is `rowptr[i]` where
/// LLVM has kept it from the `rowptr[i + 1]` of the iteration before.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_NORMALIZE_INDUCTIONS_H
#define SPWAVE_TRANSFORMS_NORMALIZE_INDUCTIONS_H

#include "transforms/normalize/LoopCopy.h"

namespace llvm {
class SCEVExpander;
} // namespace llvm

namespace spwave {

/// Adds a PHI that numbers the iterations of \p L, and replaces all others in
/// the header that are a function of it. That a value can be loaded again is a
/// guess, which is checked in \p Valid, before the loop, or by a marker if that
/// is null.
llvm::PHINode *numberIterations(LoopCopy &Copy, const llvm::Loop &L,
                                llvm::SCEVExpander &Expander,
                                llvm::Value **Valid);

/// Replaces the counters of \p L by functions of \p Number, which is its
/// iteration's number and is defined at the top of its header.
void replaceCounters(const llvm::Loop &L, llvm::SCEVExpander &Expander,
                     llvm::Instruction &Number);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_NORMALIZE_INDUCTIONS_H
