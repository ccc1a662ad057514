//===- Pruning.h - Cuts a copy of a kernel down ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_PRUNING_H
#define SPWAVE_TRANSFORMS_PRUNING_H

#include "analysis/Kernel.h"

#include "llvm/Support/Error.h"

namespace spwave {

/// Erases all of \p F but its markers and what decides their operands and
/// whether they run. Unlike LLVM's passes, it keeps no loop for fear that it
/// may not end.
void pruneToMarkers(llvm::Function &F);

/// Makes each branch on poison take both of its ways, one after the other.
/// There must be no PHI where they meet, and neither may lead back to the
/// branch.
llvm::Error takeBothWays(llvm::Function &F);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_PRUNING_H
