//===- Candidates.h - Making a pattern's variants ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_CANDIDATES_H
#define SPWAVE_RUNTIME_DRIVER_CANDIDATES_H

#include "runtime/driver/CachedCall.h"

namespace spwave::rt {

/// One that reads in place, or none.
Variant toVariant(std::optional<Schedule> S);

/// The only variant of a forced mode.
Variant forcedVariant(const Call &C, const Inspection &Found,
                      ScheduleSetting Setting);

/// Whether `auto` should keep the graph of \p Found for a packed variant.
bool isWorthPacking(const Call &C, const Inspection &Found,
                    const Settings &Options);

/// Whether \p Entry is due for a new variant. \p Room is what the budget has.
bool wantsCandidate(const CacheEntry &Entry, Nanoseconds Room);

/// Makes the next variant if one is due, and starts its trial.
void proposeIfDue(const CachedCall &On, const Machine &M);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_CANDIDATES_H
