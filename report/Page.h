//===- Page.h - The report as one HTML page -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_PAGE_H
#define SPWAVE_REPORT_PAGE_H

#include "report/Join.h"
#include "report/Sources.h"

#include "llvm/Support/raw_ostream.h"

#include <set>

namespace spwave::report {

/// Prints a page that has no script and loads nothing. Returns the source files
/// in which a loop could not be found.
std::set<std::string> printPage(const Report &R, Sources &Files,
                                llvm::raw_ostream &OS);

} // namespace spwave::report

#endif // SPWAVE_REPORT_PAGE_H
