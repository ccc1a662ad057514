//===- TracedInspector.h - Dependences from a trace of addresses ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// The traced inspector's half in the runtime. It keeps the nearest writer of
/// each address. A pass in serial order joins every access to the previous
/// writer, which gives the flow and output dependences. A pass in reverse order
/// joins every read to the next writer, which gives the anti dependences. The
/// two passes are independent, and neither needs lists of readers.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_TRACEDINSPECTOR_H
#define SPWAVE_RUNTIME_INSPECTOR_TRACEDINSPECTOR_H

#include "runtime/graph/Graph.h"
#include "runtime/inspector/Deadline.h"
#include "runtime/support/Call.h"
#include "runtime/support/RangeSet.h"

namespace spwave::rt {

enum TraceMode : uint8_t { TraceNothing, TraceAddresses, TraceSegments };

/// Adds to \p G the dependences among accesses, given a TraceMode for each. The
/// direct inspector must have run. Throws GiveUp if the tables grow too large,
/// or once \p Due has passed.
void traceDependences(const Call &C, const std::vector<uint8_t> &Wanted,
                      Graph &G, Deadline Due);

/// Replaces the \p Touched ranges of reads and writes, which are hulls, by the
/// pages that are really touched. Throws GiveUp once \p Due has passed.
void traceExtents(const Call &C, std::vector<RangeList> &Touched, Deadline Due);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_TRACEDINSPECTOR_H
