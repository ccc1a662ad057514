//===- Remarks.h - Tells the user what became of a loop -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_REMARKS_H
#define SPWAVE_PASS_REMARKS_H

#include "analysis/kernel/Refusal.h"
#include "analysis/offload/OffloadPlan.h"

namespace spwave {

/// As in "as wavefronts".
llvm::StringRef methodOf(const Plan &P);

/// \p Copy is as in the run report.
void remarkTransformed(const llvm::Loop &L, const Plan &P, unsigned Copy);
void remarkRefused(const llvm::Loop &L, const Refusal &Why);

/// One of these follows remarkTransformed, under the option `offload`.
void remarkOffloaded(const llvm::Loop &L, const OffloadPlan &Device);
void remarkNotOffloaded(const llvm::Loop &L, const Refusal &Why);

} // namespace spwave

#endif // SPWAVE_PASS_REMARKS_H
