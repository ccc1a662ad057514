//===- DirectInspector.h - The first pass of an inspection ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Runs a loop's survey function over all iterations, in parallel. The survey
/// finds where each access falls and, in its direct form, the links too.
///
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_INSPECTOR_DIRECTINSPECTOR_H
#define SPWAVE_RUNTIME_INSPECTOR_DIRECTINSPECTOR_H

#include "runtime/graph/Graph.h"
#include "runtime/inspector/Deadline.h"
#include "runtime/support/Call.h"
#include "runtime/support/RangeSet.h"

namespace spwave::rt {

struct SurveyResult {
  Graph Links;
  /// For each access, ranges relative to its array's base that cover all it
  /// touches. Each starts and ends with a byte that it does touch.
  std::vector<RangeList> Touched = {};
  std::vector<uint64_t> Recurrences = {};
  const char *Refuted = nullptr; ///< A property that does not hold, if any.
  unsigned TeamSize = 0;         ///< How many threads libomp granted.
};

/// Throws GiveUp if the loop cannot be surveyed to its end.
SurveyResult survey(const Call &C, Deadline Due);

/// What the survey of a tiled loop finds.
struct Extents {
  std::vector<RangeList> Touched;
  /// The work in each of so many equal shares of the iterations.
  std::vector<uint64_t> Work = {};
};

/// Surveys the iterations below \p End. Throws GiveUp.
Extents surveyExtents(const Call &C, uint64_t End, unsigned Shares);

/// Estimates of the loop's memory accesses, of the survey's own iterations, and
/// of the iterations whose links are all far, so that each is scheduled alone.
struct SurveySample {
  uint64_t Work = 0, Steps = 0, Loners = 0;
};

/// Surveys a few iterations. Returns zeros if it cannot tell. Throws GiveUp.
SurveySample sampleSurvey(const Call &C);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_INSPECTOR_DIRECTINSPECTOR_H
