//===- Flags.h - What other compiler flags rule out -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_PASS_FLAGS_H
#define SPWAVE_PASS_FLAGS_H

#include "analysis/plan/Plan.h"

namespace spwave {

/// Refuses \p F for its target, or for a sanitizer that needs one thread.
llvm::Error checkFunction(const llvm::Function &F);

/// The sanitizer must see the accesses of the serial loop, and no others.
llvm::Error checkAddressSanitizer(const Plan &P);

} // namespace spwave

#endif // SPWAVE_PASS_FLAGS_H
