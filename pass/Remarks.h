//===- Remarks.h - Tells the user what became of a loop -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_REMARKS_H
#define SPWAVE_PASS_REMARKS_H

#include "analysis/plan/Plan.h"

namespace spwave {

/// \p Copy is as in the run report.
void remarkTransformed(const llvm::Loop &L, Plan &P, unsigned Copy);
/// \p Why is a Refusal.
void remarkRefused(const llvm::Loop &L, llvm::Error Why);

} // namespace spwave

#endif // SPWAVE_PASS_REMARKS_H
