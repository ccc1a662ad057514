//===- Advice.cpp - What a trace means for the user -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Advice.h"

#include "report/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace spwave::report;

/// A loop with a smaller share of the run is not worth an edit.
static constexpr double HotShare = 0.03;

static bool isReal(const Finding &F) {
  return is_contained({"flow", "anti", "output"}, F.Kind);
}

static std::string subjectOf(const Finding &F) {
  return !F.Variable.empty() ? "'" + F.Variable + "'"
         : F.Kind == "call"  ? "a function with no name"
                             : "a variable with no name";
}

namespace {
class Advisor {
public:
  Advisor(const Remark &Refusal, const Trace &Traced, const Places &Files)
      : Refusal(Refusal), Traced(Traced), Files(Files) {}

  std::vector<std::string> realDependences() const;
  std::vector<std::string> apparentDependences() const;
  std::vector<std::string> outlook(double Share, uint64_t Cores) const;
  std::vector<std::string> edits() const;

private:
  /// "'a', 'b'", or an empty string.
  std::string namesOf(function_ref<bool(const Finding &)> Matches) const;
  std::string namesOf(StringRef Kind) const {
    return namesOf([&](const Finding &F) { return F.Kind == Kind; });
  }
  std::string carriedScalars() const {
    return namesOf([](const Finding &F) { return isReal(F) && F.IsScalar; });
  }
  std::string editForReason() const;
  std::string sharingClauses() const;

  const Remark &Refusal;
  const Trace &Traced;
  const Places &Files;
};
} // namespace

std::string
Advisor::namesOf(function_ref<bool(const Finding &)> Matches) const {
  SmallVector<std::string> Names;
  for (const Finding &F : Traced.Findings)
    if (Matches(F) && !is_contained(Names, subjectOf(F)))
      Names.push_back(subjectOf(F));
  return join(Names, ", ");
}

std::vector<std::string> Advisor::realDependences() const {
  std::vector<std::string> Sentences;
  for (const Finding &F : Traced.Findings)
    if (isReal(F))
      Sentences.push_back(formatv(
          "{0} is {1} at {2}, and {3} at {4} as soon as {5} later.",
          subjectOf(F), F.Kind == "anti" ? "read" : "written",
          Files.nameOf(F.From), F.Kind == "flow" ? "read" : "overwritten",
          Files.nameOf(F.To), counted(F.Distance, "iteration")));
    else if (F.Kind == "call")
      Sentences.push_back(
          formatv("The call of {0} at {1} was not traced, and may "
                  "have some.",
                  subjectOf(F), Files.nameOf(F.From)));
  if (Sentences.empty())
    Sentences.emplace_back("There are none.");
  return Sentences;
}

std::vector<std::string> Advisor::apparentDependences() const {
  std::vector<std::string> Sentences;
  for (const Finding &F : Traced.Findings)
    if (StringRef Nature =
            StringSwitch<StringRef>(F.Kind)
                .Case("private",
                      "is written by each iteration before it is read")
                .Case("reset", "is reset by each iteration that uses it")
                .Case("reduction", "is a count, an extremum or a last value")
                .Case("floating-reduction", "is only added to or multiplied")
                .Default("");
        !Nature.empty())
      Sentences.push_back(formatv("{0} {1} ({2}).", subjectOf(F), Nature,
                                  Files.nameOf(F.From)));
  if (std::string Names = namesOf("independent"); !Names.empty())
    Sentences.push_back("No two iterations met in " + Names + ".");
  return Sentences;
}

std::vector<std::string> Advisor::outlook(double Share, uint64_t Cores) const {
  std::string Scalars = carriedScalars();
  std::vector<std::string> Sentences = {formatv(
      "A sample of {0} had a parallelism of {1:F1}{3}{2}.",
      counted(Traced.Iterations, "iteration"), Traced.Parallelism,
      Scalars.empty() ? "" : ", if " + Scalars + " were known beforehand",
      namesOf("call").empty() ? "" : ", apart from the calls")};
  double Gain = std::min<double>(Traced.Parallelism, Cores);
  if (Traced.Parallelism >= Trace::UsefulParallelism && Cores > 1)
    Sentences.push_back(
        formatv("On {0} the whole program could then run up to {1:F2} times as "
                "fast.",
                counted(Cores, "core"), 1 / (1 - Share + Share / Gain)));
  return Sentences;
}

/// What removes the compiler's own objection.
std::string Advisor::editForReason() const {
  std::string Work = namesOf("private"), Sums = namesOf("floating-reduction");
  bool SeesAll = namesOf("call").empty();
  StringRef Tag = Refusal.Tag;
  if (Tag == "UnknownCall" && SeesAll)
    return "Compile and link with spwave-lto.cfg, so that SpWave sees the "
           "functions of your other files.";
  if (Tag == "UnknownCall")
    return "If the function is yours, build its file with spwave-advise.cfg "
           "too. Otherwise make its calls in a loop of their own.";
  if (Tag == "CheapRecurrence" && !Sums.empty())
    return "Add up " + Sums +
           " by blocks of some thousand terms: one loop nest that stores each "
           "block's sum in an array, and a loop that adds those. That changes "
           "the rounding, in the same way for any number of threads.";
  if (!Work.empty() &&
      (Refusal.Parallelized ||
       is_contained({"Dependent", "NotAffine", "ComputedAddress",
                     "ComputedInnerExit", "SameLocation"},
                    Tag)))
    return "Declare " + Work +
           " inside the loop's body, so that each iteration has its own.";
  StringRef Remedy = StringSwitch<StringRef>(Tag)
#define REASON(Name, Cause, Remedy) .Case(#Name, Remedy)
#include "analysis/kernel/Reasons.def"
                         .Default("");
  return Remedy.empty()
             ? ""
             : toUpper(Remedy.front()) + Remedy.drop_front().str() + ".";
}

/// The clauses that the variables would need in an OpenMP loop.
std::string Advisor::sharingClauses() const {
  std::string Own = namesOf([](const Finding &F) {
    return F.Kind == "private" || F.Kind == "reset";
  });
  std::string Reduced = namesOf([](const Finding &F) {
    return F.Kind == "reduction" || F.Kind == "floating-reduction";
  });
  std::string Text;
  if (!Own.empty())
    Text += " Each thread needs its own copy of " + Own + ".";
  if (!Reduced.empty())
    Text += " It needs a reduction clause for " + Reduced +
            ", or a conditional lastprivate for a last value.";
  if (!namesOf("floating-reduction").empty())
    Text += " The rounding then depends on the number of threads.";
  return Text;
}

std::vector<std::string> Advisor::edits() const {
  // The library's own state may be all that the trace has found.
  bool BlamesLibrary =
      is_contained({"StatefulCall", "LibraryCall", "Allocation"}, Refusal.Tag);
  if (Traced.Parallelism < Trace::UsefulParallelism && !BlamesLibrary)
    return {"The sampled iterations form a chain. If they share only a random "
            "number generator, draw the numbers in an earlier loop. Otherwise "
            "look at the loops inside this one, or at another algorithm."};
  std::vector<std::string> Sentences;
  bool SeesAll = namesOf("call").empty();
  if (std::string Scalars = carriedScalars(); !Scalars.empty() && SeesAll &&
                                              !BlamesLibrary &&
                                              Refusal.Tag != "FollowsList")
    Sentences.push_back(
        "If " + Scalars +
        " can be found without the rest of the work, as a position or a random "
        "seed can, store each iteration's first value in an array in an "
        "earlier loop. Otherwise only another algorithm helps.");
  if (std::string Edit = editForReason(); !Edit.empty())
    Sentences.push_back(Edit);
  if (Sentences.empty())
    Sentences.emplace_back("No edit is known that lets SpWave take this loop.");
  if (SeesAll && namesOf(isReal).empty() && Refusal.Tag != "UnknownCall")
    Sentences.push_back(
        "In place of SpWave, the sample allows an OpenMP parallel loop." +
        sharingClauses());
  return Sentences;
}

std::vector<AdviceList> spwave::report::adviceOn(const Loop &L, const Report &R,
                                                 const Places &Files) {
  if (!L.Traced || !L.Compiled || L.isParallel() || !R.Whole ||
      L.Seconds < HotShare * R.Whole->Seconds)
    return {};
  if (L.Traced->Iterations < 2)
    return {{"Parallelism",
             {"No trace got past one iteration, so nothing is known."}}};
  Advisor Own(*L.Compiled, *L.Traced, Files);
  std::vector<AdviceList> Lists = {
      {"Real dependences", Own.realDependences()},
      {"Apparent dependences", Own.apparentDependences()},
      {"Parallelism", Own.outlook(std::min(*L.Seconds / R.Whole->Seconds, 1.0),
                                  R.Whole->Cores)},
      {"What to change", Own.edits()}};
  for (AdviceList &List : Lists) {
    StringSet<> Seen;
    std::erase_if(List.Sentences, [&](const std::string &Text) {
      return !Seen.insert(Text).second;
    });
  }
  std::erase_if(Lists, [](const AdviceList &A) { return A.Sentences.empty(); });
  return Lists;
}
