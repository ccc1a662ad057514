//===- Inputs.h - Finds and reads the input files -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_INPUTS_H
#define SPWAVE_REPORT_INPUTS_H

#include "report/Loop.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace spwave::report {

struct Inputs {
  unsigned Records = 0; ///< How many files the remarks are from.
  std::vector<Remark> Remarks;
  std::vector<RunReport> Runs;
};

/// Reads records and run reports, which it tells apart by their contents, and
/// the records under directories. A file that is named twice counts once.
llvm::Expected<Inputs> readInputs(llvm::ArrayRef<std::string> Paths);

} // namespace spwave::report

#endif // SPWAVE_REPORT_INPUTS_H
