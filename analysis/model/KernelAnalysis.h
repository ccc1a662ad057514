//===- KernelAnalysis.h - What all strategies know of a kernel ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_MODEL_KERNELANALYSIS_H
#define SPWAVE_ANALYSIS_MODEL_KERNELANALYSIS_H

#include "analysis/dataflow/Pitches.h"
#include "analysis/kernel/Evolution.h"
#include "analysis/model/Domain.h"

namespace spwave {

/// Is built once for a kernel, and holds no decision. Model and Dom keep their
/// answers, which is all that changes afterwards.
struct KernelAnalysis {
  KernelAnalysis(const Kernel &K, llvm::ArrayRef<Access> TheAccesses);
  KernelAnalysis(const KernelAnalysis &) = delete;

  /// Whether only the executor can tell if the loop is left at some exit.
  bool hasSpeculatedExit() const;
  bool setsErrno() const;
  bool hasSummaries() const;
  /// The local variables for which isTemporary holds.
  llvm::SmallVector<llvm::AllocaInst *> temporaries() const;
  /// Whether only the data can tell how long some inner loop computes.
  bool mayNotEnd();
  bool writesNothing() const;
  /// The available values that decide the branches, and the addresses and sizes
  /// of \p Chosen.
  Slice indexingOf(llvm::ArrayRef<const Access *> Chosen);

  const Kernel &K;
  const llvm::SmallVector<Access> Accesses;
  const llvm::SmallVector<Marker *> Exits;
  ControlFlow Flow;
  Evolution Values;
  const Pitches Moves;
  const CarriedScalars Carried;
  const IndexDataflow Dataflow;
  IndexModel Model;
  Domain Dom;
};

} // namespace spwave

#endif // SPWAVE_ANALYSIS_MODEL_KERNELANALYSIS_H
