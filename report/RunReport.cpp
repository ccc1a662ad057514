//===- RunReport.cpp - Reads a SPWAVE_REPORT file -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/RunReport.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <cmath>

using namespace llvm;
using namespace spwave::report;

static constexpr int64_t KnownVersion = 1;

static bool isAmount(double X) { return std::isfinite(X) && X >= 0; }

static bool require(bool Holds, json::Path Where, StringLiteral Otherwise) {
  if (!Holds)
    Where.report(Otherwise);
  return Holds;
}

// llvm::json finds these two by the namespace of their argument.
namespace spwave::report {

static bool fromJSON(const json::Value &Value, Interval &I, json::Path Where) {
  std::vector<double> Ends;
  if (!json::fromJSON(Value, Ends, Where) ||
      !require(Ends.size() == 2 && all_of(Ends, isAmount) && Ends[0] <= Ends[1],
               Where, "expected [start, end]"))
    return false;
  I = {Ends[0], Ends[1]};
  return true;
}

static bool fromJSON(const json::Value &Value, Run &R, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  auto Check = [&](StringLiteral Key, ArrayRef<double> Amounts) {
    return require(all_of(Amounts, isAmount), Where.field(Key),
                   "negative or infinite number");
  };
  return Keys && Keys.map("function", R.Name.Function) &&
         Keys.map("file", R.Name.Where.File) &&
         Keys.map("line", R.Name.Where.Line) &&
         Keys.mapOptional("copy", R.Name.Copy) && Keys.map("calls", R.Calls) &&
         Keys.map("scheduled_calls", R.ScheduledCalls) &&
         Keys.mapOptional("inspections", R.Inspections) &&
         Keys.mapOptional("inspect_seconds", R.InspectSeconds) &&
         Keys.mapOptional("seconds", R.Seconds) &&
         Keys.mapOptional("speedup", R.Speedup) &&
         Keys.mapOptional("threads", R.Threads) &&
         Keys.mapOptional("schedule_bytes", R.ScheduleBytes) &&
         Keys.mapOptional("inspector", R.Inspector) &&
         Keys.mapOptional("failed_property", R.FailedProperty) &&
         Keys.mapOptional("serial_reason", R.SerialReason) &&
         Keys.mapOptional("wavefronts", R.Wavefronts) &&
         Keys.mapOptional("wavefront_widths", R.Widths) &&
         Keys.mapOptional("timeline", R.Busy) &&
         Check("inspect_seconds", R.InspectSeconds) &&
         Check("seconds", R.Seconds.value_or(0)) &&
         Check("speedup", R.Speedup.value_or(0)) &&
         Check("wavefront_widths", R.Widths) &&
         require(R.ScheduledCalls <= R.Calls, Where.field("scheduled_calls"),
                 "more than all calls");
}

} // namespace spwave::report

Error spwave::report::readRunReport(StringRef Json, std::vector<Run> &Runs) {
  Expected<json::Value> Parsed = json::parse(Json);
  if (!Parsed)
    return createStringError("the run report is truncated or damaged: " +
                             toString(Parsed.takeError()));
  const json::Object *Top = Parsed->getAsObject();
  int64_t Version = Top ? Top->getInteger("version").value_or(0) : 0;
  if (Version > KnownVersion)
    return createStringError(
        formatv("the run report has version {0}, and this spwave-report reads "
                "version {1}; use the one from the program's SpWave release",
                Version, KnownVersion));
  if (Version != KnownVersion || !Top->get("loops"))
    return createStringError("this JSON is not a run report: it lacks "
                             "\"version\": 1 or \"loops\"");

  std::vector<Run> Entries;
  json::Path::Root Root("loops");
  if (!json::fromJSON(*Top->get("loops"), Entries, Root))
    return createStringError("the run report is damaged: " +
                             toString(Root.getError()));
  append_range(Runs, Entries);
  return Error::success();
}
