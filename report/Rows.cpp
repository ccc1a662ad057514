//===- Rows.cpp - The words that sum up each loop -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Rows.h"

#include "analysis/kernel/Symbols.h"
#include "report/Places.h"
#include "report/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace spwave::report;

// The names of C++ templates run to thousands of characters.
static constexpr size_t MaxFunction = 28, MaxReason = 200;

static std::string abridged(StringRef Text, size_t Bytes) {
  if (Text.size() <= Bytes)
    return Text.str();
  auto ContinuesCharacter = [](char C) { return (C & 0xC0) == 0x80; };
  while (Bytes && ContinuesCharacter(Text[Bytes]))
    --Bytes;
  return (Text.take_front(Bytes) + "...").str();
}

static StringRef decisionOn(const Loop &L, bool HasRunReport) {
  if (L.Ran)
    return L.Ran->isMostlyParallel() ? "parallel" : "serial";
  if (!L.Compiled->Parallelized)
    return "refused";
  return L.Seconds > 0 ? "serial" : HasRunReport ? "not run" : "transformed";
}

/// Why calls were serial, and how many went the other way than most.
static std::string serialCalls(const Run &R) {
  if (!R.ScheduledCalls)
    return R.SerialReason;
  uint64_t Serial = R.Calls - R.ScheduledCalls;
  if (!Serial)
    return "";
  bool Parallel = R.isMostlyParallel();
  std::string Exceptions =
      formatv("{0:N} of {1:N} calls {2}", Parallel ? Serial : R.ScheduledCalls,
              R.Calls, Parallel ? "serial" : "parallel");
  if (R.SerialReason.empty())
    return Exceptions;
  return Parallel ? Exceptions + ", the latest because " + R.SerialReason
                  : R.SerialReason + "; " + Exceptions;
}

/// Empty for a loop that has no executor for a device.
static std::string deviceCalls(const Run &R) {
  if (!R.DeviceCalls)
    return R.DeviceReason.empty() ? "" : "not offloaded: " + R.DeviceReason;
  auto Megabytes = [](uint64_t Bytes) {
    return static_cast<double>(Bytes) / 1e6;
  };
  std::string Text = formatv(
      "{0:N} of {1:N} calls on the device '{2}', with {3:F1} MB to it and "
      "{4:F1} MB back",
      R.DeviceCalls, R.Calls, R.Device, Megabytes(R.BytesToDevice),
      Megabytes(R.BytesFromDevice));
  return R.DeviceReason.empty()
             ? Text
             : Text + ", the latest on the CPU because " + R.DeviceReason;
}

static std::string reasonFor(const Loop &L, const Places &Files) {
  SmallVector<std::string> Parts;
  if (L.Caller.Line)
    Parts.push_back("the loop is at " + Files.nameOf(L.Name.Where));
  if (!L.Ran && L.Compiled->Parallelized && L.Seconds > 0) {
    Parts.emplace_back("its inputs are not as the parallel version assumes, so "
                       "the runtime was never asked");
  } else if (L.Compiled && (!L.Ran || L.isParallel())) {
    Parts.push_back(abridged(L.Compiled->Reason, MaxReason));
    if (L.Compiled->Cause.Line)
      Parts.push_back("see " + Files.nameOf(L.Compiled->Cause));
  }
  if (L.Ran) {
    for (std::string Why : {serialCalls(*L.Ran), deviceCalls(*L.Ran)})
      if (!Why.empty())
        Parts.push_back(std::move(Why));
    if (!L.Ran->FailedProperty.empty())
      Parts.push_back("does not hold: " + L.Ran->FailedProperty);
  }
  if (auto Most = max_element(L.Helpers, less_second());
      !L.isParallel() && Most != L.Helpers.end() &&
      2 * Most->second > L.Seconds)
    Parts.push_back("most of its time is in short calls of " +
                    Files.nameOf(Most->first.Where));
  return join(Parts, "; ");
}

static std::string inspectionCost(const Run &R) {
  std::string Cost = duration(R.InspectSeconds);
  if (R.Seconds > 0)
    Cost += formatv(" ({0:P0})", R.InspectSeconds / *R.Seconds).str();
  return Cost;
}

Row spwave::report::headings() {
  return {"Location", "Function", "Decision",   "Share",
          "Time",     "Speed-up", "Inspection", "Reason"};
}

std::vector<Row> spwave::report::rowsOf(const Report &R) {
  Places Files(R.Loops);
  std::vector<Row> Rows;
  for (const Loop &L : R.Loops) {
    Row &Cells = Rows.emplace_back();
    Cells[LocationColumn] = Files.nameOf(L.shownAt());
    if (L.Name.Copy)
      Cells[LocationColumn] += " #" + utostr(L.Name.Copy);
    Cells[FunctionColumn] =
        abridged(spwave::briefName(L.Name.Function), MaxFunction);
    Cells[DecisionColumn] = decisionOn(L, R.RunReports);
    Cells[ReasonColumn] = reasonFor(L, Files);
    if (L.Seconds > 0 || (L.Seconds && !R.Whole))
      Cells[TimeColumn] = duration(*L.Seconds);
    if (L.Seconds > 0 && R.Whole)
      Cells[ShareColumn] = formatv("{0:P1}", *L.Seconds / R.Whole->Seconds);
    if (L.Ran && L.Ran->Speedup && (L.Ran->ScheduledCalls || !R.Whole))
      Cells[SpeedupColumn] = formatv("{0:F2}x", *L.Ran->Speedup);
    if (L.Ran && L.Ran->InspectSeconds > 0)
      Cells[InspectionColumn] = inspectionCost(*L.Ran);
    for (std::string &Cell : Cells)
      if (Cell.empty())
        Cell = "-";
  }
  return Rows;
}

std::string spwave::report::tally(ArrayRef<Row> Rows) {
  std::string Text = counted(Rows.size(), "loop");
  StringRef Separator = ": ";
  for (StringRef Decision :
       {"parallel", "serial", "transformed", "not run", "refused"})
    if (size_t Count = count_if(
            Rows, [&](const Row &R) { return R[DecisionColumn] == Decision; }))
      Text += formatv("{0}{1:N} {2}", std::exchange(Separator, ", "), Count,
                      Decision)
                  .str();
  return Text;
}

std::array<Share, 3> spwave::report::sharesOf(const WholeRun &Run) {
  // Loops on several of the program's threads may add up to more than the run.
  double Total = std::max(Run.Seconds, Run.InParallel + Run.InSerial);
  return {
      {{"parallel", "in loops that ran in parallel", Run.InParallel / Total},
       {"serial",
        Run.IsMeasured ? "in loops that ran serially"
                       : "in transformed loops that ran serially",
        Run.InSerial / Total},
       {"elsewhere",
        Run.IsMeasured ? "elsewhere" : "elsewhere, or in refused loops",
        (Total - Run.InParallel - Run.InSerial) / Total}}};
}

std::string spwave::report::headline(const WholeRun &Run) {
  double Least = Run.SerialSeconds, Most = Least + Run.UnknownSeconds;
  std::string Time = duration(Least),
              Gain = formatv("{0:F2}x", Least / Run.Seconds);
  if (Most > Least) {
    Time += " to " + duration(Most);
    Gain += formatv(" to {0:F2}x", Most / Run.Seconds).str();
  }
  return formatv(
      "The run took {0}. Serially it would take about {1}, a speed-up of {2}.",
      duration(Run.Seconds), Time, Gain);
}
