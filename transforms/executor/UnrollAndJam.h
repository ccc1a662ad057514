//===- UnrollAndJam.h - Running several steps as one ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_EXECUTOR_UNROLLANDJAM_H
#define SPWAVE_TRANSFORMS_EXECUTOR_UNROLLANDJAM_H

#include "analysis/kernel/Kernel.h"

namespace spwave {

/// Blocks that are entered at the first, and left by a jump from the last. No
/// value of theirs is used outside.
using SoloRegion = llvm::SmallVector<llvm::BasicBlock *>;

/// Returns a function that takes the arguments of \p Step once for each lane,
/// and runs each block for all lanes before the next. The lanes must be
/// independent, and the first decides each branch. Through each of \p Solos
/// they go one after the other, each on its own way.
TemporaryFunction unrollAndJam(llvm::Function &Step, unsigned Lanes,
                               llvm::ArrayRef<SoloRegion> Solos = {});

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_EXECUTOR_UNROLLANDJAM_H
