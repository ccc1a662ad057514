//===- Interleaving.h - Indices among the results ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Some solvers keep each column's indices and then its values in one buffer.
/// The direct inspector joins ranges that lie close, so it cannot tell that
/// from a loop that overwrites its indices. A trace can.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_INTERLEAVING_H
#define SPWAVE_RUNTIME_INSPECTOR_INTERLEAVING_H

#include "runtime/inspector/Deadline.h"
#include "runtime/support/Call.h"
#include "runtime/support/RangeSet.h"

namespace spwave::rt {

/// Puts into \p Touched the very bytes that SPWAVE_INTERLEAVED accesses read,
/// wherever their hulls meet the loop's writes. Throws GiveUp if it writes one
/// of those bytes.
void separateIndices(const Call &C, std::vector<RangeList> &Touched,
                     Deadline Due);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_INTERLEAVING_H
