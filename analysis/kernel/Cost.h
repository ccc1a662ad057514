//===- Cost.h - Rough costs of code ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The unit is about a cycle of throughput. The runtime measures whether a loop
/// gains, so these only rule out what cannot, and size the tiles.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_KERNEL_COST_H
#define SPWAVE_ANALYSIS_KERNEL_COST_H

#include "llvm/Analysis/LoopInfo.h"

namespace spwave {

/// Whether \p I is a call, or an intrinsic that becomes one.
bool isLibraryCall(const llvm::Instruction &I);

uint64_t costOf(const llvm::Instruction &I);

/// The cost of running \p F once, if each inner loop goes round a few times.
uint64_t costOfIteration(const llvm::Function &F, const llvm::LoopInfo &Loops);

/// The cost of going once through the most deeply nested blocks of \p F.
uint64_t costOfInnermost(const llvm::Function &F, const llvm::LoopInfo &Loops);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_COST_H
