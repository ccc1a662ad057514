//===- Join.h - Pairs remarks with what happened at run time --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_JOIN_H
#define SPWAVE_REPORT_JOIN_H

#include "report/Inputs.h"

namespace spwave::report {

struct Report {
  unsigned Records = 0, RunReports = 0;
  /// By falling time. Loops that were not timed follow, by location, with
  /// those of the C++ library last.
  std::vector<Loop> Loops;
  /// What the inputs lack, and how to get it.
  std::vector<std::string> Notes;
};

/// Joins on function, file, line and copy. Entries of one loop in several run
/// reports are added up.
Report joinInputs(const Inputs &In);

} // namespace spwave::report

#endif // SPWAVE_REPORT_JOIN_H
