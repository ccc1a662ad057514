//===- Rows.cpp - The words that sum up each loop -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Rows.h"

#include "report/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

using namespace llvm;
using namespace spwave::report;

// The names of C++ templates run to thousands of characters.
static constexpr size_t MaxFunction = 28, MaxReason = 200;

namespace {
/// Names a file without its directory, unless another has the same name.
class Places {
public:
  explicit Places(ArrayRef<Loop> Loops) {
    for (const Loop &L : Loops) {
      add(L.Name.Where.File);
      if (L.Compiled)
        add(L.Compiled->Cause.File);
    }
  }

  std::string nameOf(const Location &Where) const {
    if (Where.File.empty())
      return "?";
    StringRef Name = sys::path::filename(Where.File);
    return formatv("{0}:{1}", Paths.at(Name).size() == 1 ? Name : Where.File,
                   Where.Line);
  }

private:
  void add(StringRef Path) { Paths[sys::path::filename(Path)].insert(Path); }

  std::map<StringRef, std::set<StringRef>> Paths;
};
} // namespace

static std::string abridged(StringRef Text, size_t Bytes) {
  if (Text.size() <= Bytes)
    return Text.str();
  auto ContinuesCharacter = [](char C) { return (C & 0xC0) == 0x80; };
  while (Bytes && ContinuesCharacter(Text[Bytes]))
    --Bytes;
  return (Text.take_front(Bytes) + "...").str();
}

/// "solve" for "void ns::Lu<double>::solve<int>(int*) const". The location
/// tells the rest.
static StringRef briefName(StringRef Function) {
  // Flang marks each part of a name with a capital, as in _QMsparsePsolve.
  if (Function.starts_with("_Q"))
    return Function.substr(
        Function.rtrim("abcdefghijklmnopqrstuvwxyz_0123456789").size());
  if (!Function.contains('('))
    return Function;
  size_t Start = 0;
  int Depth = 0;
  for (auto [Index, C] : enumerate(Function.take_front(Function.rfind(')')))) {
    Depth += (C == '(' || C == '<') - (C == ')' || C == '>');
    if (Depth != 0 || (C != ':' && C != ' '))
      continue;
    Start = Index + 1;
    if (Function.substr(Start).starts_with("operator"))
      return Function.slice(Start, Function.rfind('('));
  }
  return Function.slice(Start, Function.find_first_of("(<[", Start));
}

static StringRef decisionOn(const Loop &L, bool HasRunReport) {
  if (L.Ran)
    return L.Ran->isMostlyParallel() ? "parallel" : "serial";
  if (!L.Compiled->Parallelized)
    return "refused";
  return HasRunReport ? "not run" : "transformed";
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

static std::string reasonFor(const Loop &L, const Places &Files) {
  SmallVector<std::string> Parts;
  if (L.Compiled && (!L.Ran || L.Ran->isMostlyParallel())) {
    Parts.push_back(abridged(L.Compiled->Reason, MaxReason));
    if (L.Compiled->Cause.Line)
      Parts.push_back("see " + Files.nameOf(L.Compiled->Cause));
  }
  if (L.Ran) {
    if (std::string Why = serialCalls(*L.Ran); !Why.empty())
      Parts.push_back(Why);
    if (!L.Ran->FailedProperty.empty())
      Parts.push_back("does not hold: " + L.Ran->FailedProperty);
  }
  return join(Parts, "; ");
}

static std::string inspectionCost(const Run &R) {
  std::string Cost = duration(R.InspectSeconds);
  if (R.Seconds > 0)
    Cost += formatv(" ({0:P0})", R.InspectSeconds / *R.Seconds).str();
  return Cost;
}

Row spwave::report::headings() {
  return {"Location", "Function",   "Decision", "Time",
          "Speed-up", "Inspection", "Reason"};
}

std::vector<Row> spwave::report::rowsOf(const Report &R) {
  Places Files(R.Loops);
  std::vector<Row> Rows;
  for (const Loop &L : R.Loops) {
    Row &Cells = Rows.emplace_back();
    Cells[LocationColumn] = Files.nameOf(L.Name.Where);
    if (L.Name.Copy)
      Cells[LocationColumn] += " #" + utostr(L.Name.Copy);
    Cells[FunctionColumn] = abridged(briefName(L.Name.Function), MaxFunction);
    Cells[DecisionColumn] = decisionOn(L, R.RunReports);
    Cells[ReasonColumn] = reasonFor(L, Files);
    if (L.Ran && L.Ran->Seconds)
      Cells[TimeColumn] = duration(*L.Ran->Seconds);
    if (L.Ran && L.Ran->Speedup)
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
