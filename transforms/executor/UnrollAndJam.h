//===- UnrollAndJam.h - Running several steps as one ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_EXECUTOR_UNROLLANDJAM_H
#define SPWAVE_TRANSFORMS_EXECUTOR_UNROLLANDJAM_H

#include "analysis/kernel/Kernel.h"

namespace spwave {

/// Returns a function that takes the arguments of \p Step once for each lane,
/// and runs each block for all lanes before the next. The lanes must be
/// independent, and must take the same way at every branch.
TemporaryFunction unrollAndJam(llvm::Function &Step, unsigned Lanes);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_EXECUTOR_UNROLLANDJAM_H
