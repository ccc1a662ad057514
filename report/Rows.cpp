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

/// "solve" for "void ns::Lu<double>::solve<int>(int*) const". The location
/// tells the rest.
static std::string briefName(StringRef Function) {
  if (!Function.contains('(') || Function.contains("operator"))
    return Function.split('(').first.empty() ? Function.str()
                                             : Function.split('(').first.str();
  std::string Outside;
  int Depth = 0;
  for (char C : Function.take_front(Function.rfind(')'))) {
    Depth += C == '(' || C == '<';
    if (Depth == 0)
      Outside += C;
    Depth -= C == ')' || C == '>';
  }
  StringRef Name = StringRef(Outside).substr(Outside.find_last_of(": ") + 1);
  return (Name.empty() ? Function : Name).str();
}

static StringRef decisionOn(const Loop &L, bool HasRunReport) {
  if (L.Ran)
    return L.Ran->ScheduledCalls ? "parallel" : "serial";
  if (!L.Compiled->Parallelized)
    return "refused";
  return HasRunReport ? "not run" : "transformed";
}

static std::string reasonFor(const Loop &L, const Places &Files) {
  SmallVector<std::string> Parts;
  if (L.Compiled && (!L.Ran || L.Ran->ScheduledCalls)) {
    Parts.push_back(L.Compiled->Reason);
    if (L.Compiled->Cause.Line)
      Parts.push_back("see " + Files.nameOf(L.Compiled->Cause));
  }
  if (const std::optional<Run> &R = L.Ran) {
    std::string Why = R->SerialReason;
    if (R->ScheduledCalls && R->ScheduledCalls < R->Calls)
      Why = formatv("{0:N} of {1:N} calls serial{2}{3}",
                    R->Calls - R->ScheduledCalls, R->Calls,
                    Why.empty() ? "" : ", last because ", Why);
    if (!Why.empty())
      Parts.push_back(Why);
    if (!R->FailedProperty.empty())
      Parts.push_back("does not hold: " + R->FailedProperty);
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
    Cells[FunctionColumn] = briefName(L.Name.Function);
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
