//===- Carried.h - Scalars that pass from one iteration to the next -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A carried scalar is *deferred* if it feeds nothing but carried scalars, as
/// sums, maxima and last values do. The executor leaves out the instructions
/// that update it, the *tail*, and records their other operands. One thread
/// then replays the tail in serial order. It runs the very same instructions,
/// so `s += r * r` stays one fused operation.
///
/// In a tiled loop a reduction may be *folded* instead. Any other carried
/// scalar is a *recurrence*, which the inspector tabulates.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_DATAFLOW_CARRIED_H
#define SPWAVE_ANALYSIS_DATAFLOW_CARRIED_H

#include "analysis/kernel/ControlFlow.h"
#include "analysis/kernel/Kernel.h"
#include "analysis/kernel/Slice.h"

namespace spwave {

struct CarriedScalars {
  /// Positions among the kernel's carried arguments.
  llvm::SmallVector<unsigned> Deferred, Recurrences;
  /// Reductions for which each tile has a partial result of its own.
  llvm::SmallVector<unsigned> Folded;
  Slice Tail;
  /// What the tail, and the branches that lead to it, need from the executor.
  llvm::SmallVector<llvm::Use *> Recorded;
  /// The tail reaches into inner loops, so an iteration's record is a *log* of
  /// values in the order of their use.
  bool Logged = false;
};

CarriedScalars classifyCarried(const Kernel &K, ControlFlow &Flow);

using TailValues = llvm::SmallSetVector<llvm::Value *, 16>;

/// Adds to \p Tail what \p U, a use of one of its values, leads to. Fails if
/// the user cannot wait for the replay, as no load, store or branch can.
bool deferUser(const Kernel &K, const llvm::Use &U, TailValues &Tail);

/// Finds what a replay of \p Values needs. They must include all that depends
/// on them. Fails if it would need an inner loop, unless it \p MayLog.
std::optional<CarriedScalars> defer(const Kernel &K, const TailValues &Values,
                                    ControlFlow &Flow, bool MayLog = false);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_DATAFLOW_CARRIED_H
