//===- AffineChecks.h - The checks of an affine nest ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Emits spwave_tiling::measure. It reads no array and has no loop.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_TRANSFORMS_INSPECTOR_AFFINECHECKS_H
#define SPWAVE_TRANSFORMS_INSPECTOR_AFFINECHECKS_H

#include "analysis/plan/Plan.h"

namespace spwave {

llvm::Function *emitAffineChecks(llvm::Function &Parent, const Plan &P);

} // namespace spwave

#endif // SPWAVE_TRANSFORMS_INSPECTOR_AFFINECHECKS_H
