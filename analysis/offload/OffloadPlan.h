//===- OffloadPlan.h - How a loop runs on a device ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// A loop that has a plan for the CPU may get an executor for a device too. It
/// qualifies if its threads share nothing but the program's arrays, if the
/// runtime learns where all its accesses fall, and if a device can give the
/// result of each of its operations.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_ANALYSIS_OFFLOAD_OFFLOADPLAN_H
#define SPWAVE_ANALYSIS_OFFLOAD_OFFLOADPLAN_H

#include "analysis/fp/FloatTarget.h"
#include "analysis/plan/Plan.h"
#include "runtime/kernels.h"

namespace spwave {

struct OffloadPlan {
  const Plan &Host;
  /// The device must round as this does.
  FloatTarget Rounding;
  spwave_item_kind Items = SPWAVE_ROWS;
  const Steps *Cut = nullptr; ///< Null if each row runs whole.
  /// The loads that are read from the tape.
  llvm::SmallVector<llvm::LoadInst *> Packed = {};
  /// The bases of the accesses that are left.
  llvm::SmallPtrSet<const llvm::Value *, 8> Used = {};
  uint64_t StoreBytes = 8; ///< See spwave_kernels.
};

llvm::Expected<OffloadPlan> planOffload(const Plan &P, FloatTarget Rounding);

} // namespace spwave

#endif // SPWAVE_ANALYSIS_OFFLOAD_OFFLOADPLAN_H
