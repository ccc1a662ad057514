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
/// two passes are independent, and neither needs lists of readers. The second
/// is broken off if the first finds that nothing is read before it is written.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_TRACEDINSPECTOR_H
#define SPWAVE_RUNTIME_INSPECTOR_TRACEDINSPECTOR_H

#include "runtime/graph/PartGraph.h"
#include "runtime/inspector/Deadline.h"
#include "runtime/support/Call.h"
#include "runtime/support/RangeSet.h"
#include <atomic>

namespace spwave::rt {

enum TraceMode : uint8_t { TraceNothing, TraceAddresses, TraceSegments };

struct TraceMethod {
  std::vector<uint8_t> Modes =
      {}; ///< One for each access, if there is a trace.
  /// Iterations are cut into parts that touch about so many elements.
  std::optional<uint64_t> PartWork = std::nullopt;
  /// Or up to so many are joined: see Coarsener.h.
  std::optional<uint32_t> RunLength = std::nullopt;
};

/// Finds the dependences among accesses. The direct inspector must have run.
class Trace {
public:
  Trace(const Call &C, const TraceMethod &Method, Deadline Due)
      : C(C), Method(Method), Due(Due) {
    if (Method.PartWork)
      Parts.emplace();
  }

  /// These two may run at once. They throw GiveUp if the tables grow too large,
  /// or once the deadline has passed.
  void forward();
  void reverse();

  /// Follows both. Returns the parts, if they were asked for.
  std::optional<PartGraph> addTo(Graph &G) &&;

private:
  const Call &C;
  const TraceMethod &Method;
  Deadline Due;
  Graph Flow = Graph(0);
  std::optional<Graph> Anti;
  std::optional<PartGraph> Parts;
  std::atomic<bool> IsReverseNeedless = false;
};

/// Replaces the \p Touched ranges of reads and writes, which are hulls, by the
/// pages that are really touched. Throws GiveUp once \p Due has passed.
void traceExtents(const Call &C, std::vector<RangeList> &Touched, Deadline Due);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_TRACEDINSPECTOR_H
