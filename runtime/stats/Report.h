//===- Report.h - The SPWAVE_REPORT file ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_REPORT_H
#define SPWAVE_RUNTIME_STATS_REPORT_H

#include "runtime/stats/LoopStats.h"
#include <string>
#include <vector>

namespace spwave::rt {

std::string formatReport(const std::vector<LoopStats> &Loops);

/// Warns on stderr if the file cannot be written.
void writeReport(const std::string &Path, const std::vector<LoopStats> &Loops);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_REPORT_H
