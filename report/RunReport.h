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

llvm::Expected<RunReport> readRunReport(llvm::StringRef Json);

} // namespace spwave::report

#endif // SPWAVE_REPORT_RUNREPORT_H
