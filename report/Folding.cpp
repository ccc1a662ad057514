//===- Folding.cpp - Gives each sample's time to one loop -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "report/Folding.h"

#include "analysis/kernel/Symbols.h"

#include "runtime/support/Limits.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace spwave::report;

namespace {
class Folder {
public:
  explicit Folder(std::vector<Loop> &Loops);
  void add(const RunReport &Run);

private:
  using Key = std::pair<LoopName, std::string>;

  size_t loopOf(const Site &S);
  void addStack(const Stack &Sample, ArrayRef<Site> Sites,
                ArrayRef<double> Lengths);

  std::vector<Loop> &Loops;
  std::map<Key, size_t> Positions;
  /// For each loop of a system header, the time under each of the user's calls.
  std::map<size_t, std::map<Location, double>> Callers;
};
} // namespace

/// Copies of a refused loop are told apart only by their reasons.
static std::string refusalOf(const std::optional<Remark> &R) {
  return R && !R->Parallelized ? R->Reason : "";
}

Folder::Folder(std::vector<Loop> &Loops) : Loops(Loops) {
  for (auto [Index, L] : enumerate(Loops)) {
    Positions[{L.Name, refusalOf(L.Compiled)}] = Index;
    L.Seconds = 0;
  }
}

size_t Folder::loopOf(const Site &S) {
  auto [Entry, IsNew] = Positions.try_emplace(
      {S.Compiled.Name, refusalOf(S.Compiled)}, Loops.size());
  if (IsNew)
    Loops.push_back({S.Compiled.Name, S.Compiled, std::nullopt, 0});
  Loop &L = Loops[Entry->second];
  if (!L.Compiled)
    L.Compiled = S.Compiled;
  L.Compiled->Repeats = S.Compiled.Repeats;
  if (S.Traced && (!L.Traced || L.Traced->Iterations < S.Traced->Iterations))
    L.Traced = S.Traced;
  return Entry->second;
}

static bool takesTurns(const Loop &L) {
  return L.Traced && L.Traced->Parallelism < Trace::UsefulParallelism;
}

/// Whether \p Inner is the better one to stand for time that is in both.
static bool takesOver(const Loop &Inner, const Loop &Outer, bool IsBrief) {
  const Remark &Own = *Inner.Compiled, &Around = *Outer.Compiled;
  if (Outer.isParallel() || Inner.isParallel())
    return !Outer.isParallel();
  if (Around.Tag == "Repeats")
    return true;
  if (IsBrief || Around.Parallelized || Own.Tag == "Row")
    return false;
  if (Own.Name.Function != Around.Name.Function || Around.Repeats ||
      takesTurns(Outer))
    return true;
  return !Outer.Traced &&
         (Own.Reason != Around.Reason || Own.Cause != Around.Cause);
}

/// \p Lengths has each site's time in long calls, less that in brief ones.
void Folder::addStack(const Stack &Sample, ArrayRef<Site> Sites,
                      ArrayRef<double> Lengths) {
  std::optional<size_t> Owner, Helper;
  Location Latest, Caller;
  for (uint64_t Number : Sample.Sites) {
    const Remark &Own = Sites[Number].Compiled;
    if (Own.Caller.Line || !spwave::isSystemHeader(Own.Name.Where.File))
      Latest = Own.Caller.Line ? Own.Caller : Own.Name.Where;
    if (Sites[Number].IsCall)
      continue;
    size_t Index = loopOf(Sites[Number]);
    // A transformed loop has a clock of its own.
    const std::optional<Run> &Ran = Loops[Index].Ran;
    bool IsBrief = Ran ? Ran->Seconds < 1e-9 * spwave::rt::BriefCall *
                                            static_cast<double>(Ran->Calls)
                       : Lengths[Number] < 0;
    if (!Owner || takesOver(Loops[Index], Loops[*Owner], IsBrief)) {
      Owner = Index;
      Helper.reset();
      Caller = Latest;
    } else if (!Helper && Own.Name.Function != Loops[*Owner].Name.Function) {
      Helper = Index;
    }
  }
  if (!Owner)
    return;
  Loop &L = Loops[*Owner];
  L.Seconds = L.Seconds.value_or(0) + Sample.Seconds;
  if (Helper)
    L.Helpers[Loops[*Helper].Name] += Sample.Seconds;
  if (Caller.Line && Caller != L.Name.Where) {
    std::map<Location, double> &Times = Callers[*Owner];
    Times[Caller] += Sample.Seconds;
    L.Caller = max_element(Times, less_second())->first;
  }
}

void Folder::add(const RunReport &Run) {
  std::vector<double> Lengths(Run.Sites.size());
  for (const Stack &Sample : Run.Stacks)
    for (auto [Depth, Number] : enumerate(Sample.Sites))
      Lengths[Number] += Depth + Sample.Brief < Sample.Sites.size()
                             ? Sample.Seconds
                             : -Sample.Seconds;
  for (const Stack &Sample : Run.Stacks)
    addStack(Sample, Run.Sites, Lengths);
}

void spwave::report::foldStacks(ArrayRef<RunReport> Runs,
                                std::vector<Loop> &Loops) {
  Folder Times(Loops);
  for (const RunReport &Run : Runs)
    Times.add(Run);
}
