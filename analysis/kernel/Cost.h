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
#include "llvm/Analysis/ScalarEvolution.h"

namespace spwave {

/// Whether \p I is a call, or an intrinsic that becomes one.
bool isLibraryCall(const llvm::Instruction &I);

uint64_t costOf(const llvm::Instruction &I);

/// The cost of running \p F once, if each inner loop goes round a few times.
uint64_t costOfIteration(const llvm::Function &F, const llvm::LoopInfo &Loops);

/// How often \p I then runs.
uint64_t timesInIteration(const llvm::Instruction &I,
                          const llvm::LoopInfo &Loops);

struct NestCost {
  /// The loop that seems to have most of the work, and those around it.
  llvm::SmallVector<const llvm::Loop *> Chain;
  /// The cost of the whole nest, for each time that the first goes round.
  uint64_t PerTrip;
};

/// What is assumed of a loop whose trip count cannot be computed.
constexpr uint64_t UnknownTrips = 8;

NestCost weighNest(const llvm::Loop &Outermost, const llvm::LoopInfo &Loops,
                   llvm::ScalarEvolution &SE);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_KERNEL_COST_H
