//===- Records.h - Reads an optimization record ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_RECORDS_H
#define SPWAVE_REPORT_RECORDS_H

#include "report/Loop.h"

#include "llvm/Support/Error.h"

namespace spwave::report {

/// Appends SpWave's decisions in \p Yaml, the text of the record at \p Path.
llvm::Error readRecord(llvm::StringRef Yaml, llvm::StringRef Path,
                       std::vector<Remark> &Remarks);

} // namespace spwave::report

#endif // SPWAVE_REPORT_RECORDS_H
