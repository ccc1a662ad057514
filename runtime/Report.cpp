//===- Report.cpp - The SPWAVE_REPORT file --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/Report.h"
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <nlohmann/json.hpp>

using namespace spwave::rt;

std::string spwave::rt::formatReport(const std::vector<LoopReport> &Loops) {
  using Json = nlohmann::ordered_json;
  Json Entries = Json::array();
  for (const LoopReport &L : Loops)
    Entries.push_back({{"function", L.Function},
                       {"file", L.File},
                       {"line", L.Line},
                       {"copy", L.Copy},
                       {"calls", L.Calls},
                       {"scheduled_calls", L.ScheduledCalls},
                       {"inspections", L.Inspections},
                       {"inspect_seconds", double(L.InspectTime) / 1e9},
                       {"inspector", L.Inspector},
                       {"failed_property", L.Refuted},
                       {"levels", L.Levels},
                       {"threads", L.Threads},
                       {"schedule_bytes", L.ScheduleBytes},
                       {"serial_reason", describe(L.Reason)}});
  return Json{{"version", 1}, {"loops", Entries}}.dump(
             2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace) +
         '\n';
}

void spwave::rt::writeReport(const std::string &Path,
                             const std::vector<LoopReport> &Loops) {
  std::string Text = formatReport(Loops);
  std::FILE *File = std::fopen(Path.c_str(), "w");
  bool Written = File && std::fputs(Text.c_str(), File) >= 0;
  if ((File && std::fclose(File) != 0) || !Written)
    std::fprintf(stderr,
                 "spwave: warning: cannot write SPWAVE_REPORT '%s': %s\n",
                 Path.c_str(), std::strerror(errno));
}
