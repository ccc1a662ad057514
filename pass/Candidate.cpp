//===- Candidate.cpp - A loop that has been accepted ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "pass/Candidate.h"

#include "analysis/Candidates.h"
#include "analysis/Effects.h"
#include "analysis/Folding.h"
#include "analysis/Fusing.h"
#include "analysis/Refusal.h"
#include "analysis/Variation.h"
#include "pass/Flags.h"
#include "pass/Steering.h"
#include "transforms/Generated.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

using namespace llvm;
using namespace spwave;

/// Each loop takes time in proportion to the size of its function.
static constexpr unsigned MaxLoopsPerFunction = 500;

static Expected<OutlinedLoop> outline(const Loop &L, LoopKind Kind,
                                      const Options &Chosen,
                                      FunctionAnalysisManager &Analyses) {
  Function &F = *L.getHeader()->getParent();
  DominatorTree &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  if (Error E = checkWanted(L, Chosen))
    return E;
  if (Error E = checkFunction(F))
    return E;
  if (Error E = checkEffects(L, Loops, Dominators))
    return E;
  // Only the original has the uses that come after the loop.
  if (Error E = checkFusingIsSettled(L.getBlocks()))
    return E;
  if (Error E = checkOrderOfSums(L))
    return E;
  ScalarEvolution &SE = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  if (Kind == LoopKind::Dense && !canBeLarge(L, SE))
    return refuse(Reason::FewIterations);
  Expected<OutlinedLoop> Outlined =
      outlineLoop(L, Dominators, Kind == LoopKind::Dense);
  // By now the loop is known to be of a modest size.
  if (Outlined)
    if (Error E = checkFoldingIsHarmless(
            L, Loops, SE, Analyses.getResult<TargetLibraryAnalysis>(F)))
      return E;
  return Outlined;
}

static Expected<Candidate> analyse(Expected<OutlinedLoop> Outlined,
                                   const TargetLibraryInfo &Library,
                                   const Options &Chosen) {
  if (!Outlined)
    return Outlined.takeError();
  if (Error E = checkInnerLoopsWanted(Outlined->K))
    return E;
  if (Error E = checkMathCalls(Outlined->K, Library))
    return E;
  Candidate C = {
      std::make_unique<OutlinedLoop>(std::move(*Outlined)), nullptr, {}};
  if (Error E = makePlan(C.Outlined->K, Chosen.Planning).moveInto(C.ThePlan))
    return E;
  if (Error E = checkAddressSanitizer(*C.ThePlan))
    return E;
  if (Error E = makeSketch(*C.ThePlan).moveInto(C.Inspector))
    return E;
  return C;
}

namespace {
/// Why a loop is looked at, given what has become of the loop around it.
enum class Interest : uint8_t {
  Any,
  Sparse,  ///< It is part of a row, and too short to matter if it is dense.
  Standby, ///< It takes over if the dense nest around it has too few rows.
};

/// Headers outlive the analyses, which are made anew after each change.
struct Worklist {
  template <typename Loops> void add(Loops &&Inner, Interest Why) {
    for (Loop *L : Inner)
      Pending.emplace_back(L->getHeader(), Why);
  }
  SmallVector<std::pair<BasicBlock *, Interest>> Pending;
};
} // namespace

static bool isWanted(LoopKind Kind, Interest Why) {
  if (Kind == LoopKind::Dense)
    return Why != Interest::Sparse;
  return Why != Interest::Standby &&
         (Kind == LoopKind::Sparse || Kind == LoopKind::CallsHelper);
}

/// Queues the loops that are candidates even though \p L has been accepted.
static void addRivals(const Loop &L, const Kernel &K, Variations &Varying,
                      Worklist &Work) {
  bool Repeats = K.Dense && repeatsItself(L, Varying);
  Work.add(make_filter_range(reverse(L),
                             [&](Loop *Inner) {
                               return K.Dense
                                          ? Repeats || !Inner->isInnermost()
                                          : mayBeSweepOfItsOwn(*Inner, Varying);
                             }),
           K.Dense ? Interest::Standby : Interest::Sparse);
}

bool spwave::forEachCandidate(Function &F, FunctionAnalysisManager &Analyses,
                              const Options &Chosen, LoopVisitor Visit) {
  if (F.isDeclarationForLinker() || F.hasOptNone() || F.isPresplitCoroutine() ||
      F.hasFnAttribute(GeneratedTag))
    return false;

  Worklist Work;
  Work.add(Analyses.getResult<LoopAnalysis>(F), Interest::Any);
  std::optional<Variations> Varying;
  bool Changed = false;
  for (unsigned Seen = 0; !Work.Pending.empty(); ++Seen) {
    auto [Header, Why] = Work.Pending.pop_back_val();
    Loop &L = *Analyses.getResult<LoopAnalysis>(F).getLoopFor(Header);
    if (Seen == MaxLoopsPerFunction) {
      Visit(L, refuse(Reason::TooManyLoops));
      break;
    }
    if (getBooleanLoopAttribute(&L, TransformedTag))
      continue;
    if (!Varying)
      Varying.emplace(Analyses.getResult<ScalarEvolutionAnalysis>(F));
    LoopKind Kind = classifyLoop(L, *Varying);
    if (!isWanted(Kind, Why)) {
      if (Why != Interest::Standby)
        Work.add(reverse(L), Kind == LoopKind::Row ? Interest::Sparse : Why);
      continue;
    }

    Expected<OutlinedLoop> Outlined = outline(L, Kind, Chosen, Analyses);
    bool Outlines = static_cast<bool>(Outlined);
    Expected<Candidate> Result =
        analyse(std::move(Outlined),
                Analyses.getResult<TargetLibraryAnalysis>(F), Chosen);
    if (!Result && Why == Interest::Standby) {
      consumeError(Result.takeError());
      continue;
    }
    if (!Result) {
      Work.add(reverse(L), Why);
      // A loop that only might have been a candidate deserves no remark.
      handleAllErrors(Result.takeError(), [&](std::unique_ptr<Refusal> R) {
        if (Kind == LoopKind::CallsHelper ? Outlines
                                          : R->reason() != Reason::NotSparse)
          Visit(L, Error(std::move(R)));
      });
      continue;
    }
    if (Why != Interest::Standby)
      addRivals(L, Result->Outlined->K, *Varying, Work);
    if (Visit(L, std::move(Result))) {
      Changed = true;
      Varying.reset();
      Analyses.invalidate(F, PreservedAnalyses::none());
    }
  }
  return Changed;
}
