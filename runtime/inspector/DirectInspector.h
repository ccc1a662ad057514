//===- DirectInspector.h - The first pass of an inspection ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs spwave_loop_info::inspect over all iterations, in parallel. It finds
/// where each access falls and, unless the loop is traced, the edges too.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_DIRECTINSPECTOR_H
#define SPWAVE_RUNTIME_INSPECTOR_DIRECTINSPECTOR_H

#include "runtime/graph/Graph.h"
#include "runtime/graph/Reach.h"
#include "runtime/inspector/Recorder.h"

namespace spwave::rt {

struct DirectInspection {
  Graph Edges;
  /// For each access, ranges relative to its array's base that cover all it
  /// touches. Each starts and ends with a byte that it does touch.
  std::vector<RangeList> Touched = {};
  std::vector<uint64_t> Recurrences = {};
  const char *Refuted = nullptr; ///< A property that does not hold, if any.
  Reach Written = {};    ///< Only for a loop that is SPWAVE_ONLY_UPDATES.
  unsigned TeamSize = 0; ///< How many threads libomp granted.
};

/// Whether the loop has rows with no common base, and only reads them.
bool canJoinRows(const Call &C);

/// Throws GiveUp if the loop cannot be inspected to its end.
DirectInspection inspectDirectly(const Call &C, Deadline Due, RowRanges Rows);

/// What the inspection of a tiled loop finds.
struct Extents {
  std::vector<RangeList> Touched;
  /// The work in each of so many equal shares of the iterations.
  std::vector<uint64_t> Work = {};
};

/// Inspects the iterations below \p End. Throws GiveUp.
Extents inspectExtents(const Call &C, uint64_t End, unsigned Shares);

/// Estimates of the loop's memory accesses, of the inspector's own iterations,
/// and of the iterations that are scheduled alone, having only far edges.
struct InspectionSample {
  uint64_t Work = 0, Steps = 0, Loners = 0;
  uint64_t Iterations = 0;
  bool IsChain = false; ///< Every iteration has near edges, and no others.
};

/// Inspects a few iterations. Returns zeros if it cannot tell. Throws GiveUp.
InspectionSample sampleInspection(const Call &C);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_DIRECTINSPECTOR_H
