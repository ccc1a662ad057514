//===- Table.h - The report for a terminal --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_TABLE_H
#define SPWAVE_REPORT_TABLE_H

#include "report/Join.h"

#include "llvm/Support/raw_ostream.h"

namespace spwave::report {

/// Prints a line for each loop. If those would be longer than \p Width, each
/// reason goes below its loop instead. 0 is no limit.
void printTable(const Report &R, unsigned Width, llvm::raw_ostream &OS);

} // namespace spwave::report

#endif // SPWAVE_REPORT_TABLE_H
