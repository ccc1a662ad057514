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

namespace {
struct AmountChecker {
  bool operator()(StringLiteral Key, ArrayRef<double> Amounts) {
    return require(all_of(Amounts, isAmount), Where.field(Key),
                   "negative or infinite number");
  }

  json::Path &Where;
};
} // namespace

// llvm::json finds these by the namespace of their argument.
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

static bool fromJSON(const json::Value &Value, Location &L, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("file", L.File) && Keys.map("line", L.Line);
}

static bool fromJSON(const json::Value &Value, LoopName &N, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("function", N.Function) &&
         fromJSON(Value, N.Where, Where) && Keys.mapOptional("copy", N.Copy);
}

static bool fromJSON(const json::Value &Value, Run &R, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  AmountChecker Check = {Where};
  return fromJSON(Value, R.Name, Where) && Keys.map("calls", R.Calls) &&
         Keys.map("scheduled_calls", R.ScheduledCalls) &&
         Keys.mapOptional("inspections", R.Inspections) &&
         Keys.mapOptional("inspect_seconds", R.InspectSeconds) &&
         Keys.mapOptional("seconds", R.Seconds) &&
         Keys.mapOptional("scheduled_seconds", R.ScheduledSeconds) &&
         Keys.mapOptional("own_seconds", R.OwnSeconds) &&
         Keys.mapOptional("speedup", R.Speedup) &&
         Keys.mapOptional("threads", R.Threads) &&
         Keys.mapOptional("schedule_bytes", R.ScheduleBytes) &&
         Keys.mapOptional("inspector", R.Inspector) &&
         Keys.mapOptional("failed_property", R.FailedProperty) &&
         Keys.mapOptional("serial_reason", R.SerialReason) &&
         Keys.mapOptional("device", R.Device) &&
         Keys.mapOptional("device_calls", R.DeviceCalls) &&
         Keys.mapOptional("bytes_to_device", R.BytesToDevice) &&
         Keys.mapOptional("bytes_from_device", R.BytesFromDevice) &&
         Keys.mapOptional("device_reason", R.DeviceReason) &&
         Keys.mapOptional("wavefronts", R.Wavefronts) &&
         Keys.mapOptional("wavefront_widths", R.Widths) &&
         Keys.mapOptional("timeline", R.Busy) &&
         Check("inspect_seconds", R.InspectSeconds) &&
         Check("seconds", R.Seconds.value_or(0)) &&
         Check("own_seconds", R.OwnSeconds.value_or(0)) &&
         Check("speedup", R.Speedup.value_or(0)) &&
         Check("wavefront_widths", R.Widths) &&
         require(R.ScheduledCalls <= R.Calls, Where.field("scheduled_calls"),
                 "more than all calls");
}

static bool fromJSON(const json::Value &Value, Finding &F, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("variable", F.Variable) && Keys.map("kind", F.Kind) &&
         Keys.map("from", F.From) && Keys.map("to", F.To) &&
         Keys.map("distance", F.Distance) && Keys.map("scalar", F.IsScalar);
}

static bool fromJSON(const json::Value &Value, Trace &T, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("iterations", T.Iterations) &&
         Keys.map("parallelism", T.Parallelism) &&
         Keys.map("variables", T.Findings) &&
         AmountChecker{Where}("parallelism", T.Parallelism);
}

static bool fromJSON(const json::Value &Value, Site &S, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  if (!Keys || !Keys.map("source", S.Compiled.Name) ||
      !Keys.mapOptional("trace", S.Traced))
    return false;
  json::ObjectMapper Source(*Value.getAsObject()->get("source"),
                            Where.field("source"));
  Remark &R = S.Compiled;
  std::string Kind;
  std::vector<Finding> InRegisters;
  if (!Source.map("kind", Kind) || !Source.mapOptional("tag", R.Tag) ||
      !Source.mapOptional("reason", R.Reason) ||
      !Source.mapOptional("cause", R.Cause) ||
      !Source.mapOptional("repeats", R.Repeats) ||
      !Source.mapOptional("caller", R.Caller) ||
      !Source.mapOptional("variables", InRegisters))
    return false;
  S.IsCall = Kind == "call";
  R.Parallelized = Kind == "transformed";
  R.Message = (R.Parallelized ? "loop parallelized " : "loop stays serial: ") +
              R.Reason;
  if (S.Traced)
    S.Traced->Findings.insert(S.Traced->Findings.begin(), InRegisters.begin(),
                              InRegisters.end());
  return true;
}

static bool fromJSON(const json::Value &Value, Stack &S, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  return Keys && Keys.map("sites", S.Sites) && Keys.map("brief", S.Brief) &&
         Keys.map("seconds", S.Seconds) &&
         AmountChecker{Where}("seconds", S.Seconds) &&
         require(S.Brief <= S.Sites.size(), Where.field("brief"),
                 "more than all its sites");
}

static bool fromJSON(const json::Value &Value, RunReport &R, json::Path Where) {
  json::ObjectMapper Keys(Value, Where);
  AmountChecker Check = {Where};
  R.IsMeasured = Value.getAsObject()->get("stacks");
  auto HasItsSites = [&](const Stack &S) {
    return all_of(S.Sites, [&](uint64_t N) { return N < R.Sites.size(); });
  };
  return Keys.map("loops", R.Loops) && Keys.mapOptional("seconds", R.Seconds) &&
         Keys.mapOptional("saved_seconds", R.SavedSeconds) &&
         Keys.mapOptional("tracing_seconds", R.TracingSeconds) &&
         Keys.mapOptional("cores", R.Cores) &&
         Keys.mapOptional("sites", R.Sites) &&
         Keys.mapOptional("stacks", R.Stacks) &&
         Check("seconds", R.Seconds.value_or(0)) &&
         Check("saved_seconds", std::abs(R.SavedSeconds)) &&
         Check("tracing_seconds", R.TracingSeconds) &&
         require(all_of(R.Stacks, HasItsSites), Where.field("stacks"),
                 "a site that is not listed");
}

} // namespace spwave::report

Expected<RunReport> spwave::report::readRunReport(StringRef Json) {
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

  RunReport Result;
  json::Path::Root Root("run");
  if (!fromJSON(*Parsed, Result, Root))
    return createStringError("the run report is damaged: " +
                             toString(Root.getError()));
  return Result;
}
