//===- Executor.h - The function that each thread runs --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits the body of the parallel region. The runtime decides which iterations
/// a thread runs and when, so one executor serves every kind of schedule.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_EXECUTOR_EXECUTOR_H
#define SPWAVE_TRANSFORMS_EXECUTOR_EXECUTOR_H

#include "analysis/plan/Plan.h"

namespace spwave {

struct PackedExecutor {
  llvm::Function *Body;
  /// See spwave_packing.
  std::array<llvm::Function *, SPWAVE_NUM_FORMS> Packers = {};
};

struct Executor {
  llvm::Function *Body;
  uint32_t RowBytes = 0; ///< See spwave_tiling.
  std::optional<PackedExecutor> Packed = std::nullopt;
  llvm::Constant *Kernels = nullptr; ///< Null, or the spwave_kernels.
};

/// \p Location is that of the loop.
Executor emitExecutor(llvm::Function &Parent, const Plan &P,
                      const llvm::DebugLoc &Location);

PackedExecutor emitPackedExecutor(llvm::Function &Parent, const Plan &P,
                                  const llvm::DebugLoc &Location);

/// These two are the serial epilogue. See spwave_loop_info.
llvm::Function *emitFold(llvm::Function &Parent, const Plan &P);
llvm::Function *emitResume(llvm::Function &Parent, const Plan &P);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_EXECUTOR_EXECUTOR_H
