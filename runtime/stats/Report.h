//===- Report.h - The SPWAVE_REPORT file ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_RUNTIME_STATS_REPORT_H
#define SPWAVE_RUNTIME_STATS_REPORT_H

#include "runtime/stats/LoopTimes.h"
#include "runtime/stats/ScheduleProfile.h"
#include "runtime/support/SerialReason.h"
#include <string>
#include <vector>

namespace spwave::rt {

/// One loop's entry. docs/reference.md describes the keys. Names are copies,
/// because the library that holds a loop may be unloaded before the end.
struct LoopReport {
  std::string Function, File;
  uint32_t Line = 0, Copy = 0;
  uint64_t Calls = 0, ScheduledCalls = 0, Inspections = 0;
  Nanoseconds InspectTime = 0;
  uint32_t Levels = 0, Threads = 0;
  uint64_t ScheduleBytes = 0;
  const char *Inspector = "";
  std::string Refuted = {};
  SerialReason Reason = SerialReason::None;
  // These are kept only if there is to be a report.
  LoopTimes Times = {};
  std::shared_ptr<const Wavefronts> Fronts = nullptr;
  std::shared_ptr<const Schedule> Plan = nullptr;
};

std::string formatReport(const std::vector<LoopReport> &Loops);

/// Warns on stderr if the file cannot be written.
void writeReport(const std::string &Path, const std::vector<LoopReport> &Loops);

} // namespace spwave::rt

#endif // SPWAVE_RUNTIME_STATS_REPORT_H
