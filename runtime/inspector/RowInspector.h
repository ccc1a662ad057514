//===- RowInspector.h - Inspecting one iteration for all --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The compiler may know that every iteration, or *row*, makes the same
/// accesses to an array, each moved on by the array's *pitch*, and yet not know
/// where they fall. One row then tells all.
///
/// A work array has a pitch of zero. It is private if no byte that a row may
/// write is read before that row has surely written it.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_ROWINSPECTOR_H
#define SPWAVE_RUNTIME_INSPECTOR_ROWINSPECTOR_H

#include "runtime/inspector/Deadline.h"
#include "runtime/support/Call.h"
#include "runtime/support/RangeSet.h"

namespace spwave::rt {

/// Fills in \p Touched for the SPWAVE_BY_ROW accesses. \p Pitches has an entry
/// for each access, or is empty if all are zero. Throws GiveUp unless each work
/// array is private, and the rows are independent in every other array.
void inspectRow(const Call &C, std::span<const int64_t> Pitches, Deadline Due,
                std::vector<RangeList> &Touched);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_ROWINSPECTOR_H
