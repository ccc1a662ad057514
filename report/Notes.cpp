//===- Notes.cpp - What the inputs lack, and how to get it ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Notes.h"

#include "report/Text.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace spwave::report;

std::vector<std::string> spwave::report::notesOn(const Inputs &In,
                                                 const Report &R) {
  std::vector<std::string> Notes;
  bool IsMeasured = R.Whole && R.Whole->IsMeasured;
  if (R.Whole && !IsMeasured && R.Loops.empty())
    Notes.emplace_back("SpWave works at -O1 and above; check that, and build "
                       "with spwave-measure.cfg");
  else if (R.Whole && !IsMeasured)
    Notes.emplace_back("to time the refused loops too, build with "
                       "spwave-measure.cfg in place of spwave.cfg");
  if (!In.Records && !R.Whole)
    Notes.emplace_back("for refused loops, compile with "
                       "-fsave-optimization-record and name the *.opt.yaml "
                       "files too");
  else if (In.Records && In.Remarks.empty() && !IsMeasured)
    Notes.emplace_back("the records hold no remark from SpWave; compile with "
                       "its plugin, at -O1 or above");
  else if (size_t Lone =
               count_if(R.Loops, [](const Loop &L) { return !L.Compiled; });
           Lone && In.Records)
    Notes.push_back("no remark matches " + counted(Lone, "loop") +
                    " that ran; give all the records of the build that ran");

  if (In.Runs.empty())
    Notes.emplace_back("for times, run the program with SPWAVE_REPORT=run.json "
                       "and name that file too");
  else if (none_of(R.Loops, [](const Loop &L) { return L.Ran.has_value(); }))
    Notes.emplace_back("no transformed loop ran");
  else if (In.Runs.size() > 1)
    Notes.push_back("times and calls are sums over " +
                    counted(In.Runs.size(), "run report"));
  if (R.Whole && R.Whole->UnknownSeconds > 0)
    Notes.emplace_back(
        "a parallel loop with no speed-up never ran serially, so "
        "its gain is between none and its number of threads");

  auto IsNowhere = [](const auto &Entry) {
    return Entry.Name.Where.File.empty();
  };
  if (any_of(R.Loops, IsNowhere) || any_of(In.Runs, [&](const RunReport &Each) {
        return any_of(Each.Loops, IsNowhere);
      }))
    Notes.emplace_back("some loops are known only by their order in a "
                       "function; compile with -g or -gline-tables-only");
  return Notes;
}
