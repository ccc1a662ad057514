//===- Join.cpp - Pairs remarks with what happened at run time ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Join.h"

#include "report/Text.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

using namespace llvm;
using namespace spwave::report;

/// Counts and times add up. What does not comes from the slowest run.
static Run combine(ArrayRef<const Run *> Runs) {
  Run Sum = **max_element(
      Runs, [](const Run *A, const Run *B) { return A->Seconds < B->Seconds; });
  auto Add = [&](auto Field) {
    Sum.*Field = 0;
    for (const Run *R : Runs)
      Sum.*Field += R->*Field;
  };
  Add(&Run::Calls);
  Add(&Run::ScheduledCalls);
  Add(&Run::Inspections);
  Add(&Run::InspectSeconds);

  double Seconds = 0, Compared = 0, Serial = 0;
  for (const Run *R : Runs) {
    Seconds += R->Seconds.value_or(0);
    if (R->Seconds && R->Speedup) {
      Compared += *R->Seconds;
      Serial += *R->Seconds * *R->Speedup;
    }
    if (Sum.SerialReason.empty())
      Sum.SerialReason = R->SerialReason;
    if (Sum.FailedProperty.empty())
      Sum.FailedProperty = R->FailedProperty;
  }
  if (Sum.Seconds)
    Sum.Seconds = Seconds;
  if (Compared > 0)
    Sum.Speedup = Serial / Compared;
  return Sum;
}

/// Without debug information the runtime knows a loop only as the Nth that was
/// transformed in its function, and a record lists them in that order. Gives
/// the full name for each such name, unless records disagree about it.
static std::map<LoopName, std::optional<LoopName>>
namesByOrder(ArrayRef<Remark> Remarks) {
  std::map<LoopName, std::optional<LoopName>> Names;
  std::map<std::pair<StringRef, StringRef>, uint64_t> Counts;
  for (const Remark &R : Remarks) {
    if (!R.Parallelized)
      continue;
    LoopName Short = {
        R.Name.Function, {}, Counts[{R.Record, R.Name.Function}]++};
    std::optional<LoopName> &Full = Names.insert({Short, R.Name}).first->second;
    if (Full && Full->key() != R.Name.key())
      Full.reset();
  }
  return Names;
}

/// A function in a header has the same remarks in many records.
static std::vector<Loop> joinLoops(const Inputs &In) {
  std::map<LoopName, std::vector<const Run *>> Runs;
  auto FullNames = namesByOrder(In.Remarks);
  for (const Run &R : In.Runs)
    Runs[FullNames[R.Name].value_or(R.Name)].push_back(&R);

  std::vector<Loop> Loops;
  std::set<std::pair<LoopName, StringRef>> Seen;
  // The linker's record says what has become of the loops that were left to it.
  bool IsLinked = any_of(In.Remarks, [](const Remark &R) {
    return StringRef(R.Record).contains("opt.ld.yaml");
  });
  for (const Remark &R : In.Remarks) {
    if (IsLinked && R.Tag == "LinkTime")
      continue;
    if (!Seen.insert({R.Name, R.Parallelized ? StringRef() : R.Message}).second)
      continue;
    Loops.push_back({R.Name, R, std::nullopt});
    if (R.Parallelized)
      if (auto Entries = Runs.extract(R.Name))
        Loops.back().Ran = combine(Entries.mapped());
  }
  for (const auto &[Name, Entries] : Runs)
    Loops.push_back({Name, std::nullopt, combine(Entries)});
  return Loops;
}

static bool comesFirst(const Loop &A, const Loop &B) {
  auto Weight = [](const Loop &L) {
    bool IsOwnCode = !StringRef(L.Name.Where.File).contains("/include/c++/");
    return std::tuple(L.Ran.has_value(), L.Ran ? L.Ran->Seconds : std::nullopt,
                      !L.Compiled || L.Compiled->Parallelized, IsOwnCode);
  };
  auto Label = [](const Loop &L) {
    return std::pair(L.Name.key(),
                     L.Compiled ? StringRef(L.Compiled->Message) : "");
  };
  return Weight(A) != Weight(B) ? Weight(A) > Weight(B) : Label(A) < Label(B);
}

static std::vector<std::string> notesOn(const Inputs &In,
                                        ArrayRef<Loop> Loops) {
  std::vector<std::string> Notes;
  if (!In.Records)
    Notes.emplace_back("for refused loops, compile with "
                       "-fsave-optimization-record and name the *.opt.yaml "
                       "files too");
  else if (In.Remarks.empty())
    Notes.emplace_back("the records hold no remark from SpWave; compile with "
                       "its plugin, at -O1 or above");
  else if (size_t Lone =
               count_if(Loops, [](const Loop &L) { return !L.Compiled; }))
    Notes.push_back("no remark matches " + counted(Lone, "loop") +
                    " that ran; give all the records of the build that ran");

  if (!In.RunReports)
    Notes.emplace_back("for times, run the program with SPWAVE_REPORT=run.json "
                       "and name that file too");
  else if (In.Runs.empty())
    Notes.emplace_back("no transformed loop ran");
  else if (In.RunReports > 1)
    Notes.push_back("times and calls are sums over " +
                    counted(In.RunReports, "run report"));

  auto IsNowhere = [](const auto &Entry) {
    return Entry.Name.Where.File.empty();
  };
  if (any_of(In.Runs, IsNowhere) || any_of(In.Remarks, IsNowhere))
    Notes.emplace_back("some loops are known only by their order in a "
                       "function; compile with -g or -gline-tables-only");
  return Notes;
}

Report spwave::report::joinInputs(const Inputs &In) {
  Report Joined = {In.Records, In.RunReports, joinLoops(In), {}};
  sort(Joined.Loops, comesFirst);
  Joined.Notes = notesOn(In, Joined.Loops);
  return Joined;
}
