//===- Join.cpp - Pairs remarks with what happened at run time ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Join.h"

#include "analysis/kernel/Symbols.h"
#include "report/Folding.h"
#include "report/Notes.h"
#include "report/Text.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

using namespace llvm;
using namespace spwave::report;

/// A loop with a smaller share of the run is cold.
static constexpr double ColdShare = 0.01;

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
  Add(&Run::ScheduledSeconds);
  Add(&Run::DeviceCalls);
  Add(&Run::BytesToDevice);
  Add(&Run::BytesFromDevice);

  double Seconds = 0, Own = 0, Compared = 0, Serial = 0;
  for (const Run *R : Runs) {
    Seconds += R->Seconds.value_or(0);
    Own += R->OwnSeconds.value_or(R->Seconds.value_or(0));
    if (R->Seconds && R->Speedup) {
      Compared += *R->Seconds;
      Serial += *R->Seconds * *R->Speedup;
    }
    if (Sum.SerialReason.empty())
      Sum.SerialReason = R->SerialReason;
    if (Sum.Device.empty())
      Sum.Device = R->Device;
    if (Sum.FailedProperty.empty())
      Sum.FailedProperty = R->FailedProperty;
  }
  if (Sum.Seconds) {
    Sum.Seconds = Seconds;
    Sum.OwnSeconds = Own;
  }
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

/// LLVM ends a name in a record at the first byte that is not UTF-8. A run
/// report has a replacement character for that byte too, but goes on.
static void completeFileNames(Inputs &In) {
  std::map<std::string, std::set<std::string>> FunctionsByFile;
  for (const RunReport &Each : In.Runs) {
    for (const Run &R : Each.Loops)
      FunctionsByFile[R.Name.Where.File].insert(R.Name.Function);
    for (const Site &S : Each.Sites)
      FunctionsByFile[S.Compiled.Name.Where.File].insert(
          S.Compiled.Name.Function);
  }
  for (Remark &R : In.Remarks)
    for (Location *Where : {&R.Name.Where, &R.Cause, &R.Caller})
      if (std::string Start = Where->File; Start.ends_with("\uFFFD"))
        for (const auto &[File, Functions] : FunctionsByFile)
          if (File.starts_with(Start) &&
              (Where->File == Start || Functions.contains(R.Name.Function)))
            Where->File = File;
}

/// A function in a header has the same remarks in many records.
static std::vector<Loop> joinLoops(const Inputs &In) {
  std::map<LoopName, std::vector<const Run *>> Runs;
  auto FullNames = namesByOrder(In.Remarks);
  for (const RunReport &Each : In.Runs)
    for (const Run &R : Each.Loops)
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
  for (Loop &L : Loops) {
    L.Seconds = L.Ran ? L.Ran->OwnSeconds : std::nullopt;
    L.Caller = L.Compiled ? L.Compiled->Caller : Location();
  }
  return Loops;
}

static bool comesFirst(const Loop &A, const Loop &B) {
  auto Weight = [](const Loop &L) {
    return std::tuple(L.Seconds, L.Ran.has_value(),
                      !L.Compiled || L.Compiled->Parallelized,
                      !spwave::isSystemHeader(L.Name.Where.File));
  };
  auto Label = [](const Loop &L) {
    return std::pair(L.Name.key(),
                     L.Compiled ? StringRef(L.Compiled->Message) : "");
  };
  return Weight(A) != Weight(B) ? Weight(A) > Weight(B) : Label(A) < Label(B);
}

/// Nothing unless every report has the time of its run.
static std::optional<WholeRun> addUp(ArrayRef<RunReport> Runs) {
  WholeRun Sum;
  for (const RunReport &R : Runs) {
    if (!R.Seconds)
      return std::nullopt;
    double Seconds = std::max(*R.Seconds - R.TracingSeconds, 0.0);
    Sum.Seconds += Seconds;
    Sum.SerialSeconds += std::max(Seconds + R.SavedSeconds, 0.0);
    Sum.Cores = std::max(Sum.Cores, R.Cores);
    Sum.IsMeasured &= R.IsMeasured;
  }
  return Sum.Seconds > 0 ? std::optional(Sum) : std::nullopt;
}

static bool isMinor(const Loop &L, const Report &R) {
  if (R.Whole && L.Seconds)
    return *L.Seconds < ColdShare * R.Whole->Seconds;
  if (R.Whole && L.Compiled && L.Compiled->Parallelized)
    return true;
  return !L.Ran && spwave::isSystemHeader(L.Name.Where.File) &&
         !L.Compiled->Parallelized;
}

Report spwave::report::joinInputs(Inputs In, bool All) {
  completeFileNames(In);
  Report Joined = {In.Records,
                   static_cast<unsigned>(In.Runs.size()),
                   addUp(In.Runs),
                   joinLoops(In),
                   {}};
  if (std::optional<WholeRun> &Whole = Joined.Whole) {
    if (Whole->IsMeasured)
      foldStacks(In.Runs, Joined.Loops);
    for (const Loop &L : Joined.Loops) {
      (L.isParallel() ? Whole->InParallel : Whole->InSerial) +=
          L.Seconds.value_or(0);
      if (L.isParallel() && !L.Ran->Speedup && !isMinor(L, Joined))
        Whole->UnknownSeconds +=
            L.Ran->ScheduledSeconds *
            (std::max(static_cast<double>(L.Ran->Threads), 1.0) - 1);
    }
  }
  sort(Joined.Loops, comesFirst);
  Joined.Notes = notesOn(In, Joined);
  if (size_t Hidden = std::erase_if(Joined.Loops, [&](const Loop &L) {
        return !All && isMinor(L, Joined);
      }))
    Joined.Notes.insert(
        Joined.Notes.begin(),
        "--all also lists " + counted(Hidden, "loop") +
            " with under 1% of the run, or refused in system headers");
  return Joined;
}
