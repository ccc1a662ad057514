//===- Candidates.h - Making a pattern's variants ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_DRIVER_CANDIDATES_H
#define SPWAVE_RUNTIME_DRIVER_CANDIDATES_H

#include "runtime/driver/CachedCall.h"
#include "runtime/tuning/InspectionPolicy.h"

namespace spwave::rt {

/// So much of the helper's time costs the program as much as one unit of its
/// own.
constexpr Nanoseconds HelperDiscount = 16;

Extras extrasFor(ScheduleSetting Setting);

/// The only variant of a forced mode.
Variant forcedVariant(const Call &C, const Inspection &Found,
                      ScheduleSetting Setting);

/// Gives an entry that is not yet cached its tuner and its search. Its
/// inspection has taken \p Time, and \p Known has followed the loop until then.
void beginSearch(CacheEntry &Entry, const Call &C, const Context &Shared,
                 Inspection &Found, const Machine &M,
                 const InspectionPolicy &Known, Nanoseconds Time);

/// Whether proposeIfDue has anything to do. \p Room is what the budget has.
bool wantsCandidate(const CacheEntry &Entry, const Machine &M,
                    Nanoseconds Room);

/// Makes the next variant if one is due, or has the helper do most of that.
/// Starts its trial once it is made.
void proposeIfDue(const CachedCall &On, const Machine &M);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_DRIVER_CANDIDATES_H
