//===- Join.h - Pairs remarks with what happened at run time --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_JOIN_H
#define SPWAVE_REPORT_JOIN_H

#include "report/Inputs.h"

namespace spwave::report {

/// The sum over all run reports, less the time of tracing.
struct WholeRun {
  double Seconds = 0, SerialSeconds = 0;
  /// In loops that ran in parallel, and in those known to have run serially.
  double InParallel = 0, InSerial = 0;
  uint64_t Cores = 1;
  bool IsMeasured = true; ///< Otherwise refused loops have no times.
  /// What hot loops that never ran serially may have saved besides, if each
  /// thread was as fast as the original loop.
  double UnknownSeconds = 0;
};

struct Report {
  unsigned Records = 0, RunReports = 0;
  std::optional<WholeRun> Whole;
  /// By falling time. Loops that were not timed follow, by location, with
  /// those of system headers last.
  std::vector<Loop> Loops;
  /// What the inputs lack, and how to get it.
  std::vector<std::string> Notes;
};

/// Joins on function, file, line and copy. Entries of one loop in several run
/// reports are added up. Cold loops and untimed ones of system headers are left
/// out, unless \p All are wanted.
Report joinInputs(Inputs In, bool All);

} // namespace spwave::report

#endif // SPWAVE_REPORT_JOIN_H
