//===- RunReport.h - Reads a SPWAVE_REPORT file ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_RUNREPORT_H
#define SPWAVE_REPORT_RUNREPORT_H

#include "report/Loop.h"

#include "llvm/Support/Error.h"

namespace spwave::report {

/// Appends the entries of the run report \p Json. Unknown keys are ignored.
llvm::Error readRunReport(llvm::StringRef Json, std::vector<Run> &Runs);

} // namespace spwave::report

#endif // SPWAVE_REPORT_RUNREPORT_H
