//===- Report.h - The SPWAVE_REPORT file ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_REPORT_H
#define SPWAVE_RUNTIME_STATS_REPORT_H

#include "runtime/measuring/Measurement.h"
#include "runtime/stats/LoopStats.h"
#include <set>
#include <string>
#include <vector>

namespace spwave::rt {

struct RunStats {
  Nanoseconds Time = 0;
  unsigned Cores = 1;
  std::set<uint64_t> Ids = {};
  Measurement *Measured = nullptr; ///< Its sampler must have stopped.
  std::vector<LoopStats> Loops = {};
};

std::string formatReport(const RunStats &Run);

/// Warns on stderr if the file cannot be written.
void writeReport(const std::string &Path, const RunStats &Run);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_REPORT_H
