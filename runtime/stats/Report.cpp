//===- Report.cpp - The SPWAVE_REPORT file --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/stats/Report.h"
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <nlohmann/json.hpp>

using namespace spwave::rt;

namespace {
/// A write to a broken pipe, or past the limit on files, raises a signal that
/// would end the process. For the length of a scope it merely fails.
class QuietWrites {
public:
  QuietWrites() {
    sigemptyset(&Signals);
    sigaddset(&Signals, SIGPIPE);
    sigaddset(&Signals, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &Signals, &Before);
  }
  ~QuietWrites() {
    constexpr timespec AtOnce = {};
    while (sigtimedwait(&Signals, nullptr, &AtOnce) > 0)
      ;
    pthread_sigmask(SIG_SETMASK, &Before, nullptr);
  }

private:
  sigset_t Signals, Before;
};
} // namespace

/// The library is given only numbers and strings. Its arrays and objects
/// allocate as they are destroyed, and so terminate if memory has run out.
template <typename T> static std::string toJson(const T &Value) {
  using Json = nlohmann::json;
  if constexpr (std::ranges::range<T> &&
                !std::is_convertible_v<T, std::string>) {
    std::string Text = "[";
    for (const auto &Element : Value)
      Text.append(Text.size() == 1 ? "" : ", ").append(toJson(Element));
    return Text + ']';
  } else {
    return Json(Value).dump(-1, ' ', /*ensure_ascii=*/false,
                            Json::error_handler_t::replace);
  }
}

static std::string formatLoop(const LoopStats &L) {
  std::string Text;
  auto Add = [&](const char *Key, const auto &Value) {
    Text += Text.empty() ? "    {\n      \"" : ",\n      \"";
    Text.append(Key).append("\": ").append(toJson(Value));
  };
  Add("function", L.Function);
  Add("file", L.File);
  Add("line", L.Line);
  Add("copy", L.Copy);
  Add("calls", L.Calls);
  Add("scheduled_calls", L.ScheduledCalls);
  Add("inspections", L.Inspections);
  Add("inspect_seconds", double(L.InspectTime) / 1e9);
  Add("helper_seconds", double(L.HelperTime) / 1e9);
  Add("inspector", L.Inspector);
  Add("failed_property", L.Refuted);
  Add("levels", L.Levels);
  Add("threads", L.Threads);
  Add("schedule_bytes", L.ScheduleBytes);
  Add("packed_calls", L.PackedCalls);
  Add("packings", L.Packings);
  Add("tape_bytes", L.TapeBytes);
  Add("serial_reason", describe(L.Reason));
  Add("seconds", double(L.Times.total()) / 1e9);
  std::optional<double> SpeedUp = L.Times.speedUp();
  SpeedUp ? Add("speedup", *SpeedUp) : Add("speedup", nullptr);
  Wavefronts Fronts = L.Fronts ? *L.Fronts : Wavefronts();
  Add("wavefronts", Fronts.Count);
  Add("wavefront_widths", Fronts.Widths);
  Add("timeline", L.Plan ? simulate(*L.Plan) : Timeline());
  return Text + "\n    }";
}

std::string spwave::rt::formatReport(const std::vector<LoopStats> &Loops) {
  std::string Text = "{\n  \"version\": 1,\n  \"loops\": [";
  for (const LoopStats &L : Loops)
    Text.append(&L == Loops.data() ? "\n" : ",\n").append(formatLoop(L));
  return Text + (Loops.empty() ? "]\n}\n" : "\n  ]\n}\n");
}

void spwave::rt::writeReport(const std::string &Path,
                             const std::vector<LoopStats> &Loops) {
  std::string Text = formatReport(Loops);
  QuietWrites Quiet;
  std::FILE *File = std::fopen(Path.c_str(), "w");
  bool Written = File && std::fputs(Text.c_str(), File) >= 0;
  if ((File && std::fclose(File) != 0) || !Written)
    std::fprintf(stderr,
                 "spwave: warning: cannot write SPWAVE_REPORT '%s': %s\n",
                 Path.c_str(), std::strerror(errno));
}
