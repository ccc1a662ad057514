//===- RarePaths.h - Conditions that report a failure -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A factorization notes its first zero pivot, and so carries a status from
/// each iteration to the next:
///
///     if (pivot == 0 && status->rank < 0)
///       status->rank = k, status->column = q[k];
///
/// The status matters only when the comparison comes out as it seldom does.
/// If that outcome is taken for an exit, a run that meets it is rolled back,
/// and all others have no use for the status.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_DATAFLOW_RAREPATHS_H
#define SPWAVE_ANALYSIS_DATAFLOW_RAREPATHS_H

#include "analysis/dataflow/IndexDataflow.h"

namespace spwave {

struct RareCondition {
  llvm::FCmpInst *Test;
  bool Outcome;
};

/// The conditions behind which \p K tests a carried value that no inspector can
/// know.
llvm::SmallVector<RareCondition>
findRareConditions(const Kernel &K, const CarriedScalars &Carried,
                   const IndexDataflow &Dataflow, const ControlFlow &Flow);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_DATAFLOW_RAREPATHS_H
