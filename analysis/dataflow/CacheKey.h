//===- CacheKey.h - What a schedule depends on ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A cached schedule is valid as long as its inspector would do the same again.
/// That is decided by what the inspector's slice of an iteration reads: some
/// of its inputs, and its loads.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_DATAFLOW_CACHEKEY_H
#define SPWAVE_ANALYSIS_DATAFLOW_CACHEKEY_H

#include "analysis/kernel/Kernel.h"

namespace spwave {

struct IndexLoad {
  llvm::LoadInst *Load;
  /// Loads of lower stages decide where and whether this one happens.
  unsigned Stage = 0;
  /// The loop may skip it even though all lower stages are as they were.
  bool Speculative = false;
};

/// The loads of the slice \p Inspector, in which a branch on poison stands for
/// a branch on an unavailable value. \p MayStop says that such a value may end
/// the loop.
llvm::SmallVector<IndexLoad> findIndexLoads(const Kernel &Inspector,
                                            bool MayStop);

/// The inputs of \p Inspector whose values matter. A pointer does not count if
/// moving it would only move its own array. \p BaseOfAccess gives the array for
/// the id of each Touch marker.
llvm::SmallVector<unsigned>
findKeyInputs(const Kernel &Inspector,
              llvm::ArrayRef<llvm::Value *> BaseOfAccess);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_DATAFLOW_CACHEKEY_H
