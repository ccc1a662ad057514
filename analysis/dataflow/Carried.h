//===- Carried.h - Scalars that pass from one iteration to the next -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A carried scalar is *serial* if it feeds nothing but carried scalars, as
/// sums, maxima and last values do. The executor leaves out the instructions
/// that update it, the *serial part*, and records their other operands. One
/// thread then replays that part in order. It runs the very same instructions,
/// so `s += r * r` stays one fused operation.
///
/// In a tiled loop a reduction may be *reduced* tile by tile instead. Any other
/// carried scalar is a *recurrence*, which the inspector tabulates.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_DATAFLOW_CARRIED_H
#define SPWAVE_ANALYSIS_DATAFLOW_CARRIED_H

#include "analysis/kernel/ControlFlow.h"
#include "analysis/kernel/Kernel.h"
#include "analysis/kernel/Slice.h"

namespace spwave {

struct CarriedScalars {
  bool hasSerialPart() const { return !Serial.empty() || !SerialPart.empty(); }

  /// Positions among the kernel's carried arguments.
  llvm::SmallVector<unsigned> Serial, Recurrences;
  /// Reductions for which each tile has a partial result of its own.
  llvm::SmallVector<unsigned> Reduced;
  Slice SerialPart;
  /// What the serial part, and the branches that lead to it, need from the
  /// executor.
  llvm::SmallVector<llvm::Use *> Recorded;
  /// The serial part reaches into inner loops, so an iteration's record is a
  /// *log* of values in the order of their use.
  bool Logged = false;
};

CarriedScalars classifyCarried(const Kernel &K, ControlFlow &Flow);

using SerialValues = llvm::SmallSetVector<llvm::Value *, 16>;

/// Adds to \p SerialPart what \p U, a use of one of its values, leads to. Fails
/// if the user cannot wait for the replay, as no load, store or branch can.
bool addSerialUser(const Kernel &K, const llvm::Use &U,
                   SerialValues &SerialPart);

/// Finds what a replay of \p Values needs. They must include all that depends
/// on them. Fails if it would need an inner loop, unless it \p MayLog.
std::optional<CarriedScalars> distribute(const Kernel &K,
                                         const SerialValues &Values,
                                         ControlFlow &Flow,
                                         bool MayLog = false);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_DATAFLOW_CARRIED_H
