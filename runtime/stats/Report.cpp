//===- Report.cpp - The SPWAVE_REPORT file --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "runtime/stats/Report.h"
#include "runtime/stats/SiteReport.h"
#include <cerrno>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <cstring>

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

/// As text, since many readers keep only 53 bits of a number.
static std::string formatId(uint64_t Id) {
  std::array<char, 17> Digits = {};
  std::snprintf(Digits.data(), Digits.size(), "%016" PRIx64, Id);
  return Digits.data();
}

static RawJson formatLoop(const LoopStats &L) {
  JsonObject Keys(1);
  DeviceStats OnDevice = L.OnDevice.value_or(DeviceStats());
  Keys.add("function", L.Function);
  Keys.add("file", L.File);
  Keys.add("line", L.Line);
  Keys.add("copy", L.Copy);
  Keys.add("id", formatId(L.Id));
  Keys.add("calls", L.Calls);
  Keys.add("scheduled_calls", L.ScheduledCalls);
  Keys.add("inspections", L.Inspections + OnDevice.Inspections);
  Keys.add("inspect_seconds", secondsOf(L.InspectTime + OnDevice.InspectTime));
  Keys.add("helper_seconds", secondsOf(L.HelperTime));
  Keys.add("inspector", L.Inspector);
  Keys.add("failed_property", L.Refuted);
  Keys.add("levels", L.Levels);
  Keys.add("pipelined", L.Plan ? L.Plan->Tail.size() : 0);
  Keys.add("threads", L.Threads);
  Keys.add("schedule_bytes", L.ScheduleBytes);
  Keys.add("packed_calls", L.PackedCalls);
  Keys.add("packings", L.Packings);
  Keys.add("tape_bytes", L.TapeBytes);
  if (L.OnDevice) {
    Keys.add("device", OnDevice.Name);
    Keys.add("device_calls", OnDevice.Calls);
    Keys.add("device_levels", OnDevice.Levels);
    Keys.add("device_launches", OnDevice.Moved.Launches);
    Keys.add("bytes_to_device", OnDevice.Moved.BytesIn);
    Keys.add("bytes_from_device", OnDevice.Moved.BytesOut);
    Keys.add("device_reason", OnDevice.Reason);
  }
  Keys.add("serial_reason", describe(L.Reason));
  Keys.add("seconds", secondsOf(L.Times.total()));
  Keys.add("scheduled_seconds", secondsOf(L.Times.scheduled()));
  Keys.add("own_seconds", secondsOf(L.Times.own()));
  std::optional<double> SpeedUp = L.Times.speedUp();
  SpeedUp ? Keys.add("speedup", *SpeedUp) : Keys.add("speedup", nullptr);
  Wavefronts Fronts = L.Fronts ? *L.Fronts : Wavefronts();
  Keys.add("wavefronts", Fronts.Count);
  Keys.add("wavefront_widths", Fronts.Widths);
  Keys.add("timeline", L.Plan ? simulate(*L.Plan) : Timeline());
  return Keys.finish();
}

std::string spwave::rt::formatReport(const RunStats &Run) {
  Nanoseconds Saved = 0;
  std::vector<RawJson> Loops;
  Loops.reserve(Run.Loops.size());
  for (const LoopStats &L : Run.Loops) {
    Saved += L.Times.saved();
    Loops.push_back(formatLoop(L));
  }
  std::vector<std::string> Ids(Run.Ids.size());
  std::ranges::transform(Run.Ids, Ids.begin(), formatId);

  JsonObject Keys(0);
  Keys.add("version", 1);
  Keys.add("seconds", secondsOf(Run.Time));
  Keys.add("saved_seconds", secondsOf(Saved));
  Keys.add("cores", Run.Cores);
  Keys.add("loops", Loops);
  if (Run.Measured)
    addSites(*Run.Measured, Keys);
  Keys.add("ids", Ids);
  return Keys.finish().Text + '\n';
}

void spwave::rt::writeReport(const std::string &Path, const RunStats &Run) {
  std::string Text = formatReport(Run);
  QuietWrites Quiet;
  std::FILE *File = std::fopen(Path.c_str(), "w");
  bool Written = File && std::fputs(Text.c_str(), File) >= 0;
  if ((File && std::fclose(File) != 0) || !Written)
    std::fprintf(stderr,
                 "spwave: warning: cannot write SPWAVE_REPORT '%s': %s\n",
                 Path.c_str(), std::strerror(errno));
}
