//===- Monotonicity.h - Verifies that an index array ascends --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_MONOTONICITY_H
#define SPWAVE_RUNTIME_INSPECTOR_MONOTONICITY_H

#include "runtime/support/Call.h"
#include "runtime/support/RangeSet.h"

namespace spwave::rt {

/// Returns the name of a SPWAVE_ASCENDING property that does not hold, or null.
/// What only this check reads needs no fingerprint: dependences that were found
/// once stay the same for as long as the loop's own index data does.
const char *verifyAscending(const Call &C,
                            const std::vector<RangeList> &Touched);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_MONOTONICITY_H
